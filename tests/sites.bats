#!/usr/bin/env bats
# The list of FTP sites, the search for names, and both by mail and on the web.

load support/common
load support/servers

small_site() {
    put site/README top
    put 'site/pub/GNU tools/emacs-29.tar.gz' editor
    put site/pub/Größe.txt size
    put site/.hidden x
    mkdir -p site/empty
    ln -s README site/link
}

names() {
    ds-sites find --type regex -n 0 --format url . | sed "s|^$URL/||" | sort
}

add_samples() {
    printf '%s\n' 'total 3' '-rw-r--r-- 1 ftp ftp 500 Jan  5  2020 README' 'drwxr-xr-x 2 ftp ftp 512 Feb  1  2021 gnu' '' ./gnu: \
        '-rw-r--r-- 1 ftp 9000 2022-03-04 08:05 readme.old' 'crw-rw-rw- 1 ftp 1, 3 Jan  1  2019 null' 'ls: ./secret: Permission denied' >unix
    printf '%s\r\n' '01-31-18  08:00AM       <DIR>          My Docs' '' '.\My Docs:' '01-31-23  01:00PM      70 Read Me.txt' >dos
    ds-sites add ftp.b.invalid --listing unix
    ds-sites add a.test.invalid --listing dos
}

# finds NAMES ARGUMENT...
finds() {
    assert_equal "$(ds-sites find "${@:2}" | jq -r .name | paste -sd,)" "$1"
}

# letter SUBJECT LINE...
letter() {
    printf '%s\n' 'From: Ann <ann@example.org>' "Subject: $1" '' "${@:2}"
}

@test "a real listing of 1994 gives its files, directories and links, packed or not" {
    listing=${DS_TEST_DATA:-}/ls-lR/slackware-1.2.0.ls-lR
    [[ -f $listing ]] || skip "DS_TEST_DATA has no ls-lR folder"
    sed 's/$/\r/' "$listing" | gzip >packed
    ds-sites add a.invalid --listing "$listing"
    ds-sites add b.invalid --listing packed
    run -0 ds-sites list
    assert_json '[.files, .directories, .links]' $'[510,74,2]\n[510,74,2]'
}

