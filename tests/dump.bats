#!/usr/bin/env bats
# ds-dump and ds-index --restore. support/sql-scenarios.bash has --sql.

load support/common
load support/servers

three=(-o 'DBAddr a' -o 'DBAddr b' -o 'DBAddr c')

crawl() {
    leaves 12
    page site/p1.html 'leaf number1' missing.html twin.html
    cp site/p2.html site/twin.html
    start_nginx
    ds-run "$URL/"
    rows 40 | ds-index
}

results() {
    ds-query "$@" --batch -n 0 <<<$'leaf\nrow OR home\nthird1 filler\nsource:'"$URL"
}

@test "a dump goes into three indexes and back into one, and nothing changes" {
    crawl
    ds-dump >first
    ds-index -d three "${three[@]}" --restore <first
    ds-dump -d three --zstd >second.zst
    ds-index -d one --restore <second.zst
    assert_equal "$(zstd -dc second.zst)" "$(<first)"
    assert_equal "$(ds-dump -d one)" "$(<first)"
    assert_equal "$(results -d three)" "$(results)"
    assert_equal "$(results -d one)" "$(results)"
    assert_equal "$(ds-query -d a -d b -d c --count leaf)" 12
}

@test "a dump has a version, seeds and no ids, and survives jq" {
    crawl
    run -0 ds-dump
    assert_json 'select(.kind == "dump").format' 3
    assert_equal "$(jq -s 'map(select(.url).seed) | all(. >= 0 and . < 256) and (unique | length) > 30' <<<"$output")" true
    assert_equal "$(jq '.. | objects | keys[] | select(test("^(.*_)?id$"))' <<<"$output")" ''
    jq -cS . <<<"$output" | sed 's/$/\r/' | ds-index -d copy --restore
    assert_equal "$(ds-dump -d copy)" "$output"
}

@test "after a restore, a run asks only for what has changed" {
    crawl
    ds-dump | gzip | ds-index -d copy --restore
    page site/p3.html edited
    rm site/p4.html
    forget_requests
    run -0 ds-run -d copy --json
    assert_json '[.added, .changed, .removed]' '[0,1,1]'
    assert_requests ' 200 ' 1
    run -0 ds-why -d copy "$URL/twin.html"
    assert_output --partial p2.html
}

@test "a dump that is cut anywhere is refused, and changes nothing" {
    rows 3000 | ds-index -d source
    ds-dump -d source >whole
    record old word | ds-index
    before=$(ds-dump)
    head -n -1 whole >bad1
    head -c 100000 whole >bad2
    sed 10d whole >bad3
    zstd -c whole | head -c -5 >bad4
    cat bad1 whole >bad5
    sed 1d whole >bad6
    : >bad7
    sed '1s/"format":3/"format":4/; 1s/,"check":"[^"]*"//' whole >bad8
    for file in bad?; do
        run -2 ds-index --restore <"$file"
        assert_output --partial 'nothing was restored'
        assert_equal "$(ds-dump)" "$before"
        assert_hits 'word OR row' old
    done
    run -2 ds-index -d new --restore <bad1
    assert [ ! -e new ]
    mkdir -p bare/default
    run -2 ds-index -d bare --restore <bad1
    assert [ ! -e bare/default/ledger.db ]
}

@test "a line that is altered, moved or replaced is named, and nothing changes" {
    { record a 'pay 1000' && record b 'pay 2000' && record c 'pay 3000'; } | ds-index -d source
    ds-dump -d source >whole
    record old word | ds-index
    before=$(ds-dump)
    while IFS='|' read -r edit message; do
        run -2 ds-index --restore < <(sed "$edit" whole)
        assert_output --regexp "$message.*nothing was restored"
        assert_equal "$(ds-dump)" "$before"
    done <<'END'
s/pay 1000/pay 9000/|line 3: it does not match its checksum
s/"format":3/"format":1/|line 1: it does not match
s/"default"/"other"/|line 2: it does not match
s/"lines"/"linex"/|line 6: it does not match
4s/"check"/"chick"/|line 4 has lost its checksum
3{h;d};4G|lines 1 to 6 were moved or replaced
3h;4g|lines 1 to 6 were moved or replaced
END
}

