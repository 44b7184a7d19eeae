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
    assert_json .fields.body 'Audit 2026-03-01 46082 Launch 2026-03-01 14:30:00 09:15:20 AM'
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
    assert_json .fields.body '19.99 1234567890123456 1905-01-01 043 44 days h 1080:00 February -7 1e300 46 47'
    assert_json .fields.values '43 44 45 1904-02-01'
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

@test "a title in front matter loses its quotes, and nothing else" {
    assert_title() {
        put a.md $'---\ntitle: '"$1"$'\n---\ntext'
        run -0 parse a.md
        assert_equal "$(jq -r .fields.title <<<"$output")" "$2"
    }
    assert_title "'Café'" 'Café'
    assert_title '"Plan" # a draft' 'Plan'
    assert_title '"Plan" café' '"Plan" café'
    assert_title '"Café' '"Café'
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

@test "a word before a footnote, a sticky note and a title in XMP are found in a PDF" {
    python3 "$ROOT/tests/support/write_pdf.py" a.pdf
    index a.pdf
    assert_hits '"warranty lasts"' a.pdf
    run -0 ds-query lawyer
    assert_json '[.title, .snippet, .link]' "[\"Terms of sale\",\"Ask the lawyer\",\"file://$PWD/a.pdf#page=1\"]"
}

# relate FILE TYPE=TARGET...: the id of each relation is its type.
relate() {
    local relation xml=''
    for relation in "${@:2}"; do
        xml+="<Relationship Id=\"${relation%=*}\" Type=\"http://schemas/${relation%%[0-9=]*}\" Target=\"${relation#*=}\"/>"
    done
    put "$1" "<Relationships>$xml</Relationships>"
}

# pack FILE: zips the folder "package", and removes it.
pack() {
    touch 'package/[Content_Types].xml'
    (cd package && zip -qr "../$1" .)
    rm -r package
}

@test "the parts of an Office file are found by their relationships, whatever their names" {
    relate package/_rels/.rels officeDocument=/word/main.xml
    relate package/word/_rels/main.xml.rels aFChunk=inner.html chart=charts/c.xml
    put package/word/main.xml '<document><p><t>before</t></p><altChunk r:id="aFChunk"/><p><t>after</t></p></document>'
    put package/word/inner.html '<nav>embedded</nav><p>page'
    put package/word/charts/c.xml '<chart><p><t>Sales</t></p><strCache><pt><v>north</v></pt></strCache><numCache><pt><v>7</v></pt></numCache></chart>'
    pack a.docx
    assert_equal "$(parse a.docx | jq -r .fields.body)" 'before embedded page after Sales north'

    relate package/_rels/.rels officeDocument=xl/workbook.xml
    relate package/xl/_rels/workbook.xml.rels worksheet1=a.xml worksheet2=b.xml sharedStrings=sharedStrings.xml
    relate package/xl/_rels/a.xml.rels comments=/xl/comments/comment1.xml
    put package/xl/workbook.xml '<workbook><sheet name="May" r:id="worksheet2"/><sheet name="June" r:id="worksheet1"/></workbook>'
    put package/xl/SharedStrings.xml '<sst><si><t>shared</t></si></sst>'
    put package/xl/a.xml '<worksheet><row><c t="s"><v>0</v></c></row></worksheet>'
    put package/xl/b.xml '<worksheet><row><c t="b"><v>1</v></c></row>
        <headerFooter><oddHeader>&amp;C&amp;"Arial"&amp;12R&amp;&amp;D &amp;P&amp;Über</oddHeader></headerFooter></worksheet>'
    put package/xl/comments/comment1.xml '<comments><comment><text><t>remark</t></text></comment></comments>'
    pack a.xlsx
    assert_equal "$(parse a.xlsx | jq -c '.fields | [.body, .margin]')" '["May TRUE June shared remark","R&D Über"]'

    relate package/_rels/.rels officeDocument=ppt/presentation.xml core-properties=core.xml
    relate package/ppt/_rels/presentation.xml.rels slide=s.xml
    relate package/ppt/_rels/s.xml.rels comments=c.xml slideLayout=layout.xml
    put package/core.xml '<core><title>PowerPoint Presentation</title></core>'
    put package/ppt/presentation.xml '<presentation><sldId id="256" r:id="slide"/></presentation>'
    put package/ppt/s.xml '<sld><sp><nvSpPr><nvPr><ph type="title"/></nvPr></nvSpPr><p><t>Roadmap</t></p></sp></sld>'
    put package/ppt/c.xml '<cmLst><cm><text>objection</text></cm></cmLst>'
    put package/ppt/layout.xml '<sldLayout><p><t>Click to edit</t></p></sldLayout>'
    pack a.pptx
    assert_equal "$(parse a.pptx | jq -c '.fields | [.title, .body]')" '["Roadmap","Roadmap objection"]'
}

@test "a workbook without text is called empty, and shows its name in place of a made-up title" {
    relate package/_rels/.rels officeDocument=workbook.xml core-properties=core.xml
    relate package/_rels/workbook.xml.rels worksheet=a.xml
    put package/core.xml '<core><title>untitled</title><creator>Finance</creator></core>'
    put package/workbook.xml '<workbook><sheet name="Sheet1" r:id="worksheet"/></workbook>'
    put package/a.xml '<worksheet/>'
    pack blank.xlsx
    index blank.xlsx
    assert_why blank.xlsx 'it is empty'
    assert_equal "$(ds-query blank | jq -r .title)" blank.xlsx
}

@test "HTML that is saved as .xls or .doc, and an .mht file, give their text" {
    put docs/a.xls '<table><tr><td>toner</td><td>4711</td></tr></table>'
    printf '%s\r\n' 'MIME-Version: 1.0' 'Content-Type: multipart/related; boundary=b' '' --b 'Content-Type: text/html; charset=utf-8' \
        'Content-Transfer-Encoding: quoted-printable' '' '<title>Saved</title><p>ton=' 'er 4711' --b 'Content-Type: text/css' '' \
        'p { colour: red }' --b-- | tee docs/b.doc >docs/b.mht
    index docs
    assert_hits '"toner 4711"' docs/a.xls docs/b.doc docs/b.mht
    assert_hits 'boundary OR colour OR td'
    assert_hits title:saved docs/b.doc docs/b.mht
}

@test "any charset that ICU knows can be set, UTF-32 is known by its mark, and a line may end in CR" {
    mkdir docs
    echo Größe | iconv -t cp850 >docs/dos.txt
    echo Größe auch | iconv -t utf-32 >docs/wide.txt
    printf -- '---\rtitle: Mac\r---\r# Head\r\rtext\r' >docs/mac.md
    printf 'Subject: Classic\rFrom: a@example.org\r\rletter\r' >docs/mac.eml
    DS_OPTIONS='RemoteCharset cp850' index docs
    assert_hits größe docs/dos.txt docs/wide.txt
    assert_hits 'title:mac headings:head -headings:text' docs/mac.md
    assert_hits 'title:classic body:letter' docs/mac.eml
}

@test "the line that a charset warning gives cures that file, and harms no neighbour" {
    put 'docs/clean.csv' 'Größe,1'
    echo 'Größe,2' | iconv -t cp1252 >'docs/old list.csv'
    echo 'Größe drei' | iconv -t utf-16le >docs/wide.txt
    run -0 --separate-stderr ds-run --json docs
    assert_json '.warnings | map(test("not valid utf-8|NUL bytes, as UTF-16")) ' '[true,true]'
    jq -r '.warnings[]' <<<"$output" | cut -d "'" -f 2 >ds.conf
    run -0 ds-run --json -c ds.conf docs
    assert_json .warnings '[]'
    assert_count größe 3
}
