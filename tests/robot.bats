#!/usr/bin/env bats
# filter.conf and its predefined functions.

load support/common
load support/servers

PAGE='<title>Tide tables</title><meta name=topic content=Sea><meta name=author content="Port   office staff">
<h1>Spring</h1><p>größe one <a href=a>a</a> <a href=b>b</a><h2>Neap</h2><p>two <URL:http://h/c> URL: ftp://h/d'

pages() {
    jq -cn --arg body "${PAGE/<URL/\&lt;URL}" '{url: "http://h/x/tide.html", depth: 2, status: 200, type: "text/html", size: 300, body: $body},
        {url: "http://other/b.txt", status: 200, type: "text/plain", size: 5, body: "plain"}' | ds-parse
}

# filter LINE...: the two pages, through these lines.
filter() {
    printf '%s\n' "$@" >filter.conf
    pages | ds-filter -c filter.conf
}

# passes NAMES LINE...
passes() {
    run -0 filter "${@:2}"
    assert_equal "$(jq -r '.url | split("/")[-1]' <<<"$output" | paste -sd' ')" "$1"
}

# gives FILTER VALUE LINE...: about the first page.
gives() {
    run -0 filter "${@:3}"
    assert_json "select(.depth == 2) | $1" "$2"
}

refuses() {
    run -2 filter "${@:2}"
    assert_output --partial "filter.conf:$1"
}

@test "filter-by-exact, -prefix and -regex allow and deny" {
    passes tide.html 'Data fn=filter-by-exact src=type deny=text/plain'
    passes b.txt 'MetaData fn=filter-by-exact src=host allow=other'
    passes tide.html 'MetaData fn=filter-by-prefix src=path allow=/x/'
    passes b.txt 'Metadata fn=filter-by-regex src=URL deny="\.(html|htm)$"'
    passes tide.html 'Data fn=filter-by-exact src=topic allow=Sea'
    passes '' 'MetaData fn=filter-by-prefix src=protocol deny=all'
    passes 'tide.html b.txt' 'MetaData enable=false fn=filter-by-prefix src=protocol deny=all'
}

@test "a rule matches any one of several values, and a path with or without its escapes" {
    jq -cn '{url: "http://h/caf%C3%A9/a", fields: {topic: ["sea", "land"]}}, {url: "http://h/b", fields: {topic: "air"}}' >records
    for rule in 'filter-by-exact src=topic deny=land' 'filter-by-prefix src=path deny=/café/' 'filter-by-prefix src=path deny=/caf%C3%A9/'; do
        echo "Data fn=$rule" >filter.conf
        assert_equal "$(ds-filter -c filter.conf <records | jq -r .url)" http://h/b
    done
}

@test "filter-by-max counts hosts and objects, and compares numbers" {
    passes tide.html 'MetaData fn=filter-by-max src=hosts value=1'
    passes tide.html 'MetaData fn=filter-by-max src=objects value=1'
    passes b.txt 'MetaData fn=filter-by-max src=depth value=1'
    passes 'tide.html b.txt' 'MetaData fn=filter-by-max src=depth value=2'
    passes b.txt 'Data fn=filter-by-max src=content-length value=299'
}

@test "filter-by-max lets no more through in a second run" {
    for number in 1 2 3 4; do put "docs/$number.txt" "word $number"; done
    echo 'MetaData fn=filter-by-max src=objects value=3' >filter.conf
    for _ in 1 2; do
        ds-run -c filter.conf docs
        assert_count word 2
    done
}

@test "filter-by-md5 passes the first of equal files" {
    for name in a b; do put "docs/$name.txt" same; done
    put docs/c.txt other
    printf '%s\n' 'Data fn=generate-md5' 'Data fn=filter-by-md5' >filter.conf
    DS_CONFIG=filter.conf index docs
    assert_hits 'same OR other' docs/a.txt docs/c.txt
    for _ in first second; do
        ds-run -d runs -c filter.conf docs
        assert_equal "$(ds-query -d runs --count same)" 1
    done
}

@test "filterrules-process applies the rules of ds, from the file that filterrules-setup names" {
    put rules.conf 'Disallow *.txt'
    passes tide.html 'Setup fn=filterrules-setup config=rules.conf' 'Setup fn=setup-regex-cache cache-size=32' \
        'MetaData fn=filterrules-process' 'Shutdown fn=filterrules-shutdown'
    passes b.txt 'Disallow *.html' 'MetaData fn=filterrules-process'
    run -0 filter 'Setup fn=filterrules-setup config=missing.conf'
    assert_output --partial 'config= is passed over'
    put rules.conf 'Disalow *.txt'
    run -2 filter 'Setup fn=filterrules-setup config=rules.conf'
    assert_output --partial 'rules.conf:1: unknown directive "Disalow"'
}

