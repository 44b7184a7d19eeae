#!/usr/bin/env bats
# Nothing is left out, cut short or let in by surprise, and no warning is mailed every night.

load support/common
load support/servers

@test "a Disallow pattern works as it was meant, in a run and in a pipe" {
    put docs/open.txt word
    put docs/privateer.txt 'word too'
    put docs/private/a.txt secret
    put docs/private/b.log secret
    for pattern in 'docs/private/*' private/ private /private/ ./private 'docs\private\*' '*/private' '*/private/' \
        "$PWD/docs/private" "$PWD/docs/private/" "file://$PWD/docs/private" '*.log, */a.txt' '.log a.txt' '*.log;*.bak a.txt'; do
        rm -rf .ds
        DS_OPTIONS="Disallow $pattern" ds-run -q docs
        assert_hits 'word OR secret' docs/open.txt docs/privateer.txt
        rm -rf .ds
        DS_OPTIONS="Disallow $pattern" index docs
        assert_hits 'word OR secret' docs/open.txt docs/privateer.txt
    done
}

@test "a rule that matches nothing is named once, and again only when it is new" {
    put docs/a.txt word
    printf '%s\n' 'HrefOnly private/' 'NoIndexIf title secret' 'Realm http://h.invalid/*' 'WordCacheSize 1' \
        'Alias http://a.invalid/ http://b.invalid/' 'Server docs' >ds.conf
    run -0 ds-run -c ds.conf
    assert_line --regexp '1 rule matched nothing: "HrefOnly private/" at ds.conf:1; .*whole URL'
    assert_line --partial '"NoIndexIf title secret" at ds.conf:2'
    assert_line --partial '"Realm http://h.invalid/*" at ds.conf:3'
    assert_line --partial '"Alias http://a.invalid/" at ds.conf:5'
    assert_line --partial 'WordCacheSize has no effect'

    run -0 ds-run -c ds.conf
    assert_output ''
    run -0 ds-run --json -c ds.conf
    assert_json '.warnings | length' 5
    run -0 ds-run -v -c ds.conf
    assert_output --partial 'matched nothing'
    printf 'caf\xe9\n' >docs/old.txt
    run -0 ds-run -c ds.conf
    assert_output --regexp '^ds-run: 1 URL has a warning, such as .*old.txt: .*AddType.*reads it again$'
}

@test "the nightly job is silent about warnings that it has mailed" {
    put docs/a.txt word
    printf '%s\n' 'Disallow *.iso' 'LocalCharset utf-8' 'Server docs' >ds.conf
    run -0 make -f "$ROOT/pipelines/reindex.mk" CONFIG=ds.conf
    assert_output --partial '*.iso'
    run -0 make -f "$ROOT/pipelines/reindex.mk"
    assert_output ''
}

@test "a start page that leads nowhere says why" {
    page site/other.html other
    put site/meta/index.html '<meta name=robots content=nofollow><p>home <a href=a.html>a</a>'
    put site/rel/index.html '<p>home <a rel=nofollow href=a.html>a</a>'
    page site/away/index.html home /other.html
    put site/script/index.html '<p>Loading<script src=app.js></script>'
    start_nginx
    for case in 'meta:says nofollow; "RobotsMeta no"' 'rel:says nofollow; "RobotsMeta no"' 'away:out of scope' 'script:javascript.conf'; do
        run -0 ds-run -d "store-${case%%:*}" "$URL/${case%%:*}/"
        assert_output --partial "${case#*:}"
    done
}

@test "pages that robots directives keep out are counted, with an example and the setting" {
    leaves 4
    put site/robots.txt $'User-agent: *\nDisallow: /p4'
    for number in 1 2; do put "site/p$number.html" '<meta name=robots content=noindex>x'; done
    start_nginx
    run -0 ds-run "$URL/"
    assert_line --regexp "2 pages are left out, such as $URL/p1.html: .*noindex.*RobotsMeta no"
    assert_line --regexp "1 URL is left out, such as $URL/p4.html: .*robots.txt.*Robots no"
    put site/p3.html '<meta name=robots content=noindex>x'
    run -0 ds-run
    assert_output ''
}

