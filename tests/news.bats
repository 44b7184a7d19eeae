#!/usr/bin/env bats
# News, from a real sn. It knows no logins, so support/nntp_gate.py stands before it for those.

load support/common
load support/servers

# post GROUP ID TEXT [HEADER]
post() {
    printf '%s\r\n' 'From: ann@example.org' "Newsgroups: $1" "Subject: =?utf-8?Q?caf=C3=A9?= $2" "Message-ID: <$2@example.org>" \
        'Date: Thu, 31 Jan 2030 08:00:00 GMT' 'Path: here' "${4:-Lines: 1}" '' "$3" . | snstore
}

small_spool() {
    start_sn local.test local.empty local.other
    post local.test one '..dotted word'
    post local.test a/b%c 'word reply' 'References: <zero@example.org> <one@example.org>'
    post local.other three 'word elsewhere'
}

@test "news: covers a server's groups, and a run asks only for new articles" {
    small_spool
    ds-run "$URL"
    assert_hits 'word subject:café' a%2Fb%25c@example.org one@example.org three@example.org
    run -0 ds-query dotted
    assert_json '[.snippet, .modified]' '[".dotted word","2030-01-31T08:00:00Z"]'

    post local.test four 'word new'
    forget_requests
    ds-run
    assert_count word 4
    assert_requests '^(ARTICLE|STAT)' 1
    forget_requests
    ds-run -a
    assert_requests '^ARTICLE' 0
    assert_requests '^STAT' 4
}

@test "nntp: names articles by their numbers, and a wrong slash redirects" {
    small_spool
    URL=nntp${URL#news}
    ds-run "$URL/local.test/"
    assert_hits word local.test/10 local.test/11
    for pair in 'local.test local.test/' 'local.test/10/ local.test/10'; do
        run -0 ds-fetch < <(ds-list "$URL/${pair% *}")
        assert_json '[.status, .links[0].url]' "[301,\"$URL/${pair#* }\"]"
    done
}

@test "an article that is gone is removed, and an outage removes none" {
    small_spool
    ds-run "$URL/local.test"
    sncancel -i '<one@example.org>'
    ds-run
    assert_hits word a%2Fb%25c@example.org
    stop "$pid"
    run -75 ds-run -o 'Retries 0'
    assert_count word 1
}

@test "what the server does not have is 404" {
    small_spool
    run -0 ds-fetch < <(ds-list "$URL"/{no.group,none@example.org,x%0D%0AQUIT@y} "nntp${URL#news}/local.test/99")
    assert_json .status $'404\n404\n404\n404'
    assert_requests QUIT 0
    run -0 ds-fetch <<<'{"url": "news:local.test"}'
    assert_output --partial 'it names no server'
}

@test "NewsExtensions links a reply to its parent" {
    small_spool
    run -0 ds-parse < <(ds-list "$URL/a%2Fb%25c@example.org" | ds-fetch)
    assert_json .links null
    ds-run -o 'NewsExtensions yes' "$URL/a%2Fb%25c@example.org"
    assert_hits word a%2Fb%25c@example.org one@example.org
    assert_hits parent:one@example.org a%2Fb%25c@example.org
}

@test "a login is given, and without it nothing is deleted" {
    small_spool
    put login ann:secret
    ds-run -o 'AuthBasic ann:secret' "$URL/"
    assert_count word 3
    run -75 ds-run
    assert_output --partial 'it wants a login'
    run -75 ds-run -o 'AuthBasic ann:guess'
    assert_output --partial 'refuses the login'
    refute_output --partial guess
    assert_count word 3
}
