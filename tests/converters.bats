#!/usr/bin/env bats
# Mime lines, the programs that they run, and the examples that use other programs.

load support/common
load support/servers

# convert FILE LINE...
convert() {
    printf '%s\n' 'AddType application/x-odd *.odd' "${@:2}" >ds.conf
    ds-list "$1" | ds-fetch -c ds.conf | ds-parse -c ds.conf
}

program() {
    put "$1" $'#!/bin/sh\n'"$2"
    chmod +x "$1"
}

@test "a converter reads standard input or \$1, and writes standard output or \$2" {
    put a.odd shout
    for command in 'tr a-z A-Z' "sed 's/.*/\\U&/' \$1" "cat \$1 | tr a-z A-Z >\$2"; do
        run -0 convert a.odd "Mime application/x-* text/plain \"$command\""
        assert_json '[.type, .fields.body]' '["application/x-odd","SHOUT\n"]'
    done
}

@test "its output has the type and the charset of the line, and may be converted again" {
    echo '<title>Склад</title>' | iconv -f utf-8 -t cp1251 | gzip >a.odd
    run -0 convert a.odd 'Mime application/x-odd text/x-step zcat' 'Mime text/x-step "text/html; charset=cp1251"'
    assert_json .fields.title Склад
    put b.txt quiet
    run -0 convert b.txt 'Mime text/plain text/plain "tr a-z A-Z"'
    assert_json .fields.body QUIET
}

@test "a name or a URL is never syntax" {
    name="a\$(touch hit)';touch hit;'&touch hit&\`touch hit\` *.odd"
    put "$name" text
    url=$(ds-list "$name" | jq -r .url)
    # shellcheck disable=SC2016  # these are for ds
    for command in 'echo ${URL}' "echo '\${URL}' | cat" 'echo ${URL} | cat' "sh -c 'echo \${URL}'" \
        "timeout 9 sh -c 'echo \$1' sh \${URL}"; do
        run -0 convert "$name" "Mime application/x-odd text/plain \"$command\""
        assert_json .fields.body "$url"
    done
    assert [ ! -e hit ]
    run -2 convert "$name" "Mime a/b text/plain \"cat | sh -c 'echo \${URL}'\""
    assert_output --partial 'ds.conf:2: a shell within a shell'
}

@test "converters run side by side" {
    # Each waits for all three to have started.
    program meet "touch $PWD/here.\$\$; until [ \$(ls $PWD | grep -c ^here) = 3 ]; do sleep 0.05; done; cat"
    for name in a b c; do put "docs/$name.odd" "$name"; done
    run -0 convert docs 'ParserTimeOut 60' 'Mime application/x-odd text/plain ./meet'
    assert_equal "$(jq -j .fields.body <<<"$output" | sort | paste -sd' ')" 'a b c'
}

@test "a converter that fails, hangs or never stops costs one file" {
    # shellcheck disable=SC2016  # the program expands it
    program moody 'case $(cat) in fail) echo no good >&2; exit 3;; hang) sleep 100;; flood) yes;; *) echo fine;; esac'
    for name in fail hang flood other; do put "docs/$name.odd" "$name"; done
    printf '%s\n' 'AddType a/b *.odd' 'Mime a/b text/plain ./moody' 'ParserTimeOut 3' 'MaxDocSize 64K' >ds.conf
    ds-run -c ds.conf docs
    assert_hits fine docs/other.odd
    assert_why docs/fail.odd 'exit status 3: no good'
    assert_why docs/hang.odd '(ParserTimeOut)'
    assert_why docs/flood.odd 'only the first 65536 bytes'
    assert_hits hang docs/hang.odd
}

@test "a later record about a URL does not overtake its conversion" {
    run -0 ds-parse -o 'Mime a/b text/plain "sleep 0.3; cat"' <<<$'{"url":"u","type":"a/b","body":"x"}\n{"url":"u","op":"delete"}'
    assert_json '.op // "put"' $'put\ndelete'
}

@test "a missing converter is named once, with its package, and its documents wait for it" {
    mkdir docs bin
    cp "$DOCUMENTS"/{report,hebrew}.pdf docs
    bare=$PWD/bin:$(dirname "$(command -v ds-run)")
    run -0 env PATH="$bare" ds-run docs
    assert_equal "$(grep -c 'pdftotext is missing (package poppler-utils)' <<<"$output")" 1
    assert_hits report docs/report.pdf
    run -0 env PATH="$bare" ds-run
    assert_output ''

    ln -s "$(command -v pdftotext)" bin
    env PATH="$bare" ds-run
    assert_hits walrus docs/report.pdf

    rm bin/pdftotext
    env PATH="$bare" ds-run -m || true
    assert_hits walrus docs/report.pdf
}

@test "a program that a pipeline lacks is missing too" {
    put docs/a.odd text
    printf '%s\n' 'AddType a/b *.odd' 'Mime a/b text/plain "./later | cat"' >ds.conf
    run -0 ds-run -c ds.conf docs
    assert_output --partial 'the converter ./later is missing'
    program later 'echo arrived'
    ds-run -c ds.conf
    assert_hits arrived docs/a.odd
}

@test "the example for OCR reads pictures and scans" {
    mkdir docs
    cp "$DOCUMENTS"/{scan.png,scan.pdf,report.pdf} docs
    ds-run -c "$ROOT/pipelines/ocr.conf" docs
    assert_hits walrus docs/report.pdf docs/scan.pdf docs/scan.png
    run -0 ds-query walrus quince
    assert_json '.link | test("report.pdf#page=[12]$")' true
}

@test "the example for JavaScript finds what a script writes, and its links" {
    put site/index.html '<body><script>document.body.innerHTML = "wri" + "tten <a href=next.txt>on</a> <a href=gone>off</a>"</script>'
    put site/next.txt further
    start_nginx
    sed "s|https://app.example|$URL|g; s|/usr/local/share/ds|$ROOT|" "$ROOT/pipelines/javascript.conf" >ds.conf
    ds-run -c ds.conf
    assert_hits written ''
    assert_hits further next.txt
    assert_why gone 404
}
