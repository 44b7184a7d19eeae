#!/usr/bin/env bats
# Pages from file or server to search result. unit/parse_test.cpp has the details of HTML.

load support/common
load support/servers

@test "an EUC-KR page gives the same text by file and by http" {
    mkdir site
    echo '<meta charset=euc-kr><p>회의록' | iconv -f utf-8 -t euc-kr >site/k.html
    start_nginx
    output=$(ds-list site/k.html "$URL/k.html" | ds-fetch | ds-parse)
    assert_json .fields.body $'회의록\n회의록'
}

@test "a windows-1251 page is found, and its record names the charset" {
    mkdir site
    echo '<meta charset=windows-1251><p>Склад' | iconv -f utf-8 -t cp1251 >site/r.html
    start_nginx 'charset windows-1251;'
    index "$URL/r.html"
    assert_hits склад r.html
    run -0 ds-list --stored
    assert_json .charset windows-1251
}

@test "the header's charset overrides the page's, and a BOM overrides both" {
    mkdir site
    echo '<meta charset=utf-8><p>Склад' | iconv -f utf-8 -t koi8-r >site/header.html
    echo '<p>Склад' | iconv -f utf-8 -t utf-16 >site/bom.html
    start_nginx 'charset koi8-r;'
    index "$URL/header.html" "$URL/bom.html"
    assert_hits склад bom.html header.html
}

@test "navigation does not make a page a hit" {
    for number in {1..9}; do
        put "docs/$number.html" "<nav><a href=pay.html>Payroll</a></nav><main>Topic $number</main>"
    done
    put docs/pay.html '<nav><a href=pay.html>Payroll</a></nav><main>Payroll is on Friday</main>'
    index docs
    assert_hits payroll docs/pay.html
}

@test "a record with only a body is parsed" {
    run -0 ds-parse <<<'{"url": "http://h/a/", "type": "text/html", "body": "<html lang=de><title>T</title><a href=b>B</a>"}'
    assert_json '[.lang, .fields, .links, .body]' '["de",{"title":"T","body":"B"},[{"url":"http://h/a/b","text":"B"}],null]'
}

@test "a Section with html loses its markup" {
    run -0 ds-parse -o 'Section text 1 999 html' <<<'{"url": "a", "fields": {"text": "<b>x</b> &amp; y", "raw": "<b>"}}'
    assert_json .fields '{"text":"x & y","raw":"<b>"}'
}

@test "a file that no parser reads is found by its name" {
    printf '\x89PNG\0' >floor-plan.png
    index floor-plan.png
    assert_hits floor floor-plan.png
}

# parse_body TYPE BODY [HEADERS-AS-JSON [DEPTH]]
parse_body() {
    output=$(jq -cn --arg type "$1" --arg body "$2" --argjson headers "${3:-null}" --argjson depth "${4:-1}" \
        '{url: "http://h/dir/page", status: 200, $type, $body, $headers, $depth} | del(.. | nulls)' | ds-parse)
}

@test "xml:base holds for the links within its element, and builds on the one around it" {
    parse_body application/atom+xml '<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/blog/">
        <entry xml:base="2030/"><title xml:base="/unused/"/><link href="a"/></entry>
        <entry><link href="a"/></entry>
        <entry xml:base="http://other/x/"><link xml:base="y/" href="b"/><link href="c"/></entry></feed>'
    assert_json '[.links[].url]' '["http://h/blog/2030/a","http://h/blog/a","http://other/x/y/b","http://other/x/c"]'
    parse_body application/rss+xml '<rss><channel><item xml:base="/news/"><link>a</link></item><item><link>b</link></item></channel></rss>'
    assert_json '[.links[].url]' '["http://h/news/a","http://h/dir/b"]'
}

@test "an RSS item without a link is found by a guid that is a permalink" {
    parse_body application/rss+xml '<rss><channel>
        <item><guid> http://h/default </guid></item>
        <item><link/><guid isPermaLink="true">/stated</guid></item>
        <item><guid isPermaLink="false">http://h/denied</guid></item>
        <item><guid>4711</guid></item>
        <item><guid>http://h/second</guid><link>http://h/linked</link></item></channel></rss>'
    assert_json '[.links[].url]' '["http://h/default","http://h/stated","http://h/linked"]'
}

@test "a Link header is read as RFC 8288 writes it, and no base element applies to it" {
    parse_body text/html '<base href=/base/>text' '{"link": [
        "</style.css>; rel=preload; title=\"a, <b>; rel=next \\\" c\", <a,b>; REL=\"other Canonical\"; rel=next",
        "</foreign>; rel=canonical; anchor=\"/else\", <2>;rel=next, broken"]}'
    assert_json '[.links[] | [.url, .rel]]' '[["http://h/dir/a,b","canonical"],["http://h/dir/2","next"]]'
}

@test "the headers Refresh, Link and Content-Language count in a crawl, for a PDF too" {
    page site/index.html home moved.html slow.html report.pdf
    for name in moved slow new later report; do page "site/$name.html" "word $name"; done
    cp "$DOCUMENTS/report.pdf" site/report.pdf
    start_nginx 'location = /moved.html { add_header Refresh "0; url=new.html"; }
        location = /slow.html { add_header Refresh "30; url=later.html"; add_header Content-Language "de-CH, en"; }
        location = /report.pdf { add_header Link "<report.html>; rel=canonical"; }'
    ds-run "$URL/"
    assert_hits 'title:word' {slow,new,later,report}.html
    assert_hits 'word lang:de' slow.html
    assert_why moved.html 'its Refresh header leads to'
    assert_why report.pdf 'which its canonical link names'
}

@test "a page's own language comes before the header's, and a download's Refresh is no redirect" {
    parse_body text/html '<html lang=fr>texte' '{"content-language": ["de"]}'
    assert_json .lang fr
    parse_body application/json '{"a": "text"}' '{"refresh": ["0; url=/thanks"]}'
    assert_json '[.op, .links[].rel]' '["put","refresh"]'
}

@test "a start page with a script and no link has a warning" {
    parse_body text/html '<div id=app></div><script src=app.js></script>' null 0
    assert_json '.warnings[]' 'it has a script and no links, so a script may make its links; pipelines/javascript.conf shows how to index such a site'
    parse_body text/html '<script></script>' null 1
    assert_json .warnings null
    for html in '<script></script><a href=a>a</a>' '<p>text <!-- <script> -->'; do
        parse_body text/html "$html" null 0
        assert_json .warnings null
    done
}
