#!/usr/bin/env bats
# robots.txt, robots directives and pace.

load support/common
load support/servers

@test "robots.txt is obeyed, and its rule is quoted" {
    page site/index.html home a.bak a.bak.html
    page site/a.bak.html word
    put site/robots.txt $'User-agent: *\nDisallow: /*.bak$'
    start_nginx
    ds-run "$URL/"
    assert_requests '^/a.bak ' 0
    assert_requests ^/robots.txt 1
    assert_hits word a.bak.html
    assert_why a.bak 'robots.txt:2: robots.txt forbids it: "Disallow: /*.bak$"'

    ds-run -o 'Robots no'
    assert_requests '^/a.bak ' 1
}

@test "while robots.txt fails, nothing is requested or deleted" {
    page site/index.html home hr/pay.html open.html
    page site/open.html word
    put site/robots.txt $'User-agent: *\nDisallow: /hr/'
    start_nginx
    ds-run "$URL/"
    restart_nginx 'location /robots.txt { return 503; }'
    forget_requests
    run -75 ds-run -o 'Retries 0'
    assert_output --partial 'robots.txt answered 503'
    assert_requests . 1
    assert_hits 'home OR word' '' open.html
}

@test "a page that robots.txt comes to forbid is removed, and comes back" {
    leaves 2
    start_nginx 'location = /robots.txt { return 302 /rules.txt; }'
    ds-run "$URL/"
    put site/rules.txt $'User-agent: mine\nDisallow: /p1'
    ds-run -o 'UserAgent Mine/2.0'
    assert_hits leaf p2.html
    assert_requests '^/p2.html .* Mine/2.0$' 1
    ds-run
    assert_hits leaf p1.html p2.html
}

@test "meta robots, X-Robots-Tag and rel=nofollow are obeyed" {
    put site/index.html '<a href=noindex.html></a><a href=nofollow.html></a><a href=header.html></a><a rel=nofollow href=c.html></a>'
    put site/noindex.html '<meta name=robots content=noindex>word <a href=a.html></a>'
    put site/nofollow.html '<meta name=robots content=nofollow>word <a href=b.html></a>'
    for name in a b c header; do page "site/$name.html" "word $name"; done
    start_nginx 'location /header { add_header X-Robots-Tag "noindex"; }'
    for _ in first again; do
        ds-run "$URL/"
        assert_hits word a.html nofollow.html
        assert_why header.html noindex
    done
}

@test "Crawl-delay and CrawlDelay keep requests apart" {
    leaves 2
    start_mock
    assert_paced() {
        requests | awk 'NR > 1 && $3 - last < 0.3 { early = 1 } { last = $3 } END { exit early || NR != 4 }'
    }
    ds-run -o 'CrawlDelay 0.3' "$URL/"
    assert_paced
    forget_requests
    put site/robots.txt $'User-agent: *\nCrawl-delay: 0.3'
    ds-run
    assert_paced
}

@test "a host that keeps failing is left alone" {
    leaves 40
    start_nginx
    ds-run "$URL/"
    restart_nginx 'location /p { return 444; }'
    forget_requests
    run -75 --separate-stderr ds-run --json -o 'MaxNetErrors 4' -o 'Retries 0'
    assert_json .failed 40
    assert_regex "$stderr" 'cannot read 40 documents'
    (($(requests | wc -l) < 20))
    assert_count leaf 40
}