@test "files that cannot be read in full are counted, and pictures are not" {
    put docs/old.ps "%!PS-Adobe-3.0"
    put docs/broken.docx nonsense
    put docs/long.txt "$(seq 1000)"
    put docs/photo.png $'\x89PNG'
    put outside/a.txt word
    ln -s ../outside docs/link
    run -0 ds-run -o 'MaxDocSize 2000' docs
    assert_line --regexp '1 document is found only by name, such as .*old.ps: .*Mime'
    assert_line --regexp '1 document is found only by name, such as .*broken.docx'
    assert_line --regexp 'long.txt: only the first 2000 bytes were read \(MaxDocSize\)'
    assert_line --regexp '1 symbolic link left out, such as link, .*Server'
    refute_output --partial photo
}

@test "folders beyond the default MaxHops are reported" {
    put "docs/$(printf 'd/%.0s' {1..260})deep.txt" word
    put docs/a.txt top
    run -0 ds-run docs
    assert_output --partial MaxHops
    ds-run -o 'MaxHops 300'
    assert_count word 1
}

@test "a SOIF file that has become empty keeps its documents until --force" {
    put docs/a.txt other
    put docs/all.soif $'@FILE { http://h.invalid/a\ntitle{4}:\tword\n}'
    ds-run docs
    : >docs/all.soif
    run -0 ds-run
    assert_output --regexp 'all.soif is empty now.*--force'
    ds-run
    assert_count word 1
    ds-run --force
    assert_count word 0
}

@test "Index no stores no words, and still follows links" {
    leaves 2
    page site/open/index.html visible
    page site/p1.html leaf open/
    start_nginx
    printf '%s\n' "Realm $URL/open/*" 'Index no' "Server $URL/" >ds.conf
    run -0 ds-run -c ds.conf
    assert_hits 'home OR leaf OR visible' open/
    assert_why p1.html 'Index no'
}

@test "the rules hold for a pipe that has its own ds-index, and for a script without ds-filter" {
    put docs/a.txt word
    put docs/b.txt 'word secret'
    printf '%s\n' 'NoIndexIf body *secret*' 'Server docs' >ds.conf
    ds-run -c ds.conf --pipe 'ds-fetch | ds-parse | ds-index'
    assert_hits word docs/a.txt

    export DS_STORE=script DS_CONFIG=ds.conf
    ds-list --due --follow | ds-fetch | ds-parse | ds-index
    ds-run --finish
    assert_hits word docs/a.txt
}

@test "a run that drops a pipe says so, and a Pipe line keeps it" {
    page docs/a.html word
    put other/b.txt word
    put conf/strip.jq 'del(.fields.title)'
    ds-run --pipe 'ds-fetch | ds-parse | jq -cf conf/strip.jq' docs
    ds-run other
    run -0 ds-run
    assert_output --regexp 'last run used --pipe .*strip.jq.*Pipe line'
    assert_count title:word 1

    printf '%s\n' "Pipe 'ds-fetch | ds-parse | jq -cf strip.jq'" 'Server ../docs' >conf/ds.conf
    ds-run -c conf/ds.conf
    run -0 ds-run
    assert_output ''
    assert_count title:word 0
}

@test "the directives of indexer.conf that mean nothing here warn once" {
    put docs/a.txt word
    for name in SkipIf StripAccents CaseFolding NumSections AddEncoding FlushServerTable IndexTime Log2Stderr \
        PopRankShowCntRatio PopRankShowCntWeight ReplaceVar StartHops UserOrder UserScore; do
        run -0 ds-run -o "$name a" -o "$name b" docs
        assert_output "ds-run: -o:1: $name has no effect in ds; see ds-compat(7)"
    done
}

@test "the request for a page that cannot exist is not reported as a failure" {
    leaves 2
    put site/p1.html '<title>When a file is not found</title>advice'
    start_nginx
    run -0 ds-run -v "$URL/"
    refute_output --partial ds-no-such-page
    grep -q ds-no-such-page "$BATS_TEST_TMPDIR/requests"
}
