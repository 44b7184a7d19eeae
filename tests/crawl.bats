#!/usr/bin/env bats
# Crawling a site: scope, discovery and freshness.

load support/common
load support/servers

@test "a site is crawled, and a second run downloads only what changed" {
    leaves 5
    start_nginx
    run -0 ds-run "$URL/"
    assert_output ''
    assert_count leaf 5

    forget_requests
    page site/p1.html 'leaf edited' new.html
    page site/new.html 'leaf fresh'
    rm site/p2.html
    run -0 ds-run --json
    assert_json '[.added, .changed, .removed, .unchanged, .documents]' '[1,1,1,4,6]'
    assert_requests ' 200 ' 2
    assert_hits 'edited OR fresh OR number2' p1.html new.html
}

@test "Last-Modified serves where there is no ETag" {
    leaves 2
    start_nginx 'etag off;'
    ds-run "$URL/"
    ds-run "$URL/"
    assert_requests ' 304 ' 3
}

@test "a page that nothing links to any more is swept" {
    leaves 3
    start_nginx
    ds-run "$URL/"
    page site/index.html home p1.html p3.html
    ds-run
    assert_hits leaf p1.html p3.html
    assert_why p2.html 'removed: nothing links to it'
}

@test "links are requested as written, and two spellings are one document" {
    page site/index.html home 'fire drill.html' fire%20drill.html men%C3%BC.html
    page 'site/fire drill.html' drill
    page site/menü.html menu
    start_nginx
    ds-run "$URL/"
    assert_requests '^/fire%20drill.html 200' 1
    assert_requests '^/men%C3%BC.html 200' 1
    assert_hits 'drill OR menu' fire%20drill.html men%C3%BC.html
}

@test "a start URL that redirects within its scope is followed" {
    page site/v3/manual/index.html manual next.html
    page site/v3/manual/next.html manual-next
    start_nginx 'location = /docs { return 301 /v3/manual/; }'
    ds-run "$URL/docs"
    assert_hits manual v3/manual/ v3/manual/next.html
}

@test "a start URL that leads nowhere is never an empty success" {
    put site/robots.txt $'User-agent: *\nDisallow: /closed/'
    start_nginx 'location /docs/ { return 301 /v3/; } location /a/ { return 302 /a/1; } location /a/1 { return 302 /a/; }'
    run -75 ds-run "$URL/docs/"
    assert_output --partial "redirects to $URL/v3/: out of scope"
    run -75 ds-run "$URL/a/"
    assert_output --partial loop
    run -75 ds-run "$URL/closed/"
    assert_output --partial 'Disallow: /closed/'
    run -75 ds-run "$URL/missing.html"
    assert_output --partial 404
}

@test "each method does what indexer.conf says" {
    page site/index.html home no.html href.html check.html skip.html
    for name in no check skip behind; do page "site/$name.html" "word $name"; done
    page site/href.html 'word href' behind.html
    start_nginx
    ds-run "$URL/"

    forget_requests
    page site/skip.html changed
    printf '%s\n' 'Disallow */no.html' 'HrefOnly */href.html' 'CheckOnly */check.html' 'Skip */skip.html' "Server $URL/" >ds.conf
    ds-run -c ds.conf
    assert_hits word behind.html skip.html
    assert_requests '^/(no|skip)' 0
    assert_requests '^/check.html 200 HEAD' 1
    assert_why no.html 'ds.conf:1: denied by "Disallow */no.html"'
}

@test "Realm defines a space, URL a start, and a urllist leads into it" {
    page site/list.html list a/1.html b/1.html
    for name in a/1 a/2 b/1; do page "site/$name.html" "word $name"; done
    start_nginx
    printf '%s\n' "Server urllist HrefOnly $URL/list.html" "Realm site $URL/a/*" "URL $URL/a/2.html" >ds.conf
    ds-run -c ds.conf
    assert_hits 'word OR list' a/1.html a/2.html
}

@test "MaxHops counts the shortest way" {
    page site/index.html home a.html
    page site/a.html 'word a' b.html
    page site/b.html 'word b' c.html
    page site/c.html 'word c'
    start_nginx
    ds-run -o 'MaxHops 2' "$URL/"
    assert_hits word a.html b.html
    assert_why c.html MaxHops
    page site/index.html home a.html b.html
    ds-run -o 'MaxHops 2'
    assert_hits word a.html b.html c.html
}

@test "Alias changes where the bytes come from, and ReverseAlias what is stored" {
    page htdocs/index.html home http://old.invalid/sub/a.html
    page htdocs/sub/a.html word
    printf '%s\n' "Alias http://www.invalid/ file://$PWD/htdocs/" \
        'ReverseAlias http://old.invalid/ http://www.invalid/' 'Server http://www.invalid/' >ds.conf
    ds-run -c ds.conf
    assert_hits word http://www.invalid/sub/a.html
    run -0 ds-why http://old.invalid/sub/a.html
    assert_line --index 0 http://www.invalid/sub/a.html
}

