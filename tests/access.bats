#!/usr/bin/env bats
# Who may reach what, and how logins travel.

load support/common
load support/servers

@test "no page, redirect or sitemap reaches a local URL, even under Realm *" {
    put private/secret.txt secret
    put private/program "#!/bin/sh"$'\n'"touch $PWD/ran"
    chmod +x private/program
    targets=("file://$PWD/private/secret.txt" "exec:$PWD/private/program" "cgi:$PWD/private/program" htdb:/1)
    page site/index.html home "${targets[@]}" "${targets[@]/#/away?to=}" refresh.html
    put site/refresh.html "<meta http-equiv=refresh content='0;url=${targets[0]}'>"
    put site/map.txt "$(printf '%s\n' "${targets[@]}")"
    start_mock
    put site/robots.txt "$(printf 'Sitemap: %s\n' "$URL/map.txt" "${targets[0]}")"

    for realm in 'Realm *' "Realm file://$PWD/private/*"; do
        ds-run -q -o "Server $URL/" -o "$realm" -o 'Realm *' --pipe 'tee -a asked | ds-fetch | ds-parse'
    done
    assert_requests '^/(away|map|refresh)' 12
    assert_equal "$(jq -r .url asked | grep -vc "^$URL/")" 0
    assert_hits secret
    assert [ ! -e ran ]
    assert_why "${targets[0]}" 'out of scope'

    run -0 ds-fetch -L < <(ds-list "$URL/away?to=${targets[0]}")
    assert_json '[.op, .body]' '["delete",null]'
}

@test "the fetcher itself refuses what is out of scope" {
    put secret.txt secret
    start_nginx
    run -0 ds-fetch -o "Server $URL/docs/" < <(ds-list secret.txt "$URL/other")
    assert_json '[.op, .reason.code]' $'["delete","scope"]\n["delete","scope"]'
    assert_requests . 0
}

@test "a discovered host may not be on loopback unless it is named or in a Subnet" {
    PORT=$(free_port)
    page site/index.html home "http://127.0.0.2:$PORT/a.html" "http://localhost:$PORT/a.html"
    page site/a.html inner
    start_nginx "listen 127.0.0.2:$PORT;"
    printf '%s\n' "Server $URL/" 'Realm *' >ds.conf
    ds-run -c ds.conf
    assert_requests ^/a.html 0
    assert_requests 127.0.0.2 0
    assert_why "http://localhost:$PORT/a.html" Subnet

    ds-run -o 'Subnet 127.0.0.2'
    assert_hits inner "http://127.0.0.2:$PORT/a.html"
}

@test "the address guard holds for -L and behind a proxy" {
    start_mock
    run -0 ds-fetch -L < <(ds-list "$URL/away?to=http://localhost:$PORT/inner")
    assert_json .reason.code address
    run -0 ds-fetch -o "Proxy $URL" -o 'Robots no' -o 'Realm *' < <(ds-list "http://localhost:$PORT/inner")
    assert_json .reason.code address
    assert_requests '^[^?]*/inner' 0
}

@test "basic authentication takes its secret from the environment, a file or netrc" {
    leaves 1
    echo "ann:$(openssl passwd -apr1 'p w:1')" >users
    start_nginx "auth_basic staff; auth_basic_user_file $PWD/users;"
    run -75 ds-run "$URL/"
    assert_output --partial 401

    printf 'p w:1\r\n' >password
    echo 'machine 127.0.0.1 login ann password "p w:1"' >netrc
    for line in "AuthBasic ann:\${env:SECRET}" "AuthBasic ann:\${file:password}" 'Netrc netrc'; do
        rm -r .ds
        SECRET='p w:1' ds-run -o "$line" "$URL/"
        assert_hits leaf p1.html
    done
    run -2 ds-run -o "AuthBasic ann:\${env:NOT_SET}"
    assert_output --partial NOT_SET
}

@test "digest authentication works" {
    start_mock
    ds-run -o 'AuthDigest ann:secret' "$URL/digest"
    assert_hits admitted digest
    assert_requests Basic 0
}

@test "a client certificate is presented" {
    make_certificates
    leaves 1
    SCHEME=https LISTEN=ssl start_nginx "ssl_certificate $PWD/server.pem; ssl_certificate_key $PWD/server.key;
        ssl_client_certificate $PWD/ca.pem; ssl_verify_client on;"
    run -75 ds-run -o 'CAFile ca.pem' "$URL/"
    ds-run -o 'CAFile ca.pem' -o 'ClientCert client.pem client.key' "$URL/"
    assert_hits leaf p1.html
}

@test "credentials go only to their own origin, and into no file or message" {
    start_mock
    other=$URL
    start_mock
    page site/index.html home "$other/linked.html" "away?to=$other/redirected.html"
    printf '127.0.0.1\tFALSE\t/\tFALSE\t0\tuser\thunter2\n' >../cookies
    printf '%s\n' 'AuthBasic ann:hunter2' 'HTTPHeader "X-Token: hunter2"' 'CookieFile ../cookies' >../secrets.conf
    sed -i 's|\.\./||' ../secrets.conf
    options=(-c ../secrets.conf -o 'MirrorRoot mirror' -o 'MirrorHeadersRoot mirror')

    ds-run -v "${options[@]}" -o "Server $URL/" -o 'Realm *' --pipe 'ds-fetch | tee -a records | ds-parse' 2>messages
    ds-list "$URL/away?to=$other/followed.html" | ds-fetch -L "${options[@]}" >>records
    assert_requests '^/ 200 .* Basic YW5uOmh1bnRlcjI= user=hunter2 hunter2$' 1
    assert_requests '^/(linked|redirected|followed).html .* - - -$' 3
    run -1 grep -rlE 'hunter2|YW5uOmh1bnRlcjI' .
}

@test "an argument never gets the credentials of another configuration" {
    leaves 1
    start_mock
    ds-run "$URL/"
    put docs/a.txt text
    printf '%s\n' 'AuthBasic ann:hunter2' 'Server docs' >ds.conf
    ds-run -c ds.conf
    ds-run
    assert_requests Basic 0
    assert_count leaf 1
}
