#!/usr/bin/env bats

load support/common
load support/servers
load support/page-scenarios

# start_serve [ARGUMENT]...
start_serve() {
    local log=$BATS_TEST_TMPDIR/serve.log
    rm -f "$log"
    spawn ds-serve --listen 0 "$@" 2>"$log"
    eventually grep -q 'listening on' "$log"
    URL=$(sed -n 's|.*listening on \(.*\)/$|\1|p' "$log")
}

# get PATH [CURL ARGUMENT]...: sets $output to the body and $code to the status.
get() {
    code=$(curl -s -G -o "$BATS_TEST_TMPDIR/body" -w '%{http_code}' "${@:2}" "$URL/$1")
    output=$(<"$BATS_TEST_TMPDIR/body")
}

collection() {
    jq -cn '(range(25) | {url: "https://site\(. % 3).example/\(.)", modified: "2024-01-\(10 + .  % 20)T00:00:00Z",
                          type: (if . % 2 == 0 then "text/html" else "text/plain" end),
                          fields: {title: "Page \(.)", body: "leaf number \(.)"}}),
            {url: "https://site0.example/dialog", fields: {title: "The <dialog> element", body: "modal"}},
            ({url: ("javascript:alert(1)", "data:text/html,<script>alert(1)</script>", "file:///etc/passwd",
                    "ftp://site0.example/" + "x" * 400, "https://site0.example/?\"onclick=\"alert(1)")} |
             .type = "x/\"><img src=x>\(.url | length)" | .lang = "\"><img>" |
             .fields = {title: "</title><script>alert(1)</script>", "<img src=x>": "x",
                        body: "hostile <img src=x onerror=alert(1)> {{query}}"})' | ds-index
}

in_browser() {
    collection
    start_serve
    in_chromium "$1"
}

@test "the API gives the hits of ds-query, with a total, facets and paging" {
    collection
    start_serve
    assert_regex "$URL" '^http://127\.0\.0\.1:[0-9]+$'
    get 'api/search?q=leaf+OR+modal&n=3&offset=2'
    assert_json '.hits[]' "$(ds-query -n 3 --offset 2 leaf OR modal | jq -c .)"
    assert_json '[.total, .facets.type]' \
        '[26,[{"value":"text/html","count":13},{"value":"text/plain","count":12}]]'
    get 'api/search?q=leaf&site=site1.example&type=text/plain&sort=date&n=2&page=2'
    assert_json '[.total, .hits[].title]' '[4,"Page 7","Page 1"]'
    get 'api/search?q=dialgo'
    assert_json '[.total, .did_you_mean]' '[0,"dialog"]'
    get 'api/search?q=dialog&in=title&explain=1'
    assert_json '.hits[] | [.title, .explain[0].kind]' '["The <dialog> element","word"]'
    get 'api/search?q=hostile'
    assert_json '[.hits[].link | values | .[:4]] | sort' '["ftp:","http"]'
    get 'api/suggest?q=mo'
    assert_output '["mo",["modal"]]'
}

@test "what cannot be answered is refused with its cause" {
    collection
    start_serve
    get api/search --data-urlencode "q=$(printf 'é%.0s' {1..8193})"
    assert_equal "$code $output" '400 {"error":"the query is longer than 16384 bytes"}'
    get api/search --data-urlencode "q=$(printf 'é%.0s' {1..8192})"
    assert_equal "$code" 200
    get '' --data-urlencode "q=$(printf '(%.0s' {1..5000})"
    assert_equal "$code" 400
    assert_output --partial 'more than 32 levels of parentheses'
    for wrong in n=0 n=1001 page=-1 offset=10001 sort=size wf=xyz weight=title; do
        get "api/search?q=leaf&$wrong"
        assert_equal "$wrong $code" "$wrong 400"
    done
    get 'api/search?q=%FF%00leaf'
    assert_json .total 25
    get ../.ds/default/ledger.db --path-as-is
    assert_equal "$code" 404
    assert_equal "$(curl -s -o /dev/null -w '%{http_code}' -d q=leaf "$URL/")" 405
}

@test "it serves only the domains that it was given, and only under its own names" {
    record public word | ds-index --domain public
    record other word | ds-index --domain other
    record secret word | ds-index --domain secret
    start_serve --url https://search.example/find public other
    get 'api/search?q=word'
    assert_json '.hits[].url' public
    get 'api/search?q=word&domain=other'
    assert_json '.hits[].url' other
    for domain in secret ../.ds/secret; do
        get "api/search?q=word&domain=$domain"
        assert_equal "$code" 404
    done
    get 'api/search?q=word' -H 'Host: rebound.example'
    assert_equal "$code" 403
    get opensearch.xml -H 'Host: search.example'
    assert_output --partial 'template="https://search.example/find/?q={searchTerms}"'
}