@test "Period spares requests, -a revalidates and -m downloads" {
    leaves 3
    start_nginx
    printf '%s\n' 'Period 4h30M' "Server $URL/" >ds.conf
    ds-run -c ds.conf
    forget_requests
    ds-run
    assert_requests . 0
    assert_count leaf 3
    ds-run -a
    assert_requests ' 304 ' 4
    ds-run -am
    assert_requests ' 200 ' 4
}

@test "a change of parser settings reads again what it affects" {
    mkdir -p site/a site/b
    echo Склад | iconv -f utf-8 -t koi8-r >site/a/index.html
    page site/b/index.html other
    start_nginx
    printf '%s\n' "Server $URL/b/" "Server $URL/a/" >ds.conf
    ds-run -c ds.conf
    assert_why a/ 'name its real charset'

    forget_requests
    printf '%s\n' "Server $URL/b/" 'RemoteCharset koi8-r' "Server $URL/a/" >ds.conf
    ds-run
    assert_hits склад a/
    assert_requests '^/b/ 304' 1
}

@test "sitemaps and their indexes are read, whatever they are named and served as" {
    page site/index.html home
    start_nginx
    listing() { echo "<$1 xmlns='http://www.sitemaps.org/schemas/sitemap/0.9'>$2</$1>"; }
    for name in a b c; do page "site/$name.html" "listed $name"; done
    put site/robots.txt "Sitemap: $URL/all"
    put site/all "$(listing sitemapindex "$(printf "<sitemap><loc>$URL/%s</loc></sitemap>" packed plain.gz text)")"
    listing urlset "<url><loc>$URL/a.html</loc></url>" | gzip >site/packed
    put site/plain.gz "$(listing urlset "<url><loc>$URL/b.html</loc><lastmod>2001-01-01</lastmod></url>")"
    put site/text "$URL/c.html"
    ds-run "$URL/"
    assert_hits listed a.html b.html c.html

    put site/plain.gz "$(listing urlset '')"
    rm site/b.html
    ds-run
    assert_hits listed a.html c.html
}

@test "a sitemap with nothing in scope is reported" {
    page site/docs/index.html home
    start_nginx
    put site/robots.txt "Sitemap: $URL/map.txt"
    put site/map.txt "$(seq -f "$URL/shop/%g" 3)"
    run -0 ds-run "$URL/docs/"
    assert_output --regexp '3 listed, 0 accepted .*out of scope'
    assert_requests ^/shop 0
}

@test "feeds, meta refresh and links in navigation lead on" {
    put site/index.html '<link rel=alternate type=application/rss+xml href=rss.xml><nav><a href=old.html>x</a><a href=atom.xml>y</a></nav>'
    put site/rss.xml '<rss><channel><item><link>a.html</link></item></channel></rss>'
    put site/atom.xml '<feed xmlns="http://www.w3.org/2005/Atom"><entry><link href="b.html"/></entry></feed>'
    put site/old.html '<meta http-equiv=refresh content="0; url=c.html">word'
    for name in a b c; do page "site/$name.html" "word $name"; done
    start_nginx
    ds-run "$URL/"
    assert_hits word a.html b.html c.html
    assert_why old.html redirected
}

@test "duplicates are one hit, and another takes its place if that one goes" {
    page site/index.html home parts.html?colour={1..200}
    page site/parts.html sprocket
    start_nginx
    ds-run "$URL/"
    assert_hits sprocket 'parts.html?colour=1'
    assert_why 'parts.html?colour=7' "duplicate of $URL/parts.html?colour=1"

    restart_nginx "if (\$args = colour=1) { return 404; }"
    ds-run
    assert_hits sprocket 'parts.html?colour=2'
    ds-run -o 'DetectClones no'
    assert_count sprocket 199
}

@test "a canonical link folds a page, unless it only names the start page" {
    page site/index.html home print.html careless.html
    put site/print.html '<link rel=canonical href=the-article.html>story for printing'
    put site/careless.html '<link rel=canonical href=/>story of its own'
    page site/the-article.html story
    start_nginx
    ds-run "$URL/"
    assert_hits story the-article.html careless.html
    rm site/the-article.html
    ds-run
    assert_hits story print.html careless.html
}

@test "growing URLs end, are named, and hide no real page" {
    page site/index.html home 'find?q=a' grow/
    page site/real.html genuine
    start_mock
    run -0 ds-run "$URL/"
    assert_line --partial "trap: $URL/find with \"q=a\" repeated"
    assert_line --partial '"/a" repeated'
    assert_hits genuine real.html
}

@test "calendars, session ids, tokens and endless redirects end too" {
    page site/index.html home 'calendar?month=0' shop token endless
    start_mock
    run -0 ds-run -o 'MaxRepeats 10' "$URL/"
    assert_line --partial "trap: $URL/calendar?month=*"
    assert_line --partial 'session ids'
    assert_line --partial "trap: $URL/token?t=*"
    # The months before 0 have a minus sign, so they are copies of another text.
    assert_requests ^/calendar 25
    assert_requests ^/shop 1
    assert_requests ^/endless 21
    assert_hits 'shop OR token' shop token
}
