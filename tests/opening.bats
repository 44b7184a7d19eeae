#!/usr/bin/env bats
# Every hit opens: as its stored text, and as the file itself.

load support/common
load support/servers
load support/rights-scenarios

# status PATH [CURL_FLAG]...
status() {
    curl -s -o /dev/null -w '%{http_code}' "${@:2}" "$URL$1"
}

@test "/doc shows the structure, marks the words and names the passage" {
    put docs/a.html '<title>Rules</title><h1>Rules</h1><p>First &lt;script&gt; part.<ol><li>one<ul><li>inner</ul><li>two</ol>
<table><tr><td>a<td>b<tr><td>c<td>d</table><pre>x
  y</pre><h2>Leave</h2><p>You may carry over five days.'
    index docs
    serve
    link=$(curl -s "$URL?q=carrying+days" | grep -oP '<h3.*?href="\K[^"]*' | sed 's/&#38;/\&/g')
    assert_equal "${link##*#}" passage
    run curl -s "$URL$link"
    assert_output --partial '<span id="passage">You may <mark>carry</mark> over five <mark>days</mark>.</span>'
    assert_output --partial 'First &#60;script&#62; part.'
    assert_output --partial '<ol><li dir="auto">one<ul><li dir="auto">inner</li></ul>'
    assert_output --regexp '<td[^>]*>b</td>.</tr>.<tr><td[^>]*>c<'
    assert_output --partial $'x\n  y</pre>'
    assert_output --partial "<bdi class=\"path\" dir=\"ltr\">$PWD/docs/a.html</bdi>"

    run curl -s "${URL}api/doc?url=file://$PWD/docs/a.html&q=carry+nosuchword"
    assert_json '.blocks[] | select(.passage) | [.kind, .marks]' '["p",[[8,13]]]'
    assert_json '.text | contains("## Leave")' true
}

@test "rows, mail and program output open too" {
    put box.mbox $'From a@example.org Mon Jan  1 00:00:00 2024\nMessage-ID: <m1@x>\nFrom: ann@example.org\nSubject: Hello\n\nmemo by mail\n\nFrom a@example.org Mon Jan  1 00:00:00 2024\n\nother'
    index box.mbox
    jq -cn '{url: "htdb:/7 &#", fields: {title: "Kettle", notes: "memo in a row"}}, {url: "exec:/bin/report?a=1", fields: {body: "memo of a program"}}' | ds-index
    serve
    mapfile -t links < <(curl -s "$URL?q=memo" | grep -oP '<h3.*?href="\K[^"]*' | sed 's/&#38;/\&/g')
    assert_equal "${#links[@]}" 3
    run curl -sf "${links[@]/#/$URL}"
    assert_output --partial '<b>from:</b> ann@example.org'
    assert_output --partial '<span id="passage"><b>notes:</b> <mark>memo</mark> in a row'
    assert_output --partial '<mark>memo</mark> of a program'
}

@test "noarchive and --no-copies turn the stored text off" {
    put site/meta.html '<meta name=robots content="NoArchive"><p>memo one'
    put site/header.html '<p>memo two'
    page site/index.html memo meta.html header.html
    start_nginx 'location = /header.html { add_header X-Robots-Tag noarchive; }'
    site=$URL
    ds-run "$site/"
    serve
    assert_equal "$(status "doc?url=$site/") $(status "doc?url=$site/meta.html") $(status "api/doc?url=$site/header.html")" '200 404 404'
    assert_equal "$(curl -s "$URL?q=memo" | grep -c 'Stored text')" 1
    serve --no-copies
    assert_equal "$(status "doc?url=$site/") $(status "api/doc?url=$site/")" '404 404'
    assert_equal "$(curl -s "$URL?q=memo" | grep -c 'doc?')" 0
}

@test "/original streams a file with ranges, and only with --originals" {
    put 'docs/ä "b".txt' 0123456789
    head -c 3000000 /dev/urandom >docs/big.bin
    ds-run docs
    small="original?url=file://$PWD/docs/%25C3%25A4%2520%2522b%2522.txt"
    serve
    assert_equal "$(status "$small")" 404
    serve --originals
    curl -s "${URL}original?url=file://$PWD/docs/big.bin" | cmp - docs/big.bin
    run curl -si "$URL$small"
    assert_output --partial "inline; filename*=UTF-8''%C3%A4%20%22b%22.txt"
    for case in 2-4=234 8-=89 -3=89 5-99=56789 0-0,2-3=0123456789 4-2=0123456789; do
        assert_equal "$(curl -s -H "Range: bytes=${case%=*}" "$URL$small")" "${case#*=}"
    done
    assert_equal "$(status "$small" -r 2-4) $(status "$small" -r 11-) $(status "$small" -r 2-4 -H 'If-Range: "old"')" '206 416 200'
}

@test "/original sends only indexed files within their source, and lets none run script" {
    put docs/a.html '<script>alert(1)</script>memo'
    put docs/b.svg '<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'
    put docs/c.js 'alert(1)'
    put docs/sub/d.txt memo
    put outside/d.txt secret
    ds-run docs
    put docs/new.txt new
    serve --originals
    for name in a.html b.svg c.js; do
        run curl -si "${URL}original?url=file://$PWD/docs/$name"
        assert_output --partial 'Content-Security-Policy: sandbox;'
        assert_output --partial nosniff
    done
    assert_output --partial 'Content-Type: text/plain'

    rm -r docs/sub docs/c.js
    ln -s ../outside docs/sub
    ln -s ../outside/d.txt docs/c.js
    for name in new.txt sub/d.txt c.js ../outside/d.txt; do
        assert_equal "$(status "original?url=file://$PWD/docs/$name")" 404
    done
}

@test "a row or a web page cannot name a local file for /original" {
    put secret.txt secret
    sqlite3 t.db "CREATE TABLE t (url, body); INSERT INTO t VALUES ('file://$PWD/secret.txt', 'memo')"
    printf '%s\n' 'HTDBAddr sqlite3:t.db' 'HTDBRows "SELECT * FROM t"' 'Server htdb:/' >ds.conf
    ds-run -c ds.conf
    serve --originals
    url=$(ds-query --format url memo)
    assert_equal "$(status original -G --data-urlencode "url=$url") $(status "original?url=file://$PWD/secret.txt")" '404 404'
}

@test "/original asks the disk again, and refuses as if there were no such document" {
    share
    ds-run
    serve --user-header X-User --originals
    pay="original?url=file://$PWD/share/hr/pay.txt"
    assert_equal "$(as ann "$pay")" 'memo on salaries'
    missing=$(as bob "$pay.x" -i | grep -v ^Date)
    assert_equal "$(as bob "$pay" -i | grep -v ^Date)" "$missing"
    chmod 700 share/hr
    assert_equal "$(as ann "$pay" -i | grep -v ^Date)" "$missing"
}