@test "no changed byte of a dump goes unnoticed" {
    record a 'pay 1000' | ds-index -d source
    ds-dump -d source >whole
    python3 - <<'END'
import subprocess
from pathlib import Path

whole = Path("whole").read_bytes()
for at in range(0, len(whole), 5):
    damaged = whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]
    result = subprocess.run(["ds-index", "--restore"], input=damaged, capture_output=True)
    assert result.returncode == 2 and b"line " in result.stderr, (damaged, result.stderr)
END
    assert [ ! -e .ds ]
}

@test "a dump can be filtered and edited on purpose, and its other lines are still checked" {
    { record a 'pay 1000' && record b 'pay 2000' && record c 'pay 3000'; } | ds-index -d source
    ds-dump -d source | jq -c 'del(.lines) | select(.url != "b") |
        if .url == "c" then .fields.body = "pay nothing" | del(.check) else . end' >edited
    run -2 ds-index --restore < <(sed s/'pay 1000'/'pay 9000'/ edited)
    ds-index --restore <edited
    assert_hits pay a c
    assert_hits nothing c
}

@test "-D gives one index's share, and the shares make the whole" {
    rows 90 | ds-index "${three[@]}"
    assert_equal "$(ds-dump -D 2 | jq -r '.url // empty' | sort)" "$(ds-query -qd b -n 0 --format url row | sort)"
    for share in 1 2 3; do ds-dump -D "$share" --zstd; done | ds-index -d joined --restore
    assert_equal "$(ds-dump -d joined | grep '^{"url"' | sort)" "$(ds-dump | grep '^{"url"' | sort)"
    run -2 ds-dump -D 4
}

@test "domains, the site list and the settings of the index travel too" {
    put words 'holiday, leave'
    record a leave | ds-index --domain hr -o 'Synonym words' -o 'Stemming no'
    record b walking | ds-index
    printf -- '-rw-r--r-- 1 a 5 Jan 5 2020 %b\n' README 'caf\xe9' >listing
    ds-sites add ftp.invalid --listing listing
    ds-dump >all
    ds-index -d copy --restore <all
    assert_equal "$(ds-dump -d copy)" "$(<all)"
    assert_equal "$(ds-sites -d copy find a)" "$(ds-sites find a)"
    assert_equal "$(ds-query -d copy --domain hr --format url holiday)" a
    run -1 ds-query -d copy --domain hr leaving

    ds-index -d part --domain hr --restore <all
    assert_equal "$(ls part)" hr
}

@test "a dump is of one moment, while a writer goes on" {
    rows 3000 | ds-index
    mkfifo pipe
    spawn sh -c 'ds-dump >pipe'
    {
        read -r _
        rows 3000 | jq -c '.fields.body = "later"' | ds-index
        cat >rest
    } <pipe
    assert_equal "$(grep -c '"filler\| filler' rest)" 3000
    assert_count later 3000
}

@test "--format soif writes whole documents, which ds-parse reads back" {
    jq -cn '{url: "http://a.example/x", fields: {title: "Café", body: "two\n}\nlines"}}' | ds-index
    ds-dump --format soif >all.soif
    run -0 cat all.soif
    assert_line '@DOCUMENT { http://a.example/x'
    assert_line $'title{5}:\tCafé'
    ds-list all.soif | ds-fetch | ds-parse | ds-index -d copy
    assert_equal "$(ds-query -d copy --format url title:cafe lines)" http://a.example/x
}

@test "no store, or a full disk, is an error" {
    run -2 ds-dump
    assert [ ! -e .ds ]
    record a word | ds-index
    run -2 sh -c 'ds-dump >/dev/full'
    assert_output --partial 'No space'
}