@test "vsftpd, with and without recursion, and pyftpdlib give the same names" {
    small_site
    expected=$(printf '%s\n' README empty/ link pub/ pub/GNU%20tools/ pub/GNU%20tools/emacs-29.tar.gz pub/Gr%C3%B6%C3%9Fe.txt | sort)
    for server in 'LIST -lR:start_vsftpd ls_recurse_enable=YES' walk:start_vsftpd walk:start_pyftpdlib; do
        ${server#*:}
        ds-sites add "127.0.0.1:$PORT"
        assert_equal "$(names)" "$expected"
        assert_equal "$(ds-sites list | jq -r .method)" "${server%:*}"
        assert_equal "$(ds-sites find größe | ds-fetch | jq -r .body)" size
        ds-sites del "127.0.0.1:$PORT"
    done
    assert_equal "$(sqlite3 .ds/default/ledger.db 'SELECT count(*) FROM name_details')" 0
}

@test "a ready-made listing is used, plain, by gzip or by compress" {
    mkdir site
    start_vsftpd
    for packer in :cat .Z:compress .gz:gzip; do
        echo "-rw-r--r-- 1 0 0 5 Jan  5  2020 by-${packer#*:}" | "${packer#*:}" >"site/ls-lR${packer%:*}" || true
        ds-sites add "$URL"
        assert_equal "$(names)" "by-${packer#*:}"
        ds-sites del "$URL"
    done
}

@test "the marks of ls -F are no part of a name, and decomposed accents are found" {
    small_site
    chmod +x site/README
    put $'site/cafe\xcc\x81  menu' x
    (cd site && ls -lRF) >marked
    ds-sites add a.invalid --listing marked
    finds README --type exact README
    finds pub --type exact pub
    finds $'cafe\xcc\x81  menu' 'café  menu'
    run -0 ds-sites mail < <(letter '' 'find café  menu')
    assert_output --partial $'cafe\xcc\x81  menu'
    (cd site && ls -lRQ) >quoted
    run -2 ds-sites add b.invalid --listing quoted
}

@test "a duplicate by name or address is refused, with the site that it matches" {
    small_site
    start_vsftpd
    ds-sites add "127.0.0.1:$PORT"
    run -2 ds-sites add "127.0.0.1:$PORT" --force
    assert_output --partial 'already in the site list'
    run -2 ds-sites add "LocalHost:$PORT"
    assert_output --partial "as 127.0.0.1:$PORT, which has the same address"
    ds-sites add "localhost:$PORT" --force
    assert_equal "$(ds-sites list | wc -l)" 2
}

@test "an unusable listing is refused with its line and cause, and nothing is added" {
    for case in $'total 1\n<html>|2: the listing is unusable: this is HTML' '-rw-r--r-- 1 a b 5 Foo 5 2020 x|1: the listing is unusable: this entry lacks' \
        'total 0|it has no entries' '../up:|leads out of the site'; do
        put listing "${case%|*}"
        run -2 ds-sites add a.invalid --listing listing
        assert_output --partial "${case#*|}"
    done
    seq -f '-rw-r--r-- 1 a 5 Jan 5 2020 f%g' 50000 | gzip >whole
    head -c 50000 whole >listing
    run -2 ds-sites add a.invalid --listing listing
    assert_output --partial 'cut short'
    run -75 ds-sites add "127.0.0.1:$(free_port)" -o 'Retries 0'
    assert_equal "$(ds-sites list)" ''
}

@test "an update that fails or has shrunk sharply keeps the old listing" {
    small_site
    start_pyftpdlib
    ds-sites add "$URL"
    put site/new.txt new
    ds-sites update
    finds new.txt new
    rm -r site/pub site/new.txt
    run -75 ds-sites update
    assert_output --partial 'has shrunk from 8 to 3'
    finds new.txt new
    ds-sites update --force
    run -1 ds-sites find new
    stop "$pid"
    run -75 ds-sites update -o 'Retries 0'
    finds README readme
}

@test "each type of search matches names, not paths" {
    add_samples
    finds README,readme.old ReadMe
    finds readme.old --type subcase read
    finds README --type exact README
    finds 'Read Me.txt,readme.old' --type regex '^[Rr]ead.*\.'
    finds README --type exact_sub README
    finds README,readme.old --type exact_sub readme
    finds readme.old --type exact_regex 'old$'
    finds gnu gnu
    run -2 ds-sites find --type regex '('
}

@test "hits are limited by domain, path and number, and sorted" {
    add_samples
    assert_equal "$(ds-sites list | jq -r .site)" $'a.test.invalid\nftp.b.invalid'
    finds 'Read Me.txt' --match-domain test.invalid read
    finds 'Read Me.txt,readme.old' --match-path 'GNU:my d' read
    finds 'readme.old,README,Read Me.txt' --sort size read
    finds README --sort rtime -n 1 read
    finds 'README,readme.old,Read Me.txt' --sort rhostname read
}

@test "archie's layouts" {
    add_samples
    run -0 ds-sites find --format terse .old
    assert_output 'ftp.b.invalid  08:05 4 Mar 2022 9000 /gnu/readme.old'
    run -0 ds-sites find --format machine .old
    assert_output '20220304080500Z ftp.b.invalid 9000 -rw-r--r-- /gnu/readme.old'
    run -0 ds-sites find --format verbose readme
    assert_output --regexp $'^Host ftp.b.invalid\t\\(\\)\nLast updated [0-9:]+ [0-9]+ ... [0-9]{4}\n\n    Location: /\n      FILE +-rw-r--r-- +500  00:00 5 Jan 2020  README\n\n    Location: /gnu\n'
    run -1 ds-sites find --format terse nothing
    assert_output '# No matches were found.'
}

@test "mail: commands in the subject and the text, but not in quotations, signatures or after quit" {
    add_samples
    run -0 ds-sites mail < <(letter 'LIST test' 'Hello,' 'Set Output_Format terse' 'set search exact' 'PROG README' '> find gnu' '-- ' 'find null')
    assert_line 'To: ann@example.org'
    assert_line --regexp '^a.test.invalid '
    assert_line 'ftp.b.invalid  00:00 5 Jan 2020 500 /README'
    refute_output --regexp 'gnu|null|readme.old'
    run -0 ds-sites mail < <(letter hello quit 'find gnu')
    assert_output --partial 'No command was found'
}

@test "mail: MIME, quoted-printable and HTML" {
    add_samples
    run -0 ds-sites mail < <(printf '%s\r\n' 'From ann Thu Jan 31 08:00:00 2030' 'From: a@b' 'Reply-To: "x, <y>" <bob@example.org>' \
        'Content-Type: multipart/alternative; boundary=b' '' --b 'Content-Transfer-Encoding: quoted-printable' '' 'find=20read=' me.old \
        --b 'Content-Type: text/html' '' '<p>find readme.old' --b--)
    assert_line 'To: bob@example.org'
    assert_equal "$(grep -c 'FILE.*readme.old' <<<"$output")" 1
    run -0 ds-sites mail < <(printf '%s\n' 'From: a@b' 'Content-Type: text/html' '' '<div>find&nbsp;gnu</div><div>find null</div><blockquote>find README')
    assert_equal "$(grep -c '^>> find' <<<"$output")" 2
}

@test "mail: changing the list needs the secret, and the host passes the address guard" {
    small_site
    start_vsftpd
    run -0 ds-sites mail < <(letter "addnewsite 127.0.0.1:$PORT" 'password sesame')
    assert_output --partial 'cannot be changed by mail'
    export DS_OPTIONS='SiteSecret sesame'
    run -0 ds-sites mail < <(letter "addnewsite 127.0.0.1:$PORT" 'password guess')
    assert_output --partial 'with the right secret'
    run -0 ds-sites mail < <(letter "addnewsite 127.0.0.1:$PORT sesame")
    assert_output --partial 'has an internal address'
    refute_output --partial sesame
    assert_requests CONNECT 0

    run -0 ds-sites mail -o 'Subnet 127.0.0.1' < <(letter 'password sesame' "AddNewSite 127.0.0.1:$PORT" "addnewsite 127.0.0.1:$PORT")
    assert_line --partial '3 files, 3 directories and 1 link'
    assert_line --partial 'already in the site list'
    refute_output --partial sesame
    run -75 ds-sites update
    assert_output --partial 'internal address'
    run -0 ds-sites mail < <(letter x 'password sesame' "delsite 127.0.0.1:$PORT" 'delsite a.invalid')
    assert_line --partial 'a.invalid is not in the site list'
    assert_equal "$(ds-sites list)" ''
}

@test "mail: bounces and auto-replies get no answer" {
    for header in 'Auto-Submitted: auto-replied' 'Return-Path: <>' 'Precedence: bulk' 'Content-Type: multipart/report; boundary=b' \
        'X-Auto-Response-Suppress: All'; do
        run -0 ds-sites mail -q < <(echo "$header" && letter help)
        assert_output ''
    done
    run -0 ds-sites mail -q < <(letter 'Automatic reply: help' help)
    assert_output ''
    run -0 ds-sites mail -q < <(letter help | ds-sites mail)
    assert_output ''
}

@test "mail: nothing in a message adds a header or an argument" {
    # shellcheck disable=SC2016  # the program expands it
    put sendmail $'#!/bin/sh\necho "$*" >arguments; cat >sent'
    chmod +x sendmail
    printf '%s\n' 'Reply-To: =?utf-8?Q?a@b=0ABcc:_evil@x?=' 'Return-Path: <-oQ/tmp@x>' 'From: ann@example.org' \
        'Message-ID: =?utf-8?Q?<a>=0ABcc:_<evil>?=' 'Subject: =?utf-8?Q?hi=0D=0ABcc:_evil@x?=' '' help | ds-sites mail --sendmail ./sendmail
    assert_equal "$(<arguments)" '-oi -f <> -- ann@example.org'
    run -1 grep -i '^bcc' sent
    run -75 ds-sites mail --sendmail false < <(letter help)
}

@test "ds-serve offers the search, and names stay text" {
    add_samples
    echo '-rw-r--r-- 1 a 5 Jan 5 2020 <script>"read' >hostile
    ds-sites add c.invalid --listing hostile
    serve
    run -0 curl -sf "${URL}api/files?q=read&sort=size&n=2&match_domain=b.invalid"
    assert_json '[.hits[].url]' '["ftp://ftp.b.invalid/gnu/readme.old","ftp://ftp.b.invalid/README"]'
    run -0 curl -sf "${URL}files?q=read"
    assert_output --partial '4 results'
    refute_output --partial '<script'
    assert_equal "$(curl -so /dev/null -w '%{http_code}' "${URL}api/files?q=(&type=regex")" 400
    curl -s "$URL" | grep -q 'href="files'
}

has_load() {
    [[ $(curl -s "${URL}api/queue") == "$1" ]]
}

@test "searches beyond a set number wait in order, and a full queue answers 503" {
    add_samples
    serve --searches 1 --queue 2
    # While sqlite3 has the ledger to itself, the first search cannot end.
    mkfifo commands
    exec {held}<>commands
    spawn sqlite3 .ds/default/ledger.db <commands >locked
    echo "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; SELECT 'held';" >&"$held"
    eventually grep -q held locked
    for position in 0 1 2; do
        spawn curl -si -o "answer$position" "${URL}api/files?q=gnu"
        eventually has_load "{\"running\":1,\"waiting\":$position}"
    done
    run -0 curl -si "${URL}api/files?q=gnu"
    assert_line --partial 'HTTP/1.1 503'
    assert_line --partial 'Retry-After: '

    echo .quit >&"$held"
    for position in 0 1 2; do
        eventually grep -qs "\"queue_position\":$position.*gnu" "answer$position"
        grep -q "^Queue-Position: $position" "answer$position"
    done
}
