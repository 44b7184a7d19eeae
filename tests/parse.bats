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
