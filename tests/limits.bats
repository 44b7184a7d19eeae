#!/usr/bin/env bats
# Each limit of the manual, at its value and just above, within a minute and 4 GiB of addresses.

load support/common
load support/servers

MIB=1048576

# A sanitizer reserves far more addresses than that.
capped() (
    is_sanitized || ulimit -v $((${GIB:-4} * MIB))
    timeout $((BATS_TEST_TIMEOUT / 2)) "$@"
)

# repeat COUNT TEXT
repeat() {
    python3 -c 'import sys; sys.stdout.write(sys.argv[2] * int(sys.argv[1]))' "$@"
}

# bounds LIMIT MESSAGE FUNCTION: the function succeeds with that number, and fails with the next.
bounds() {
    run -0 "$3" "$1"
    refute_output --partial "$2"
    run -2 "$3" $(($1 + 1))
    assert_output --partial "$2"
}

# parsed FILE FILTER
parsed() {
    ds-list "$1" | capped ds-fetch | capped ds-parse | jq -c "$2"
}

@test "a query: bytes, words, prefixes, parentheses, and the bytes of a word" {
    record a "word $(repeat 64 x)y" | ds-index
    ask() { capped ds-query --count "$1"; }
    bytes() { ask "word$(repeat $(($1 - 4)) .)"; }
    words() { ask "$(repeat "$1" 'word ')"; }
    prefixes() { ask "$(repeat "$1" 'wo* ')"; }
    levels() { ask "$(repeat "$1" '(')word"; }
    bounds 16384 16384 bytes
    bounds 1024 1024 words
    bounds 32 32 prefixes
    bounds 32 32 levels
    assert_hits "$(repeat 64 x)z" a
    assert_hits "$(repeat 63 x)z"
}

@test "a configuration: includes, indexes, synonyms and the largest values" {
    load_config() { capped ds-filter -c "$1" </dev/null; }
    includes() {
        for ((i = 0; i < $1; i++)); do echo "Include $((i + 1))" >"$i"; done
        : >"$1"
        load_config 0
    }
    indexes() { seq -f 'DBAddr i%g' "$1" >conf && load_config conf; }
    synonyms() { seq -s, -f 'w%g' "$1" >list && capped ds-index -o 'Synonym list' </dev/null; }
    synonym_bytes() { repeat "$1" '#' >list && capped ds-index -o 'Synonym list' </dev/null; }
    bounds 16 'nested more than 16' includes
    bounds 256 'at most 256' indexes
    bounds 100 'at most 100' synonyms
    bounds $((16 * MIB)) '16 MiB' synonym_bytes

    value() { echo "$directive $1" >conf && load_config conf; }
    for pair in IndexMemory:$((8192 * MIB)) MaxDocSize:$((256 * MIB)) Connections:512 Retries:20; do
        directive=${pair%:*}
        bounds "${pair#*:}" conf:1: value
    done
    workers() { capped ds-run --print --shard "1/$1" "$PWD"; }
    bounds 1024 'at most 1024' workers
}

