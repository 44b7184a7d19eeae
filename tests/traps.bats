#!/usr/bin/env bats
# Every crawl ends, and what ends it costs no real page.

load support/common
load support/servers

# These crawls are long, and other suites run beside them.
((BATS_TEST_TIMEOUT *= 3))

@test "random traps end soon, are named, and hide no real page" {
    python3 "$ROOT/tests/support/traps.py" 1 16
}

@test "a catalogue of 100,000 pages behind one pattern is crawled whole" {
    # Its lists all have the same text, and its items differ only in a number.
    mkdir site
    awk 'BEGIN { for (list = 0; list < 200; list++) {
        file = "site/list" list ".html"
        for (item = 0; item < 500; item++) printf "<a href=item?id=%d>more</a>\n", list * 500 + item >file
        printf "<a href=list%d.html>more</a>\n", (list + 1) % 200 >file
        close(file) } }'
    # shellcheck disable=SC2016  # it is nginx's variable
    start_nginx 'access_log off; location /item { default_type text/html; return 200 "<p>article $arg_id"; }'
    run -0 ds-run "$URL/list0.html"
    assert_output ''
    assert_count article 100000
}

@test "equal versions of a manual do not hide a page that only the last one has" {
    for version in {1..15}; do
        page "site/v$version/index.html" manual page{1..120}.html
        for number in {1..120}; do echo "<p>chapter $number" >"site/v$version/page$number.html"; done
    done
    page site/v15/page120.html novelty
    page site/index.html home v{1..15}/
    start_nginx
    ds-run "$URL/"
    assert_hits novelty v15/page120.html
}

@test "a dated archive is followed for as long as it has new text" {
    words=({a..o}{a..j})
    for number in {0..149}; do
        page "site/$((2000 + number))/01/index.html" "post ${words[number]}" "/$((2001 + number))/01/"
    done
    page site/index.html home 2000/01/
    start_nginx
    run -0 ds-run "$URL/"
    assert_output ''
    assert_count post 150
}

@test "a page that turns into a \"not found\" with status 200 leaves the index, and returns" {
    leaves 3
    put site/sorry.html '<title>Page not found</title><p>phantom'
    # shellcheck disable=SC2016  # it is nginx's variable
    start_nginx 'location /robots.txt { } location / { try_files $uri $uri/ /sorry.html; }'
    ds-run "$URL/"
    mv site/p1.html .
    run -0 ds-run
    assert_output --partial '1 page is left out'
    assert_hits 'phantom OR leaf' p2.html p3.html
    assert_why p1.html 'the same as the made-up URL'
    mv p1.html site
    ds-run
    assert_count leaf 3
}

@test "a parameter that chooses the page is kept, whatever its name" {
    id=0123456789abcdef0123
    page site/index.html home talk.aspx?SessionID={101,102} 't?session=introduction-to-kubernetes' "story?sid=$id"
    # shellcheck disable=SC2016  # it is nginx's variable
    start_nginx 'location ~ ^/(talk|t$|story) { default_type text/html; return 200 "<p>talk about $arg_sessionid$arg_session$arg_sid"; }'
    ds-run "$URL/"
    assert_hits talk talk.aspx?SessionID={101,102} 't?session=introduction-to-kubernetes' "story?sid=$id"
}

@test "a session id that changes nothing is dropped, and the operator can overrule either way" {
    id=0123456789abcdef0123
    page site/index.html home "a.html?sid=$id" "b.html?PHPSESSID=1" 'c.html?from=home'
    for name in a b c; do page "site/$name.html" "word $name"; done
    start_nginx
    run -0 ds-run "$URL/"
    assert_output --partial KeepParameter
    assert_hits word a.html b.html 'c.html?from=home'
    ds-run -q -o 'KeepParameter sid, phpsessid' -o 'DropParameter from'
    assert_hits word "a.html?sid=$id" 'b.html?PHPSESSID=1' c.html
}

@test "a real page's list of pages that all say the same is followed to its end" {
    page site/index.html home download?id={1..130}
    page site/file130 treasure
    # shellcheck disable=SC2016  # it is nginx's variable
    start_nginx 'default_type text/html; location /download { return 200 "<p>Starting <a href=file$arg_id>now</a>"; }'
    run -0 ds-run "$URL/"
    assert_output ''
    assert_hits treasure file130
}

@test "a real page that a site serves for unknown URLs stays in the index" {
    page site/index.html chooser en/home /a/broken/link
    put site/en/home '<p>welcome'
    # shellcheck disable=SC2016  # it is nginx's variable
    start_nginx 'default_type text/html; location /robots.txt { } location / { try_files $uri $uri/ /en/home; }'
    for _ in first again; do
        ds-run -q "$URL/"
        assert_hits welcome en/home
    done
}
