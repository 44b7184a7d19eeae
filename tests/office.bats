#!/usr/bin/env bats
# The formats that Office used before 2007, Outlook messages, RTF and OCR.

load support/common
load support/servers

parse() {
    ds-list "$@" | ds-fetch | ds-parse
}

# property FOLDER TAG TEXT: a text in UTF-16, as an Outlook message holds it.
property() {
    mkdir -p "$1"
    printf '%s' "$3" | iconv -t UTF-16LE >"$1/__substg1.0_${2}001F"
    [[ -e $1/__properties_version1.0 ]] || head -c 32 /dev/zero >"$1/__properties_version1.0"
}

pack_message() {
    (cd "$1" && gsf createole "../$1.msg" ./* &>/dev/null)
}

@test "doc, xls, ppt and rtf give every word of thirteen languages" {
    local kind line
    for kind in doc xls ppt rtf; do
        run parse "$DOCUMENTS/languages.$kind"
        assert_json '[.reason, .warnings]' '[null,null]'
        run jq -r .fields.body <<<"$output"
        while read -r line; do
            assert_output --partial "$line"
        done <"$DOCUMENTS/languages.txt"
    done
}

@test "the old formats are found through ds-run, with their titles and kinds" {
    mkdir share
    cp "$DOCUMENTS"/languages.{doc,xls,ppt,rtf} share
    ds-run -o 'DetectClones no' share
    assert_hits 'Geschäftsführung 出張' share/languages.{doc,xls,ppt,rtf}
    assert_hits 'title:Reisekosten type:word' share/languages.{doc,rtf}
    assert_hits 'расходы type:slides' share/languages.ppt
}

@test "an xls file shows dates, shares, results of formulas and strings that span records" {
    run parse "$DOCUMENTS/sums.xls"
    assert_json '.fields.body[:36]' 'Audit 2026-03-01 12.50% 42 TRUE Über'
    assert_json '[.fields.body | scan("Überlänge [0-9]+ 表")] | length' 900
}

# LibreOffice writes neither this format nor the text that a formula gives.
@test "a workbook of Excel 5 is read in its code page, with the text of its formulas" {
    mkdir book
    python3 -c 'import struct, sys
def record(kind, data): return struct.pack("<HH", kind, len(data)) + data
def text(bytes): return struct.pack("<H", len(bytes)) + bytes
def book(start): return (record(0x809, b"\0\5\5\0") + record(0x42, struct.pack("<H", 1251)) +
                         record(0x85, struct.pack("<IH", start, 0) + b"\1A") + record(0xA, b""))
sys.stdout.buffer.write(book(len(book(0))) + record(0x809, b"\0\5\x10\0") + record(0x204, bytes(6) + text(b"\xcc\xe8\xf0")) +
    record(6, struct.pack("<HHHQ", 0, 1, 0, 0xFFFF << 48)) + record(0x207, text(b"pineapple")) + record(0xA, b""))' >book/Book
    gsf createole old.xls book/Book &>/dev/null
    run parse old.xls
    assert_json .fields.body 'Мир pineapple'
}

@test "a ppt file gives its titles as headings, and its notes after their slide" {
    run parse "$DOCUMENTS/slides.ppt"
    assert_json '[.fields.body, .fields.headings]' \
        '["Roadmap First the lighthouse Mention the pelican Costs Then the harbour",["Roadmap","Costs"]]'
}

@test "RTF in the code pages of Windows is read" {
    printf '%s' "{\rtf1\ansi\ansicpg1251{\fonttbl{\f0\fcharset204 A;}{\f1\fcharset128 B;}}\f0 \'cc\'e8\'f0\par" \
        "{\f1 \'93\'fa\'96\'7b} a<b>c\par}" >old.rtf
    run parse old.rtf
    assert_json .fields.body 'Мир 日本 a<b>c'
}

@test "a file is read as what it is, whatever Office's name for it says" {
    cp "$DOCUMENTS/languages.rtf" rtf.doc
    cp "$DOCUMENTS/report.docx" new.doc
    cp "$DOCUMENTS/languages.doc" old.docx
    cp "$DOCUMENTS/languages.doc" old.rtf
    cp "$DOCUMENTS/sums.xls" nameless
    echo 'plain words' >text.xls
    run parse rtf.doc new.doc old.docx old.rtf nameless text.xls
    assert_json 'select(.fields.body == null or .reason != null) | .url' ''
    assert_json 'select(.url | endswith("nameless")) | .type' application/vnd.ms-excel
}

@test "an encrypted or damaged file is found by name, and costs no other document" {
    mkdir share
    cp "$DOCUMENTS"/{budget.doc,languages.ppt} share
    head -c 3000 "$DOCUMENTS/sums.xls" >share/cut.xls
    run ds-run share
    assert_success
    assert_why share/budget.doc 'it is encrypted'
    assert_why share/cut.xls 'cut short or damaged'
    assert_hits 'cut' share/cut.xls
    assert_hits 'journey' share/languages.ppt
}

@test "a converter that crashes or is missing costs one document until it works" {
    mkdir share bin
    cp "$DOCUMENTS"/languages.{doc,xls} share
    printf '#!/bin/sh\nkill -SEGV $$\n' >bin/catdoc
    chmod +x bin/catdoc
    PATH=$PWD/bin:$PATH run ds-run share
    assert_output --partial SIGSEGV
    assert_hits journey share/languages.xls
    ds-run -o 'DetectClones no' share
    assert_hits journey share/languages.{doc,xls}
}

@test "real Outlook messages give their text, people and attachments" {
    local data=${DS_TEST_DATA:-$ROOT/../shared/data}/outlook
    [[ -d $data ]] || skip "the Outlook samples are not here"
    mkdir share
    cp "$data"/*.msg share
    ds-run share
    assert_hits '"Lots of whitespace" title:attachment' share/attachment.msg
    assert_hits '"this is a fake attachment"' share/attachment.msg
    assert_hits '"Please ignore" sales@mailbox.example type:message' share/recipients.msg

    # Without its other bodies, the message has only compressed RTF.
    property packed 0037 Packed
    gsf cat share/attachment.msg __substg1.0_10090102 >packed/__substg1.0_10090102
    pack_message packed
    run parse packed.msg
    assert_json '.fields.body | test("Lots of whitespace")' true
}

@test "an Outlook message may hold other messages and documents, and its subject stays text" {
    local first='mail/__attach_version1.0_#00000000' second='mail/__attach_version1.0_#00000001'
    property mail 0037 $'Grüße\nTo: intruder'
    property mail 1000 'See below'
    property "$first" 3707 'Übersicht "neu".doc'
    cp "$DOCUMENTS/languages.doc" "$first/__substg1.0_37010102"
    property "$second" 3001 Earlier
    property "$second/__substg1.0_3701000D" 0037 'Earlier letter'
    printf 'caf\351 walrus' >"$second/__substg1.0_3701000D/__substg1.0_1000001E"
    pack_message mail
    run parse mail.msg
    assert_json '[.fields.title, .fields["msg.to"], .fields["msg.attachment"][0]]' \
        '["Grüße To: intruder",null,"Übersicht \"neu\".doc"]'
    assert_json '.fields | tostring | [test("café walrus"), test("Geschäftsführung")]' '[true,true]'
}

@test "the summary counts the scans, and one line reads them and pictures" {
    mkdir share
    cp "$DOCUMENTS"/{scan.pdf,scan.png,report.pdf} share
    run --separate-stderr ds-run --json share
    assert_json .need_ocr 1
    assert_json '.warnings[0] | test("1 PDF is found only by name.*OCR yes")' true

    run --separate-stderr ds-run --json -o 'OCR yes' -o 'DetectClones no' share
    assert_json '[.need_ocr, .warnings]' '[0,[]]'
    assert_hits walrus share/{scan.pdf,scan.png,report.pdf}
}

@test "OCR reads the scanned pages of a PDF that has text too" {
    python3 "$ROOT/tests/support/write_pdf.py" typed.pdf
    pdfunite typed.pdf "$DOCUMENTS/scan.pdf" mixed.pdf
    run eval 'ds-list mixed.pdf | ds-fetch | ds-parse -o OCR'
    assert_json '.fields.body | test("^.{40,} walrus")' true
}

@test "a text that is named like a picture never reaches Tesseract as a list of files" {
    echo "$DOCUMENTS/scan.png" >list.png
    run eval 'ds-list list.png | ds-fetch | ds-parse -o OCR'
    assert_json '[.reason.code, .fields.body]' '["malformed",null]'
}

@test "RTF gives its Unicode characters however many stand-ins follow each" {
    put share/two.rtf "{\\rtf1\\ansi{\\fonttbl{\\f0 Arial;}}\\f0{\\uc2 \\u1084\\'84\\'50\\u1080\\'84\\'82\\u1088\\'84\\'82} \\u228?rger}"
    put share/none.rtf '{\rtf1\ansi\uc0 \u1084 \u1080 \u1088  tail}'
    run eval 'ds-list share | ds-fetch | ds-parse | jq -r .fields.body | sort'
    assert_output $'мир tail\nмир ärger'
}
