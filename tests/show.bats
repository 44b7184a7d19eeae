#!/usr/bin/env bats
# ds-show prints stored documents.

load support/common

@test "a page keeps its headings, lists, table and code in Markdown, and loses its margin" {
    put a.html '<title>Guide - Site</title><nav>Home</nav><h1>Guide<a href="#top">¶</a></h1><p>One<br>two
        <ol><li><p>First<p>More<ul><li>Inner</ul><li>Second</ol>
        <h3>Sizes</h3><table><tr><th><th>Price<tr><td>Tea<td><p>2<p>euros</table>
<pre>
if (a) {
    `b`;

}</pre>'
    index a.html
    run -0 ds-show a.html
    # shellcheck disable=SC2016  # the backticks are Markdown's
    assert_output "$(printf '%s\n' '# Guide' '' 'One  ' two '' '1. First' '' '   More' '   - Inner' '2. Second' '' '### Sizes' '' \
        '|  | Price |' '| --- | --- |' '| Tea | 2 euros |' '' '```' 'if (a) {' '    `b`;' '' '}' '```')"
    run -0 ds-show --format text a.html
    assert_line $'Tea\t2 euros'
    assert_line Sizes
}

@test "Markdown, Office files, books, PDF and mail keep their structure" {
    put docs/a.md $'# Plan\n\nSome **bold** List<String> and <kbd>Ctrl</kbd>.\n\n- one\n- two'
    put docs/a.eml $'From: a@example.org\nSubject: Hello\n\nFirst line\nsecond line\n\nBye'
    cp "$DOCUMENTS"/{report.{docx,odt,pdf},stock.{xlsx,ods},guide.epub,slides.pptx} docs
    index docs
    assert_equal "$(ds-show docs/a.md)" $'# Plan\n\nSome bold List\\<String> and Ctrl.\n\n- one\n- two'
    assert_equal "$(ds-show docs/a.eml)" $'# Hello\n\nfrom: a@example.org\n\nFirst line  \nsecond line\n\nBye'
    for kind in docx odt pdf; do
        run -0 ds-show "docs/report.$kind"
        assert_line '# Überblick'
        assert_line '## Tapes'
        [[ $kind == pdf ]] || assert_line '| quince | medlar |'
    done
    for kind in xlsx ods; do
        assert_equal "$(ds-show "docs/stock.$kind" | head -n 3)" $'| Item | Count |\n| --- | --- |\n| Toner | 4711 |'
    done
    run -0 ds-show docs/guide.epub docs/slides.pptx
    assert_output --partial $'# Herons\n\nThey wade.\n'
    assert_output --partial $'---\n\n# Roadmap\n\nFirst the lighthouse\n\nMention the pelican\n\n# Costs'
}

@test "a document's text stays text, in Markdown and on a terminal" {
    record key $'# <script>![a](b) *c* max_size &amp;\n\n1. d\e[2J\xc2\x9b\n\n> e | f' | ds-index
    run -0 ds-show key
    assert_output $'\\# \\<script>!\\[a\\](b) \\*c\\* max_size \\&amp;\n\n1\\. d \\[2J�\n\n\\> e \\| f'
    for format in text json; do
        run -0 ds-show --format "$format" key
        refute_output --regexp $'\e|\xc2\x9b'
    done
    # shellcheck disable=SC2016  # the backticks are Markdown's
    put a.html '<pre>```
# inside</pre>'
    index a.html
    assert_equal "$(ds-show a.html | head -n 1)" '````'
}

@test "the JSON is a record that indexes the same document, and an index folder is enough" {
    put a.html '<html lang=de><title>Titel</title><h2 id=a>Kopf</h2><p>Text<footer>Fuß</footer>'
    index a.html
    cp -r .ds/default/index copy
    run -0 ds-show -d copy --format json a.html
    assert_json '[.lang, .fields.margin, .blocks, .anchors[0].id]' '["de","Fuß","h2:0 p:5","a"]'
    ds-index -d again <<<"$output"
    assert_equal "$(ds-show -d again a.html)" "$(ds-show a.html)"
}

@test "blocks that no longer fit a changed body are passed over, and no text is lost" {
    put a.html '<h1>Über</h1><p>größer als'
    ds-list a.html | ds-fetch | ds-parse | jq -c '.fields.body |= "äääää" + .' | ds-index
    assert_equal "$(ds-show a.html)" 'äääääÜber größer als'
}

@test "a document that is not in the index gives status 1, and the others are still printed" {
    record one word | ds-index
    run -1 --separate-stderr ds-show absent one
    assert_output word
    # shellcheck disable=SC2154  # run sets it
    assert_equal "$stderr" 'ds-show: absent is not in the index; ds-why tells the reason'
    run -2 ds-show --format html one
}

@test "a cell that spans rows keeps the columns right, and code does not end a list" {
    put a.html '<table><tr><td rowspan=2>a<td>b<tr><td>c</table><ol><li>one<pre>make</pre><li>two</ol>'
    index a.html
    run -0 ds-show --format text a.html
    assert_output $'a\tb\n\tc\n\n1. one\n\n   make\n2. two'
}

@test "Markdown keeps its footnotes and neighbouring links, and its front matter is only searched" {
    put a.md $'---\ntags: heron\n---\n[alpha](x)[beta](y)\n\n[^1]: Footnote'
    put b.md $'---\nFirst **part**\n\n---\nSecond'
    index a.md b.md
    assert_hits 'heron beta footnote' a.md
    assert_equal "$(ds-show --format text a.md b.md | xargs)" 'alphabeta [^1]: Footnote --- First part Second'
}

@test "a chmod while ds-show waits for its reader is no overwrite" {
    # The text is longer than a pipe holds.
    seq 400000 >long.txt
    put short.txt ending
    ds-run long.txt short.txt
    set -o pipefail
    ds-show long.txt short.txt | {
        head -c 1 >/dev/null
        chmod u+r .ds/default/index/*
        tail -n 1 >last
    }
    assert_equal "$(cat last)" ending
}
