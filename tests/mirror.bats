#!/usr/bin/env bats

load support/common
load support/servers

small_site() {
    page site/index.html home a.html sub missing.html 'a.html?x=/../../up' hr/x.html
    page site/a.html 'word a'
    page site/sub/index.html 'word sub'
    put site/robots.txt $'User-agent: *\nDisallow: /hr/'
    start_nginx
}

@test "bodies and headers are written beneath their roots" {
    small_site
    ds-run -o 'MirrorRoot bodies' -o 'MirrorHeadersRoot headers' "$URL/"
    cmp site/a.html "bodies/http/127.0.0.1:$PORT/a.html.body"
    run -0 cat "headers/http/127.0.0.1:$PORT/a.html.header"
    assert_line --index 0 $'HTTP/1.1 200\r'
    assert_line $'content-type: text/html\r'
    assert_equal "$(find . -name '*.body' | grep -c '^./bodies/http/')" 5
}

@test "a fresh mirror serves a whole re-index with the site down" {
    small_site
    for headers in 'MirrorHeadersRoot mirror' MirrorHeadersRoot; do
        rm -rf mirror .ds
        printf '%s\n' 'MirrorRoot mirror' "$headers" 'MirrorPeriod 2h' "Server $URL/" >ds.conf
        ds-run -c ds.conf
        expected=$(ds-query 'home OR word' | jq -c 'del(.modified)')
        stop_nginx
        ds-run -Cw
        run -0 ds-run --json -c ds.conf
        assert_json .failed 0
        assert_equal "$(ds-query 'home OR word' | jq -c 'del(.modified)')" "$expected"
        start_nginx
    done
}

@test "without headers the type comes from AddType" {
    put site/page.x '<b>bold</b>'
    start_nginx 'default_type text/html;'
    export DS_OPTIONS=$'MirrorRoot mirror\nMirrorPeriod 1d'
    ds-list "$URL/page.x" | ds-fetch >/dev/null
    run -0 ds-fetch -o 'AddType text/x-mine *.x' < <(ds-list "$URL/page.x")
    assert_json .type text/x-mine
    assert_requests . 1
}

@test "a mirror that is stale, or has no period, is not read" {
    small_site
    ds-run -o 'MirrorRoot mirror' "$URL/"
    page site/a.html second
    ds-run -o 'MirrorRoot mirror'
    assert_hits second a.html
    page site/a.html third
    find mirror -type f -exec touch -d '3 hours ago' {} +
    ds-run -o 'MirrorRoot mirror' -o 'MirrorPeriod 2h'
    assert_hits third a.html
}

@test "a mirror that is added later fills without -m" {
    small_site
    ds-run "$URL/"
    ds-run -o 'MirrorRoot mirror'
    cmp site/a.html "mirror/http/127.0.0.1:$PORT/a.html.body"
}

@test "the mirror keeps its copies for as long as the guard holds their removal" {
    small_site
    export DS_OPTIONS='MirrorRoot mirror'
    ds-run -q "$URL/"
    copy=mirror/http/127.0.0.1:$PORT/a.html.body
    mv site gone
    run -75 ds-run
    cmp gone/a.html "$copy"
    mv gone site
    restart_nginx 'default_type text/html; return 200 "<title>Sign in</title><input type=password>";'
    run -75 ds-run
    cmp site/a.html "$copy"

    restart_nginx
    page site/a.html edited
    ds-run -q
    cmp site/a.html "$copy"
    rm site/a.html
    ds-run -q
    assert [ ! -e "$copy" ]
}
