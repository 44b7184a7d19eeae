#!/usr/bin/env bats
# PDF, Office, EPUB and data files, whole and damaged. fixtures/make-documents made them.

load support/common
load support/servers

parse() {
    ds-list "$@" | ds-fetch | ds-parse
}

take() {
    mkdir -p docs
    (cd "$DOCUMENTS" && cp "$@" "$OLDPWD/docs")
}

@test "text documents give their title, author, headings and words" {
    for kind in docx odt; do
        run -0 parse "$DOCUMENTS/report.$kind"
        assert_json '.fields | [.title, ."meta.author", .headings]' '["Storage & backup","Operations",["Überblick","Tapes"]]'
        assert_output --partial 'Unbreakable words stay whole. quince medlar Tapes The walrus'
    done
    for kind in docx epub; do
        run -0 parse "$DOCUMENTS/guide.$kind"
        assert_json '.fields | [.title, .headings[1:]]' '["Field guide",["Herons","Kestrels"]]'
        assert_output --partial 'Herons They wade. Kestrels They hover.'
    done
}

@test "sheets give their cells in order, and slides their titles and notes" {
    for kind in xlsx ods; do
        run -0 parse "$DOCUMENTS/stock.$kind"
        assert_json .fields.body 'Item Count Toner 4711 Stapler 12 Toner 3'
    done
    take slides.pptx slides.odp
    index docs
    assert_hits 'headings:costs "first the lighthouse" pelican' docs/slides.odp docs/slides.pptx
    assert_hits slides docs/slides.odp docs/slides.pptx
}

@test "a sheet's dates are found as dates" {
    take diary.xlsx
    run -0 parse docs/diary.xlsx
    assert_json .fields.body 'Audit 2026-03-01 46082 Launch 2026-03-01 14:30 09:15:20'
    index docs
    assert_hits '"audit 2026-03-01"' docs/diary.xlsx
}