@test "it sees each commit, tells no path while there is none, and writes nothing" {
    start_serve -d "$PWD/.ds"
    get '?q=word'
    assert_equal "$code" 503
    refute_output --partial "$PWD"
    for number in 1 2 3; do
        record "u$number" word | ds-index
        get 'api/search?q=word'
        assert_json .total "$number"
    done
    ds-index --rebuild
    before=$(find .ds -printf '%p %C@\n')
    get 'api/search?q=word'
    assert_json .total 3
    assert_equal "$(find .ds -printf '%p %C@\n')" "$before"
    kill "$pid"
    wait "$pid"
}

@test "idle connections keep nobody waiting, and a taken port is named" {
    collection
    start_serve
    for _ in {1..200}; do
        exec {idle}<>"/dev/tcp/127.0.0.1/${URL##*:}"
        printf 'GET /?q=' >&"$idle"
    done
    get 'api/search?q=leaf' --max-time 20
    assert_json .total 25
    run -2 ds-serve --listen "${URL##*:}"
    assert_output --partial 'Address already in use'
}

# To search these records for this phrase takes minutes.
COSTLY_PHRASE="\"$(printf 'the %.0s' {1..1000})\""
monotonous_records() {
    jq -cn '("the " * 100000) as $text | range(100) | {url: "same/\(.)", fields: {body: $text}}'
}

has_load() {
    [[ $(curl -s "$URL/api/queue") == "{\"running\":$1,\"waiting\":$2}" ]]
}

@test "a search is stopped at its time limit, on the page, in the API and in a CGI" {
    monotonous_records | ds-index
    start_serve --time-limit 1 --searches 2
    spawn curl -siG -o page --data-urlencode "q=$COSTLY_PHRASE" "$URL/"
    get api/search --data-urlencode "q=$COSTLY_PHRASE"
    assert_equal "$code" 504
    assert_json .error 'the search was stopped at its time limit of 1 second; try fewer or rarer words'
    wait "$pid"
    grep -q '^HTTP/1.1 504' page
    grep -q '<p>the search was stopped' page
    run -1 grep -i retry-after page
    get 'api/search?q=the'
    assert_json .total 100

    GATEWAY_INTERFACE=CGI/1.1 REQUEST_METHOD=GET PATH_INFO=/api/search QUERY_STRING="q=${COSTLY_PHRASE// /+}" \
        run -0 ds-serve --time-limit 1
    assert_line --partial 'Status: 504'
}

@test "the search for file names has the time limit too" {
    python3 -c 'import random
for _ in range(40000): print("-rw-r--r-- 1 ftp ftp 1 Jan  5  2020", f"{random.getrandbits(250):b}")' >listing
    ds-sites add ftp.invalid --listing listing
    start_serve --time-limit 1
    get api/files --data-urlencode "q=$(printf '1[01]{%s}x|' {100..150})y" -d type=regex
    assert_equal "$code" 504
    assert_output --partial 'time limit'
}

@test "a search ends when its client goes, whether it runs or waits, and when the server stops" {
    monotonous_records | ds-index
    start_serve --time-limit 0 --searches 1
    server=$pid
    ask_much() { spawn curl -sG --data-urlencode "q=$COSTLY_PHRASE" "$URL/api/search"; }
    ask_much
    running=$pid
    eventually has_load 1 0
    ask_much
    eventually has_load 1 1
    stop "$pid"
    eventually has_load 1 0
    stop "$running"
    get 'api/search?q=the'
    assert_json .total 100

    ask_much
    eventually has_load 1 0
    kill "$server"
    eventually are_gone "$server"
}

@test "a client that closes only its sending side still gets a quick answer" {
    collection
    start_serve
    run -0 socat -t 30 - "TCP:${URL#http://}" < <(printf 'GET /api/search?q=leaf HTTP/1.0\r\n\r\n')
    assert_output --partial '"total":25'
}

# Two indexes whose files have the same names and sizes, and a copy of the first in served/.
twin_indexes() {
    rows 3000 | ds-index -d old
    rows 3000 | sed 's|"row/|"new/|' | ds-index -d new
    cp -r old/default/index served
}