@test "a line of a list, and a record" {
    list_line() { { printf http://h/ && repeat $(($1 - 9)) a; } | capped ds-list - >/dev/null; }
    long_record() {
        { printf '{"url":"a"' && head -c $(($1 - 11)) /dev/zero | tr '\0' ' ' && echo '}'; } | capped ds-parse >/dev/null
    }
    bounds $MIB longer list_line
    # simdjson reserves, but does not touch, 14 times the line.
    GIB=12 bounds $((512 * MIB)) '512 MiB' long_record
}

@test "a body is cut at MaxDocSize" {
    repeat $((64 * MIB)) a >at.txt
    repeat $((64 * MIB + 1)) a >above.txt
    assert_equal "$(ds-list at.txt above.txt | capped ds-fetch | capped ds-parse | jq -c .truncated)" $'null\ntrue'
}

@test "a page: the length of a link, its text and a heading, and where a charset counts" {
    printf '<a href="http://h/%s">%s</a>' "$(repeat 8183 a)" "$(repeat 201 t)" "$(repeat 8184 b)" x >links.html
    assert_equal "$(parsed links.html '[.links[] | (.url, .text) | length]')" '[8192,200]'
    printf '<h1>%s</h1>' "$(repeat 1001 h)" >heading.html
    assert_equal "$(parsed heading.html '[.fields.headings] | flatten[0] | length')" 1000

    for spaces in $((65536 - 21)):windows-1252 65536:utf-8; do
        { repeat "${spaces%:*}" ' ' && echo '<meta charset=latin1>x'; } >late.html
        assert_equal "$(parsed late.html '.charset | ascii_downcase')" "\"${spaces#*:}\""
    done
    { repeat 1000000 '<div>' && echo deep; } >deep.html
    assert_equal "$(parsed deep.html .fields.body)" '"deep"'
}

@test "a page keeps 32 MiB of links, and 256 sections" {
    links() { python3 -c "for n in range($1): print(f'<a href=http://h/{n:08183}>l</a>')" >many.html; }
    links 4000
    assert_equal "$(parsed many.html '[(.links | length), .warnings]')" '[4000,null]'
    links 4097
    assert_equal "$(parsed many.html '.warnings[0] | test("only the first 409. links")')" true
    seq -f '<meta name=n%g content=c>' 300 >meta.html
    assert_equal "$(parsed meta.html '.fields | keys | map(select(startswith("meta."))) | length')" 256
}

@test "nesting in XML and in attachments, and the files of an archive" {
    for case in 256:null 257:'["its XML nests more than 256 deep"]'; do
        { repeat "${case%:*}" '<a>' && echo word && repeat "${case%:*}" '</a>'; } >deep.xml
        assert_equal "$(parsed deep.xml .warnings)" "${case#*:}"
    done

    for case in 14:false 15:true; do
        { repeat "${case%:*}" $'Subject: s\nContent-Type: application/octet-stream; name=a.eml\n\n' && printf 'Subject: s\n\nword\n'; } >deep.eml
        assert_equal "$(parsed deep.eml 'tostring | test("more than 16 deep")')" "${case#*:}"
    done

    for case in 100000:false 100001:true; do
        python3 -c "import zipfile
with zipfile.ZipFile('many.docx', 'w') as file:
    for n in range(${case%:*}): file.writestr(str(n), '')"
        assert_equal "$(parsed many.docx '.reason.message | test("more than 100000 files")')" "${case#*:}"
    done
}

@test "redirects, the length of a followed link, and robots.txt" {
    page site/end.html arrived
    page site/index.html home "end.html?$(repeat 4000 a)" "end.html?$(repeat 4097 b)"
    { echo 'User-agent: *' && repeat $((MIB - 100)) '#' && printf '\n%s\n' 'Disallow: /early' "$(repeat 100 '#')" 'Disallow: /late'; } >site/robots.txt
    start_nginx "$(for hop in {1..21}; do echo "location = /$hop { return 302 /$((hop - 1)); }"; done) location = /0 { return 200; }"
    run -0 capped ds-fetch -L < <(ds-list "$URL/20" "$URL/21")
    assert_equal "$(jq -r '.reason.code' <<<"$output" | sort)" $'hops\nnull'

    forget_requests
    capped ds-run "$URL/" "$URL/early" "$URL/late" || (($? == 75))
    assert_requests '^/(end.html.a|late)' 2
    assert_requests '^/(end.html.b|early)' 0
}

@test "a site list: a line, a pattern, the depth of a walk and the commands of a message" {
    line() {
        echo "-rw-r--r-- 1 a 5 Jan 5 2020 $(repeat $(($1 - 28)) n)" >listing
        capped ds-sites add "l$1.invalid" --listing listing
    }
    pattern() { capped ds-sites find "$(repeat "$1" n)" >/dev/null; }
    bounds 65536 longer line
    bounds 1024 '1024 bytes' pattern

    for case in 50:0 51:1; do
        { printf 'From: a@example.org\n\n' && repeat "${case%:*}" $'find zebra\n'; } | capped ds-sites mail >reply
        assert_equal "$(grep -c '^>> find' reply) $(grep -c 'Only the first 50' reply)" "50 ${case#*:}"
    done

    mkdir site
    start_pyftpdlib
    walk() { mkdir -p "site/$(repeat "$1" d/)" && capped ds-sites add -d "walk$1" "$URL"; }
    run -0 walk 100
    run ! walk 101
    assert_output --partial 'more than 100 deep'
}

@test "the server: hits, the offset, the weights and the size of a request" {
    record a word | ds-index
    serve
    code() { curl -m 60 -so /dev/null -w '%{http_code} ' "${URL}api/search?q=word&$1"; }
    assert_equal "$(code n=1000; code n=1001; code offset=10000; code offset=10001)" '200 400 200 400 '
    assert_equal "$(code "wf=$(repeat 1025 1)")" '400 '
    for case in 120000:200 131073:431; do
        echo "X-Padding: $(repeat "${case%:*}" a)" >header
        assert_equal "$(curl -m 60 -so /dev/null -w '%{http_code}' -H @header "${URL}api/search?q=word")" "${case#*:}"
    done
}

@test "the names of headers and of SOIF attributes, a title, and the hits of a message" {
    for count in 1000 1001; do
        { echo 'Content-Type: text/plain' && seq -f 'X-%g: v' $((count - 1)) && echo; } >response
        put program $'#!/bin/sh\ncat response' && chmod +x program
        assert_equal "$(ds-list "exec:$PWD/program" | capped ds-exec --allow program | jq '.headers | length')" 1000
    done
    for case in 1000:false 1001:true; do
        { echo '@FILE { http://h/' && seq -f $'a%gx{1}:\tv' "${case%:*}" && echo '}'; } >object.soif
        assert_equal "$(parsed object.soif . | jq -s 'tostring | test("too many attributes")')" "${case#*:}"
    done

    jq -cn '(1000, 1001) | {url: "\(.)", fields: {title: ("t" * .), body: "word"}}' | ds-index
    assert_equal "$(ds-query word | jq '.title | length')" $'1000\n1000'

    seq -f '-rw-r--r-- 1 a 5 Jan 5 2020 name%g' 1001 >listing
    ds-sites add a.invalid --listing listing
    assert_equal "$(printf 'From: a@example.org\n\nset maxhits 0\nset maxmatch 0\nfind name\n' | capped ds-sites mail | grep -c ' name[0-9]')" 1000
}

@test "a feed of 1 GiB" {
    # shellcheck disable=SC2016  # the program expands it
    put bridge $'#!/bin/sh\n[ -z "$2" ] || truncate -s "$(cat size)" "$2"'
    chmod +x bridge
    feed() { echo "$1" >size && capped ds-bridge -o 'Bridge b ./bridge' -o 'Realm http://127.0.0.1:1/*' b; }
    run feed $((1024 * MIB))
    refute_output --partial '1 GiB'
    run ! feed $((1024 * MIB + 1))
    assert_output --partial 'longer than 1 GiB'
}

# listed SCHEME PATH SIZE: how many entries of a list of that size get through the next stage.
listed() {
    echo "$3" >size
    ds-list "$1://127.0.0.1:$PORT/$2" | capped ds-fetch >fetched
    GIB=12 capped ds-filter <fetched | tr '{' '\n' | grep -c '^"url":.*"etag"'
}

start_long_lists() {
    PORT=$(free_port)
    spawn python3 "$ROOT/tests/support/long_lists.py" "$1" "$PORT" 2>/dev/null
    eventually is_listening
}

@test "an FTP listing of 256 MiB" {
    start_long_lists ftp
    assert_equal "$(listed ftp '' $((256 * MIB)))" $((4 * MIB))
    assert_equal "$(listed ftp '' $((256 * MIB + 1)))" 0
    grep -q 'longer than 256 MiB' fetched
}

@test "a site's ls-lR above 16 GiB is refused before it is fetched" {
    mkdir -p site
    truncate -s $((16384 * MIB + 1)) site/ls-lR
    start_pyftpdlib
    run -2 capped ds-sites add "$URL/"
    assert_output --partial 'ls-lR is larger than 16 GiB'
    run -0 grep 'SIZE ls-lR$\|RETR ls-lR$' "$BATS_TEST_TMPDIR/requests"
    refute_output --partial RETR
}

@test "a news group of 2 million articles" {
    start_long_lists news
    assert_equal "$(listed news group 2000000)" 2000000
    assert_equal "$(listed news group 2000001)" 0
    grep -q 'more than 2000000' fetched
}

@test "a slow host holds up no other until 50,000 records wait" {
    echo /never >hang
    echo quick >quick.txt
    start_mock
    first_after() {
        { seq -f "{\"url\":\"$URL/never?%g\"}" "$1" && ds-list quick.txt; } >records
        spawn ds-fetch -o 'Robots no' -o 'Retries 0' -o "DocTimeOut $2" <records >"first$1"
        eventually test -s "first$1"
        stop "$pid"
        run head -n 1 "first$1"
    }
    first_after 50000 1h
    assert_output --partial quick.txt
    first_after 50001 2s
    assert_output --partial /never
}

@test "the server takes 4,000 connections" {
    [[ $DS_BUILD != */thread ]] || skip "the first connections time out before ThreadSanitizer has started the last thread"
    record a word | ds-index
    serve
    run -0 python3 -c '
import http.client, resource, sys
resource.setrlimit(resource.RLIMIT_NOFILE, (4096, 4096))
def served(connection):
    try:
        connection.request("GET", "/api/search?q=word")
        return b"word" in connection.getresponse().read()
    except OSError:
        return False
held = [http.client.HTTPConnection(sys.argv[1], timeout=20) for _ in range(4001)]
print(sum(map(served, held)), served(held[0]))' "$(cut -d/ -f3 <<<"$URL")"
    assert_output '4000 True'
}
