#!/usr/bin/env bats
# Archives, whose members are documents, and the litter that ds leaves out.

load support/common
load support/servers
load support/rights-scenarios

members() {
    put in/notes.txt 'memo on the lighthouse'
    put 'in/Plan 2026/Übersicht #1.html' '<title>Plan</title>memo on the harbour <a href="other.html">x</a>'
    mkdir -p share
}

# zip_of FILE [NAME TEXT]...: for names that no archiver would write.
zip_of() {
    python3 -W ignore -c 'import sys, zipfile
with zipfile.ZipFile(sys.argv[1], "w", zipfile.ZIP_DEFLATED) as archive:
    for name, text in zip(sys.argv[2::2], sys.argv[3::2]):
        archive.writestr(zipfile.ZipInfo(name), text)' "$@"
}

@test "each member of each kind of archive is a document with its own URL, name and type" {
    local kind
    members
    cp "$DOCUMENTS/report.docx" in
    (cd in && zip -qr ../share/a.zip . && 7z a ../share/a.7z . >/dev/null)
    for kind in tar tar.gz tgz tar.bz2 tar.xz tar.zst tar.Z; do
        tar -C in -caf "share/a.$kind" .
    done
    ds-run -o 'DetectClones no' share
    assert_hits harbour share/a.{zip,7z,tar,tar.gz,tgz,tar.bz2,tar.xz,tar.zst,tar.Z}'#member=Plan%202026/%C3%9Cbersicht%20%231.html'
    assert_count 'walrus type:word' 9
    assert_count Übersicht 9
    run ds-query --format json 'lighthouse 7z'
    assert_json '[.title, .type, .modified]' '["notes.txt","text/plain","2023-11-14T22:13:21Z"]'
    assert_why 'share/a.zip#member=Plan 2026/Übersicht #1.html' indexed
    assert_why share/a.zip 'each of its parts is a document'
}

@test "a single file may be compressed in any of those ways" {
    put a.txt 'memo'
    bzip2 -k a.txt && xz -k a.txt && zstd -q a.txt && gzip -k a.txt
    run eval 'ds-list a.txt.* | ds-fetch | ds-parse | jq -sc "map([.type, .fields.body[:4]]) | unique"'
    assert_output '[["text/plain","memo"]]'
}

@test "nested archives and mailboxes give documents in a hand-made pipe too, and one can be asked for" {
    members
    printf 'From a Mon Jan  1 00:00:00 2024\nMessage-ID: <1@x>\nSubject: s\n\nmemo of a pelican\n' >in/box.mbox
    tar -C in -czf inner.tgz notes.txt box.mbox
    zip -q share/outer.zip inner.tgz
    index share
    assert_hits memo 'share/outer.zip#member=inner.tgz#member='{notes.txt,'box.mbox#message=1@x'}
    run eval 'ds-list "share/outer.zip#member=inner.tgz#member=notes.txt" | ds-fetch | ds-parse'
    assert_json .fields.body 'memo on the lighthouse'
}

@test "members come and go with their archive, and an unchanged archive is not read" {
    members
    leaves 12 && mv site share
    (cd in && zip -qr ../share/a.zip .)
    ds-run share
    run ds-run --json share
    assert_json '[.added, .changed, .removed, .documents]' '[0,0,0,15]'

    zip -qd share/a.zip notes.txt
    ds-run share
    assert_count memo 1
    rm share/a.zip
    ds-run share
    assert_count memo 0
}

@test "a damaged archive removes none of its members" {
    members
    (cd in && zip -qr ../share/a.zip .)
    ds-run share
    truncate -s 100 share/a.zip
    run ds-run share
    assert_output --partial 'cut short or damaged'
    assert_count memo 2
}

@test "members have the rights of their archive, and /original serves one" {
    share
    members
    tar -C in -czf inner.tgz notes.txt
    zip -q share/a.zip inner.tgz
    ds-run
    assert_sees eve lighthouse 'a.zip#member=inner.tgz#member=notes.txt'
    chgrp hr share/a.zip && chmod 640 share/a.zip
    ds-run
    assert_sees eve lighthouse
    assert_sees ann lighthouse 'a.zip#member=inner.tgz#member=notes.txt'

    serve --originals --user-header X-User
    local member=(-G --data-urlencode "url=file://$PWD/share/a.zip#member=inner.tgz#member=notes.txt")
    run as ann original -i "${member[@]}"
    assert_line --partial "filename*=UTF-8''notes.txt"
    assert_line 'memo on the lighthouse'
    assert_equal "$(as eve original -o /dev/null -w '%{http_code}' "${member[@]}")" 404
}

@test "a member's name is never a path, and two members with one name are two documents" {
    mkdir -p share/deep
    zip_of share/deep/a.zip ../../out.txt 'memo one' "$PWD/abs.txt" 'memo two' 'dir\same.txt' 'memo three' dir/same.txt 'memo four'
    ds-run share
    assert_hits memo 'share/deep/a.zip#member='{../../out.txt,"${PWD#/}/abs.txt",dir/same.txt,'(2)/dir/same.txt'}
    assert_equal "$(find . -name '*.txt')" ''
}