@test "a cell's format and the workbook's epoch decide what its number means" {
    mkdir -p xl/worksheets
    touch '[Content_Types].xml'
    echo '<workbook><workbookPr date1904="1"/></workbook>' >xl/workbook.xml
    cat >xl/styles.xml <<'END'
<styleSheet><numFmts>
<numFmt numFmtId="15" formatCode="000"/>
<numFmt numFmtId="164" formatCode="[Red]0 &quot;days&quot;\ \h"/>
<numFmt numFmtId="165" formatCode="[h]:mm"/>
<numFmt numFmtId="166" formatCode="[$-407]MMMM"/>
</numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs>
<xf/><xf numFmtId="14"/><xf numFmtId="15"/><xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="166"/>
</cellXfs></styleSheet>
END
    {
        echo '<worksheet>'
        printf '<c s="%s"><v>%s</v></c>' 0 19.989999999999998 0 1234567890123456 1 366 2 43 3 44 4 45 5 31 1 -7 1 1e300 9 46
        echo '<c s="1" t="str"><v>47</v></c></worksheet>'
    } >xl/worksheets/sheet1.xml
    zip -qr book.xlsx xl ./*.xml
    run -0 parse book.xlsx
    assert_json .fields.body '19.99 1234567890123456 1905-01-01 43 44 45 1904-02-01 -7 1e300 46 47'
}

@test "a hit in a PDF has its title and links to its page" {
    take report.pdf hebrew.pdf
    index docs
    run -0 ds-query walrus
    assert_json '[.title, .link]' "[\"Storage & backup\",\"file://$PWD/docs/report.pdf#page=2\"]"
    assert_hits '"שלום עולם"' docs/hebrew.pdf
}

@test "a word that a PDF's line breaks is found whole and by its halves" {
    take report.pdf
    index docs
    for query in '"read only"' '"is read-only during"' maintenance '"during maintenance"'; do
        assert_hits "$query" docs/report.pdf
    done
    run -0 ds-query maintenance
    assert_json '.marks[0] as [$a, $b] | .snippet[$a:$b]' maintenance
}

@test "an encrypted file is found by name, and ds-why says so on later runs too" {
    take guide.docx budget.docx budget.odt locked.pdf stock.xlsx
    (cd docs && mkdir x && cd x && python3 -m zipfile -e ../guide.docx . && zip -qr -P secret ../zipped.docx . && rm -r ../x)
    for _ in 1 2; do
        ds-run docs
        assert_hits 'kestrels OR toner' docs/guide.docx docs/stock.xlsx
        assert_hits budget docs/budget.docx docs/budget.odt
        for name in budget.docx budget.odt locked.pdf zipped.docx; do
            assert_why "docs/$name" 'it is encrypted'
        done
    done
}

@test "empty, cut and wrongly named files each give a reason and cost nothing else" {
    take guide.epub
    for kind in pdf docx odt; do
        : >"docs/empty.$kind"
        head -c 3000 "$DOCUMENTS/report.$kind" >"docs/cut.$kind"
        cp "$DOCUMENTS/scan.png" "docs/picture.$kind"
    done
    cp "$DOCUMENTS/report.pdf" docs/picture.txt
    seq 100000 | gzip | head -c 5000 >docs/cut.txt.gz || true
    ds-run docs
    assert_hits kestrels docs/guide.epub
    for kind in pdf docx odt; do
        assert_why "docs/empty.$kind" 'it is empty'
        assert_why "docs/cut.$kind" 'cut short'
        assert_why "docs/picture.$kind" 'looks like image/png'
    done
    assert_why docs/picture.txt 'looks like application/pdf'
    assert_why docs/cut.txt.gz 'cut short'
    assert_count url.file:picture 4
}

@test "a file beyond MaxDocSize says so" {
    run -0 ds-parse < <(ds-list "$DOCUMENTS/report.odt" | ds-fetch -o 'MaxDocSize 2K')
    assert_json .reason.code size
}

@test "what unpacks to gigabytes is refused, whether it admits its size or not" {
    take guide.docx
    python3 "$ROOT/tests/support/bombs.py" docs
    ds-run docs
    assert_hits kestrels docs/guide.docx
    for name in honest.docx bomb.txt.gz strings.xlsx; do
        assert_why "docs/$name" 'it unpacks to more than'
    done
    assert_why docs/lying.docx 'only its name is indexed'
}

@test "XML reads no external entity, and neither expands nor nests without end" {
    put secret.txt swordfish
    put docs/outer.xml "<!DOCTYPE a [<!ENTITY s SYSTEM 'file://$PWD/secret.txt'>]><a>before &s; after</a>"
    entities='<!ENTITY e0 "haha">'
    for level in {1..12}; do
        entities+="<!ENTITY e$level \"$(printf "&e$((level - 1));%.0s" {1..10})\">"
    done
    put docs/laughs.xml "<!DOCTYPE a [$entities]><a>&e12;</a>"
    put docs/deep.xml "$(printf '<a>%.0s' {1..300})"
    ds-run docs
    assert_hits '"before after"' docs/outer.xml
    assert_hits swordfish
    assert_why docs/laughs.xml 'amplification'
    assert_why docs/deep.xml 'nests more than 256 deep'
}

@test "XML, JSON, CSV and Markdown are text" {
    put a.xml '<book id="b7"><title>Ferns</title><p>one</p><p>t&#119;o</p></book>'
    put b.json '{"title": "Mosses", "tags": ["caf\u00e9\nbar", 12, null]}'
    put c.csv $'name,city\n"Smith, J",Bern'
    put d.md $'---\ntitle: "Lichens"\n---\n# First #\n```\n# comment\n```\nSecond\n------\ntext'
    put e.json '{"broken": '
    run -0 parse a.xml
    assert_json .fields '{"title":"Ferns","body":"Ferns one two","attributes":"b7"}'
    run -0 parse b.json
    assert_json .fields '{"title":"Mosses","body":"title: Mosses tags: café bar 12"}'
    run -0 parse d.md
    assert_json '.fields | [.title, .headings]' '["Lichens",["First","Second"]]'
    index c.csv e.json
    assert_hits 'bern OR broken' c.csv e.json
}

@test "gzip is read as what it holds" {
    take report.pdf
    put docs/page.html '<title>Packed</title>'
    put docs/changelog 'plain walrus'
    gzip docs/*
    index docs
    assert_hits title:packed docs/page.html.gz
    assert_hits walrus docs/changelog.gz docs/report.pdf.gz
    assert_hits 'walrus type:pdf' docs/report.pdf.gz
}

@test "where a server names no useful type, the name or the first bytes decide" {
    mkdir site
    cp "$DOCUMENTS/report.docx" site/
    cp "$DOCUMENTS/report.pdf" site/download
    start_nginx
    index "$URL/report.docx" "$URL/download"
    assert_hits walrus download report.docx
}

@test "files that all turn to rubbish at once are held back" {
    mkdir docs
    for number in {1..12}; do
        put "docs/$number.xml" "<a>entry$number</a>"
    done
    ds-run docs
    truncate -s 0 docs/*
    run -75 ds-run
    assert_hits entry7 docs/7.xml
}

@test "XML and JSON that are not quite clean are read all the same" {
    put docs/farm.xml '<feed><kind>barley</kind></feed>'
    put docs/book.xml '<book>caf&eacute;</book>'
    put docs/broken.xml '<a>AT&T lines</a>'
    put docs/log.jsonl $'{"t": "Gr\\u00fc\\u00dfe\\nsecond"}\n{"id": 12345678901234567890123}'
    index docs
    assert_hits 'barley OR café OR lines OR "grüße second"' docs/book.xml docs/broken.xml docs/farm.xml docs/log.jsonl
}

@test "each layer of gzip counts toward the 16 levels" {
    echo word >layers
    for count in {1..30}; do
        gzip <layers >"$count.txt.gz"
        cp "$count.txt.gz" layers
    done
    cat 1.txt.gz 1.txt.gz >members.txt.gz
    for case in 15:'word\n' members:'word\nword\n' {16,30}:'more than 16 deep'; do
        output=$(ds-list "${case%:*}.txt.gz" | ds-fetch | ds-parse | jq '.fields.body // .reason.message')
        assert_output --partial "${case#*:}"
    done
}
