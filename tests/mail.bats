#!/usr/bin/env bats
# Single messages, Maildirs and mboxes. unit/mail_test.cpp has the details of headers.

load support/common
load support/servers

# message ID TEXT
message() {
    printf '%s\n' 'From: ann@example.org' "Subject: about $1" "Message-ID: <$1@example.org>" '' "$2"
}

# mbox ID...
mbox() {
    local id
    for id in "$@"; do
        echo 'From ann@example.org Thu Jan 31 08:00:00 2030'
        message "$id" $'note\n\nFrom here on: '"text$id"$'\n'
    done
}

with_attachments() {
    python3 - "$@" <<'END'
import sys
from email.message import EmailMessage
from pathlib import Path
mail = EmailMessage()
mail["From"], mail["To"], mail["Cc"] = "Jürgen <j@example.org>", "team@example.org", "boss@example.org"
mail["Subject"], mail["Date"] = "Größe der Bänder", "Thu, 31 Jan 2030 09:00:00 +0100"
mail.set_content("See the HTML part")
mail.add_alternative("<p>Склад <b>full</b>", subtype="html", charset="koi8-r", cte="quoted-printable")
for path in map(Path, sys.argv[1:]):
    mail.add_attachment(path.read_bytes(), "application", "octet-stream", filename="Anhänge " + path.name)
inner = EmailMessage()
inner["Subject"] = "forwarded puffin"
inner.set_content("inner gannet")
mail.add_attachment(inner)
sys.stdout.buffer.write(bytes(mail))
END
}

@test "a message gives its headers, date and text, and its attachments by their own types" {
    with_attachments "$DOCUMENTS"/{report.pdf,stock.xlsx,budget.docx,scan.png} >a.eml
    index a.eml
    for query in from:jürgen to:boss subject:größe '"склад full"' attachment:walrus toner '"anhänge scan"' \
        'puffin gannet' date:2030-01-31; do
        assert_hits "$query" a.eml
    done
    run -0 ds-query walrus
    assert_json '[.title, .modified]' '["Größe der Bänder","2030-01-31T08:00:00Z"]'
    assert_why a.eml 'its attachment Anhänge budget.docx: it is encrypted'
}

@test "an attachment waits for its converter, in an mbox too" {
    mkdir docs
    with_attachments "$DOCUMENTS/report.pdf" >docs/a.eml
    (echo 'From j Thu Jan 31 08:00:00 2030' && sed s/gannet/'gannet too'/ docs/a.eml) >docs/box
    env PATH="$(dirname "$(command -v ds-run)")" ds-run docs
    assert_count 'gannet -walrus' 2
    ds-run
    assert_count 'gannet walrus' 2
}

@test "a Maildir gives its messages and those of its folders, and marking them read loses nothing" {
    mkdir -p mail/{,.Sent/}{cur,new,tmp}
    for number in {10..29}; do
        message "m$number" note >"mail/new/17000000$number.M1P2.host.md"
    done
    message sent note >'mail/.Sent/cur/1700000099.M1P2.host:2,S'
    message half note >mail/tmp/1700000098.M1P2.host
    put mail/dovecot-uidlist note
    ds-run mail
    assert_count 'note from:ann' 21
    assert_count note 21
    for file in mail/new/*; do mv "$file" "mail/cur/${file##*/}:2,S"; done
    ds-run
    assert_count note 21
    assert_hits m10 'mail/cur/1700000010.M1P2.host.md:2,S'
}

@test "each message of an mbox is a document, and follows the file" {
    mkdir docs
    mbox a b c >docs/Inbox
    ds-run docs
    assert_hits textb 'docs/Inbox#message=b@example.org'
    assert_why "file://$PWD/docs/Inbox#message=b@example.org" indexed
    run -0 ds-run --json
    assert_json '[.documents, .removed]' '[3,0]'

    mbox b c d >docs/Inbox
    run -0 ds-run --json
    assert_json '[.added, .changed, .removed]' '[1,0,1]'
    assert_hits 'texta OR textd' 'docs/Inbox#message=d@example.org'

    put docs/other.txt stays
    rm docs/Inbox
    ds-run
    assert_count note 0
}

@test "an mbox on a server keeps its messages through a 304 and an outage, under filters" {
    mkdir site
    mbox a b | gzip >site/list.mbox.gz
    page site/index.html home list.mbox.gz
    start_nginx
    printf '%s\n' 'Retries 0' 'Allow */ *.gz' 'Disallow *' 'NoIndexIf body *texta*' "Server $URL/" >ds.conf
    for _ in 1 2; do
        ds-run -c ds.conf
        assert_hits note 'list.mbox.gz#message=b@example.org'
    done
    assert_requests 'mbox.gz 304' 1
    stop_nginx
    run -75 ds-run -c ds.conf
    assert_count note 1
}

@test "a message that a stage drops from an mbox is lost, not deleted" {
    mkdir docs
    mbox a b >docs/box.mbox
    ds-run docs
    run -75 ds-run --pipe "ds-fetch | ds-parse | grep -v '#message=a'"
    assert_count note 2
}