@test "names from old Windows are readable, and encrypted members are found by name" {
    mkdir share
    put $'Gr\x94\xe1e.txt' 'memo one'
    put $'\x93\xfa\x96\x7b.txt' 'memo two'
    LC_ALL=C zip -q share/german.zip $'Gr\x94\xe1e.txt'
    LC_ALL=C zip -q japanese.zip $'\x93\xfa\x96\x7b.txt'
    put pay.txt salaries && zip -q -P secret share/locked.zip pay.txt
    7z a -psecret -mhe share/locked.7z pay.txt >/dev/null
    ds-run share
    assert_hits Größe 'share/german.zip#member=Gr%C3%B6%C3%9Fe.txt'
    assert_hits pay 'share/locked.zip#member=pay.txt'
    assert_why 'share/locked.zip#member=pay.txt' 'it is encrypted'
    assert_why share/locked.7z 'it is encrypted'
    ds-run -o 'RemoteCharset shift_jis' japanese.zip
    assert_count 日本 1
}

@test "the limits on size, count and depth hold across nesting, in little memory" {
    local number
    mkdir share
    head -c 900k /dev/zero | tr '\0' a >big.txt
    for number in 1 2 3 4 5 6; do cp big.txt "$number.txt" && zip -q "$number.zip" "$number.txt"; done
    zip -q share/wide.zip [1-6].zip
    tar -czf share/long.tgz [1-6].txt
    truncate -s 20G hole.txt && tar -Sczf share/hole.tgz hole.txt
    put deep0.txt memo && zip -q deep0.zip deep0.txt
    for ((number = 1; number < 20; number++)); do zip -q "deep$number.zip" "deep$((number - 1)).zip"; done
    cp deep19.zip share
    python3 -c 'import zipfile
with zipfile.ZipFile("half.zip", "w") as archive:
    for number in range(100001):
        archive.writestr(f"{number}/", "")'
    is_sanitized || ulimit -d 400000

    run eval 'ds-list share | ds-fetch | ds-parse -o "MaxDocSize 1M" | jq -r "select(.reason.code == \"size\") | .url + \" \" + .reason.message"'
    assert_line --regexp 'wide.zip#member=5.zip it unpacks to more than 4194304 bytes'
    assert_line --regexp 'long.tgz it unpacks to more'
    assert_line --regexp 'hole.tgz it unpacks to more'
    assert_line --regexp 'deep3.zip it is packed or attached more than 16 deep'
    run eval 'ds-list half.zip | ds-fetch | ds-parse'
    assert_json '.reason.message | test("more than 100000 files")' true
}

@test "the members of an attached archive count as the text of their message" {
    members
    (cd in && zip -qr ../a.zip .)
    printf '%s\n' 'Subject: files' 'Content-Type: application/zip; name=a.zip' 'Content-Transfer-Encoding: base64' '' \
        "$(base64 a.zip)" >share/mail.eml
    ds-run share
    assert_hits 'lighthouse harbour notes' share/mail.eml
}

@test "Disallow leaves out members, also of an archive that has not changed" {
    members
    (cd in && zip -qr ../share/a.zip .)
    ds-run share
    ds-run -o 'Disallow *.html' share
    assert_hits memo 'share/a.zip#member=notes.txt'
}

@test "a rule sees an archive as a folder, and counts as used" {
    mkdir share
    zip_of share/a.zip private/p.txt 'memo p' __MACOSX/m.txt 'memo m' open.txt 'memo o'
    run ds-run -o 'Disallow private/' -o 'Allow */__MACOSX/*' share
    refute_output --partial 'matched nothing'
    assert_hits memo 'share/a.zip#member='{__MACOSX/m,open}.txt
}

@test "removing one large archive does not trip the deletion guard, but removing many does" {
    put share/kept.txt 'memo kept'
    for number in {1..12}; do
        zip_of "share/$number.zip" a.txt "memo $number"
    done
    mapfile -t many < <(seq 40 | sed 's/.*/&.txt\nmemo number&/')
    zip_of share/large.zip "${many[@]}"
    ds-run share
    rm share/large.zip
    ds-run share
    assert_count memo 13
    rm share/*.zip
    run -75 ds-run share
    assert_count memo 13
}

# shellcheck disable=SC2016  # these names have a dollar sign
litter() {
    local name
    for name in '~$plan.txt' Thumbs.db sub/Desktop.ini __MACOSX/a.txt '$RECYCLE.BIN/b.txt' '#recycle/c.txt' \
        '~snapshot/d.txt' '@GMT-2026.01.01-00.00.00/e.txt' Recycler/kept.txt; do
        put "share/$name" "memo $name"
    done
    zip_of share/a.zip __MACOSX/._f.txt 'memo f' .git/config.txt 'memo g' kept.txt 'memo h'
}

@test "litter is left out of a run and of a walk, and ds-why says so" {
    litter
    ds-run share
    assert_hits memo share/Recycler/kept.txt 'share/a.zip#member=kept.txt'
    assert_count 'Thumbs OR Desktop' 0
    assert_why share/Thumbs.db 'left out as litter: Thumbs.db is a file that Windows keeps'
    assert_why 'share/#recycle/c.txt' 'a recycle bin'
    assert_why 'share/a.zip#member=__MACOSX/._f.txt' 'left out as litter'

    rm -r .ds
    index share
    assert_hits memo share/Recycler/kept.txt 'share/a.zip#member=kept.txt'
    assert_why 'share/~snapshot/d.txt' 'a folder of snapshots'
}

@test "Allow lets litter in, and so does naming it" {
    litter
    ds-run -o 'Allow */~snapshot/*' share
    assert_count 'memo snapshot' 1
    assert_equal "$(ds-list -o 'Allow *Thumbs.db' share | grep -c Thumbs)" 1
    ds-run --store other 'share/#recycle'
    assert_equal "$(ds-query --store other --count memo)" 1
}