@test "sources can be assigned, cleared and put into the description" {
    gives '.fields | [.kind, .place, .host]' '["a b","h",null]' 'MetaData fn=assign-source dst=kind value="a b"' \
        'Data fn=assign-source dst=copy src=host' 'Data fn=clear-source src=host' 'Generate fn=extract-source src="kind, copy->place,host"'
    for table in 'text/x-tide html htm' 'type=text/x-tide exts=htm,html'; do
        put mime.types "$table"
        passes tide.html 'Setup fn=setup-type-by-extension file=mime.types' 'MetaData fn=assign-type-by-extension' \
            'MetaData fn=filter-by-exact src=type allow=text/x-tide'
    done
}

@test "the generate functions set attributes" {
    gives '.fields | [.a, .b, .c, .d]' '["1","2","3",null]' 'Generate fn=generate-by-exact src=host match=h dst=a value=1' \
        'Generate fn=generate-by-prefix src=path match=/x dst=b value=2' 'MetaData fn=generate-by-regex src=url match=t.de dst=c value=3' \
        'Generate fn=generate-by-prefix src=path match=x dst=d value=4'
    gives '.fields | [."rd-expires", ."rd-last-modified"] | map(strptime("%a, %d %b %Y %T GMT") | mktime) | (.[0] - .[1]) / 60 | round' 1503 \
        'Generate fn=generate-rd-expires days=1 hours=1 minutes=2 seconds=60' 'Generate fn=generate-rd-last-modified'
    gives '.fields | [.short, .who, ."meta.author"]' '["Port","Port office staff",null]' \
        'Generate fn=copy-attribute src=author dst=short truncate=8 clean=true' 'Generate fn=rename-attribute src=author->who'
}

@test "the extract functions cut the text, the META values and the contents" {
    gives .fields.start 'Spring grö' 'Generate fn=extract-full-text truncate=10 dst=start'
    gives .fields.body 'Spring gr' 'Generate fn=extract-html-text truncate=10'
    gives '.fields.body[:17]' 'größe one a b two' 'Generate fn=extract-html-text skip-headings=true'
    gives '.fields | [.title, ."meta.topic"]' '["Tide","Sea"]' 'Generate fn=extract-html-meta truncate=4'
    gives '.fields."table-of-contents"' Spring 'Generate fn=extract-html-toc level=1'
    gives '.fields."table-of-contents"' $'Spring\nNe' 'Generate fn=extract-html-toc truncate=9'
    run -0 filter 'Generate fn=extract-html-text truncate=2 type=text/html'
    assert_json .fields.body $'Sp\nplain'
    run -0 filter 'Data fn=convert-to-html type=text/plain' 'Generate fn=extract-html-text truncate=2 type=text/html'
    assert_json .fields.body $'Sp\npl'
}

@test "harvest-summarizer adds what its program prints" {
    # shellcheck disable=SC2016  # the program expands it
    put first.sum '#!/bin/sh
printf "Opening{5}:\t%s\n" "$(head -c 5 "$1")"'
    chmod +x first.sum
    gives .fields.opening Sprin 'Generate fn=harvest-summarizer summarizer=first.sum'
    put first.sum $'#!/bin/sh\nexit 3'
    gives '[.op, .reason.code]' '["keep","plugin"]' 'Generate fn=harvest-summarizer summarizer=first.sum'
}

@test "the enumerate functions choose the links" {
    gives '[.follow, .links[].url]' '[null,"http://h/x/a"]' 'Enumerate fn=enumerate-urls max=1 type=text/html'
    gives .follow false 'Enumerate fn=enumerate-urls type=text/plain'
    gives '[.links[2:][].url]' '["http://h/c","ftp://h/d"]' 'Enumerate fn=enumerate-urls-from-text'
}