@test "one message of an mbox can be fetched again by its URL" {
    mbox a b | sed 's/$/\r/' >box.mbox
    run -0 ds-parse < <(ds-list "file://$PWD/box.mbox#message=b@example.org" | ds-fetch)
    assert_json .fields.title 'about b'
}

@test "what is no message says so" {
    put a.eml 'just some words'
    put b.mbox 'just some words'
    index a.eml b.mbox
    assert_why a.eml 'it has no headers'
    assert_why b.mbox 'does not start with "From "'
}

@test "a local mbox may be larger than MaxDocSize" {
    mkdir docs
    mapfile -t ids < <(seq 1500)
    (mbox first && seq 300000 && mbox "${ids[@]}") >docs/Inbox
    ds-run -o 'MaxDocSize 64K' docs
    assert_count note 1501
    assert_hits text1500 'docs/Inbox#message=1500@example.org'
    mbox "${ids[@]:1}" >docs/Inbox
    ds-run -o 'MaxDocSize 64K'
    assert_count note 1499
}

@test "an mbox that is damaged or cut keeps its messages" {
    mkdir site
    mbox a b c | gzip >site/a.mbox.gz
    mbox d e f >site/b.mbox
    page site/index.html home a.mbox.gz b.mbox
    start_nginx
    ds-run "$URL/"
    truncate -s -10 site/a.mbox.gz
    run -75 ds-run -o 'MaxDocSize 300'
    assert_output --partial "cannot read all of $URL/b.mbox"
    assert_count note 6
}

@test "a plain part stands in for HTML without text, and a mislabelled attachment goes by its name" {
    printf '%s\n' 'From: a@b' 'Content-Type: multipart/mixed; boundary=o' '' --o 'Content-Type: multipart/alternative; boundary=i' '' \
        --i 'Content-Type: text/plain; format=flowed; delsp=yes' '' 'super ' 'nova' --i 'Content-Type: text/html' '' '<img src=x>' --i-- \
        --o 'Content-Type: application/vnd.ms-excel; name=a.csv' '' 'toner,4' --o-- >a.eml
    index a.eml
    assert_hits 'supernova toner' a.eml
}

# forwarded COUNT
forwarded() {
    local level
    for ((level = 0; level < $1; level++)); do
        printf '%s\n' 'Subject: forward' 'Content-Type: message/rfc822' ''
    done
    message inner kernel
}

@test "forwarded messages count toward the 16 levels, together with the packing around them" {
    forwarded 14 >within.eml
    forwarded 15 >beyond.eml
    forwarded 500 >far.eml
    gzip -k within.eml
    { echo 'From ann@example.org Thu Jan 31 08:00:00 2030' && forwarded 14; } >box.mbox
    gzip -k box.mbox
    for file in within.eml box.mbox beyond.eml far.eml within.eml.gz box.mbox.gz; do
        ds-list "$file" | ds-fetch | ds-parse |
            jq -c 'select(.fields.title) | [(.fields.body | test("kernel")), (.warnings[]? | test("more than 16 deep"))]'
    done >results
    assert_equal "$(xargs <results)" '[true] [true] [false,true] [false,true] [false,true] [false,true]'
}

@test "a signature that encloses its text gives the text, and encryption is still reported" {
    openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout key -out certificate 2>/dev/null
    mkdir docs
    echo 'signed words' | openssl smime -sign -nodetach -subject One -signer certificate -inkey key >docs/bare.eml
    echo 'signed words too' | openssl smime -sign -nodetach -text -subject Two -signer certificate -inkey key >docs/typed.eml
    echo 'signed words in secret' | openssl smime -encrypt -subject Three certificate >docs/secret.eml
    index docs
    assert_hits '"signed words" -plain' docs/bare.eml docs/typed.eml
    assert_why docs/secret.eml encrypted
}

@test "a message is read in any charset that it names, and so are its raw headers" {
    for case in latin1:Grüße cp932:図書館 cp936:图书馆 ibm850:Grüße utf-7:Grüße iso-2022-kr:도서관; do
        word=${case#*:} charset=${case%:*}
        {
            printf 'Content-Type: text/plain; charset=%s\nSubject: =?%s?B?%s?=\n\n' "$charset" "$charset" "$(iconv -t "$charset" <<<"$word" | base64)"
            iconv -t "$charset" <<<"$word"
        } >a.eml
        assert_equal "$(ds-list a.eml | ds-fetch | ds-parse | jq -r '.fields | .title + .body')" "$word$word"
    done
    printf 'Subject: Gr\xfc\xdfe\nContent-Type: text/plain; charset=iso-8859-1\n\ntext\n' >raw.eml
    printf 'Subject: Other\nContent-Type: text/plain; charset=us-ascii\n\nGrüße\n' >ascii.eml
    index raw.eml ascii.eml
    assert_hits grüße ascii.eml raw.eml
}