@test "an index that is copied over the served one, or cut short, costs at most a 503" {
    twin_indexes
    start_serve -d served
    finds() { get 'api/search?q=n2999' && assert_json '.hits[].url' "$1/2999"; }
    finds row
    cp new/default/index/*.seg served
    get 'api/search?q=n2999'
    assert_equal "$code" 503
    cp new/default/index/manifest served
    finds new

    truncate -s 5000 served/*.seg
    for route in '' api/search api/suggest; do
        get "$route?q=n2999"
        assert_equal "$code" 503
    done
    cp -p new/default/index/*.seg served
    finds new

    # As rsync --inplace does it: a file gets its new size only after it has been overwritten.
    for file in old/default/index/*; do
        dd if="$file" of="served/${file##*/}" conv=notrunc status=none
        truncate -r "$file" "served/${file##*/}"
    done
    finds row
}

@test "it follows a symbolic link that is switched to another index" {
    twin_indexes
    ln -s served current
    start_serve -d current
    ln -s new/default/index next
    mv -T next current
    get 'api/search?q=n2999'
    assert_json '.hits[].url' new/2999
}

@test "while indexes are copied over the served one, each answer is wholly that of one of them" {
    twin_indexes
    query='api/search?q=third1+filler+OR+n2*&n=300'
    start_serve -d served
    for store in new old; do
        cp -r "$store/default/index/." served
        curl -sf "$URL/$query" >>right
    done

    copy() {
        for store in new old; do
            cp -rp "$store/default/index/." served
        done
        for file in {new,old}/default/index/*; do
            dd if="$file" of="served/${file##*/}" conv=notrunc status=none
            truncate -r "$file" "served/${file##*/}"
        done
    }
    spawn curl -s "$URL/$query&round=[1-400]" >answers
    while kill -0 "$pid" 2>/dev/null; do
        copy
    done
    wait "$pid"
    assert_equal "$(wc -l <answers)" 400
    run -1 grep -vxF -f right <(grep -v '^{"error":"the index is ' answers)
    get "$query"
    assert_output "$(tail -n 1 right)"
}

@test "a template replaces the page, and cannot make markup of a document's text" {
    collection
    put page.html '{{total}}:{{#hits}}[{{title}}|{{{title}}}]{{/hits}}'
    start_serve --template page.html
    get '?q=dialog'
    assert_output '1:[The &#60;dialog&#62; element|The &#60;dialog&#62; element]'
    run -0 curl -sI "$URL/"
    assert_line --regexp "^Content-Security-Policy: default-src 'none'; script-src 'self';"

    put page.html '{{#hits}}'
    run -2 ds-serve --template page.html
    assert_output --partial 'page.html: not a Mustache template'
    ds-serve --print-template >page.html
    start_serve --template page.html --title Intranet
    get '?q=dialog'
    assert_output --partial '<title>dialog – Intranet</title>'
}

@test "it runs as a CGI, where a visitor cannot pass it options" {
    collection
    put www/cgi-bin/search "#!/bin/sh
exec '$(command -v ds-serve)' -d '$PWD/.ds'"
    chmod +x www/cgi-bin/search
    port=$(free_port)
    spawn busybox httpd -f -p "127.0.0.1:$port" -h www
    URL=http://127.0.0.1:$port/cgi-bin
    eventually curl -so /dev/null "$URL/search"
    get 'search?q=%22dialog+element%22'
    assert_output --partial 'The &#60;dialog&#62; element'
    assert_output --partial 'href="/cgi-bin/search/page.css"'
    get 'search/api/search?q=leaf'
    assert_json .total 25
    get 'search/api/search?n=0'
    assert_equal "$code" 400
    get search/opensearch.xml
    assert_output --partial "template=\"$URL/search/?q={searchTerms}\""

    GATEWAY_INTERFACE=CGI/1.1 HTTP_HOST=h SCRIPT_NAME=/s QUERY_STRING=--print-template \
        run -0 ds-serve --print-template
    assert_line $'Location: http://h/s/?q=--print-template\r'
    refute_output --partial doctype
}

@test "in Chromium without scripts: search, paging, facets, sections and suggestions" {
    in_browser without_scripts
}

@test "in Chromium, hostile titles, addresses and queries stay text" {
    in_browser hostile
}

@test "in Chromium, words are completed as they are typed" {
    in_browser completion
}

@test "in Chromium, the page fits a phone and follows dark mode" {
    in_browser phone_in_the_dark
}