@test "mistakes are errors with file and line" {
    refuses '1: filter-by-max: the source "content-length" is not available' 'MetaData fn=filter-by-max src=content-length value=9'
    refuses '1: filter-by-exact: the source "type" is not available' 'MetaData fn=filter-by-exact src=type deny=x'
    refuses '2: extract-full-text: it cannot be called in Data, only in Generate' '' 'Data fn=extract-full-text'
    refuses '1: unknown function "filter-by-exakt" (did you mean "filter-by-exact"?)' 'Data fn=filter-by-exakt'
    refuses '1: "fn-filter-by-max" is not of the form' 'Data fn-filter-by-max'
    refuses '1: filter-by-md5: generate-md5 must come before' 'Data fn=filter-by-md5'
    refuses '1: assign-type-by-extension: setup-type' 'Data fn=assign-type-by-extension'
    refuses '1: enumerate-urls: it has no parameter "most"' 'Enumerate fn=enumerate-urls most=1'
    refuses '1: filter-by-exact: it needs either' 'Data fn=filter-by-exact src=url'
    refuses '1: this <Filter> has no </Filter>' '<Filter name="a">'
    refuses '1: there is no <Filter name="b">' 'generation-filter b'
    refuses '2: Generate cannot stand in' '<Filter name="enumeration-default">' 'Generate fn=generate-md5' '</Filter>' '<Filter name="generation-default">' '</Filter>'
    run -2 ds-run -c filter.conf .
    assert [ ! -e .ds ]
}

@test "a file as people save it gives the same result" {
    printf '\xef\xbb\xbf<filter NAME = "only>\r\n\tDATA FN = filter-by-exact  SRC=Type deny="text/plain" # why\r\n</FILTER>' >filter.conf
    run -0 ds-filter -c filter.conf < <(pages)
    assert_json .url http://h/x/tide.html
}

@test "the two filters decide independently, and a MetaData denial costs no request" {
    page site/index.html home hub.html leaf.html private/a.html
    page site/hub.html hub deep.html
    page site/leaf.html leaf beyond.html
    for name in deep beyond private/a; do page "site/$name.html" "${name%/*}"; done
    start_nginx
    cat >filter.conf <<'END'
MetaData fn=filter-by-prefix src=path deny=/private/
<Filter name="enumeration-default">
MetaData fn=filter-by-exact src=path deny=/leaf.html
</Filter>
<Filter name="generation-default">
MetaData fn=filter-by-exact src=path deny=/hub.html
MetaData fn=assign-source dst=origin value=early
Generate fn=extract-source src=origin
</Filter>
END
    for _ in 1 2; do
        ds-run -c filter.conf "$URL/"
        assert_hits origin:early '' deep.html leaf.html
    done
    assert_requests 'private|beyond' 0
    assert_why hub.html 'filter.conf:6: denied by'
    assert_why leaf.html 'its links are not followed'

    sed -i 1d filter.conf
    ds-run -c filter.conf
    assert_hits private private/a.html
    ds-list "$URL/hub.html" | ds-filter -c filter.conf | ds-fetch | ds-parse | ds-index -d plain
    run -1 ds-query -d plain hub
}

@test "SOIF is read by byte count, and what ds-query writes comes back" {
    printf '@UPDATE {\n@FILE { http://h/a\n  Title{7}:\tGröße\nPartial-Text{14}:\tbrace }\n@x { y\nAuthor-1{3}:\tann\nAuthor-2{3}:\tbob\n}\n}\n@DOCUMENT { -\nTitle{4}:\tlost\n}\n' >a.soif
    run -0 ds-parse < <(ds-list a.soif | ds-fetch)
    assert_json 'select(.url == "http://h/a").fields' '{"title":"Größe","body":"brace }\n@x { y","author":["ann","bob"]}'
    index a.soif
    assert_count lost 1
    ds-query --format soif brace >hits
    DS_STORE=second index hits
    assert_equal "$(ds-query -d second title:größe | jq -r .url)" http://h/a

    printf '@DELETE {\n@FILE { http://h/a }\n}\n' >a.soif
    index a.soif
    assert_count brace 0
    printf '@FILE { http://h/a\nTitle{3}:\tlonger\n}\n' >a.soif
    index a.soif
    assert_why a.soif 'malformed SOIF at line 2'
}

@test "a server's SOIF speaks only for its own site" {
    start_nginx
    printf '@DOCUMENT { %s\nTitle{4}:\tword\n}\n' "$URL/own" http://bank.example/ >site/a.soif
    ds-run -o 'DetectClones no' "$URL/a.soif"
    assert_count word 2
    assert_count 'word site:bank.example' 0
    assert_hits "word url:$URL/own" own
}

@test "filter.log notes the start of each loop" {
    put docs/a.txt word
    ds-run docs
    assert [ ! -e .ds/filter.log ]
    printf '%s\n' 'Data fn=filter-by-exact src=type deny=text/csv' 'onCompletion loop' 'LoopDelay 0' >filter.conf
    spawn ds-run -q -c filter.conf docs
    eventually grep -qs 'loop 3' .ds/filter.log
    assert_equal "$(head -n 2 .ds/filter.log | cut -d ' ' -f 2-)" $'Filter log started\nFilter log started - loop 2'
}
