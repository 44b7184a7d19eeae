#!/usr/bin/env bats
# What real servers do that a strict reading of HTTP or FTP would trip over.

load support/common
load support/servers

@test "Apache answers 304 for a page that it compresses" {
    leaves 3
    for file in site/*; do put "$file" "$(<"$file") $(seq 300)"; done
    start_apache
    ds-run "$URL/"
    assert_equal "$(ds-list --stored | jq -s 'map(select(.etag // "" | endswith("-gzip\""))) | length')" 4
    ds-run
    eventually test "$(requests | grep -c ' 304')" = 4
}

# shellcheck disable=SC2016  # these are nginx's variables
cookie_gates='location /self.html { if ($cookie_s != 1) { add_header Set-Cookie s=1; return 302 /self.html; } }
    location /a.html { if ($cookie_a != 1) { return 302 /set; } }
    location /set { add_header Set-Cookie a=1; return 302 /a.html; }'

@test "a redirect that sets a cookie leads to the page, however the run is made" {
    page site/self.html 'word self' a.html
    page site/a.html 'word a'
    start_nginx "$cookie_gates"
    for start in self.html a.html; do
        for command in ds-run "ds-run --pipe ds-fetch|ds-parse" "$ROOT/pipelines/crawl"; do
            rm -rf .ds
            $command "$URL/$start"
            assert_hits '"word a"' a.html
            assert [ ! -e .ds/default/cookies ]
        done
        run -0 ds-fetch -L < <(ds-list "$URL/$start")
        assert_json .status 200
    done
    run -75 ds-run -d without -o 'UseCookie no' "$URL/a.html"
    assert_output --partial loop
}

@test "a site's cookie goes to no other origin, and does not replace the LanguageCookie" {
    leaves 1
    start_mock
    other=$URL
    page site/index.html home p1.html echo "$other/p1.html"
    # shellcheck disable=SC2016  # it is nginx's variable
    PORT='' start_nginx 'add_header Set-Cookie lang=en; add_header Set-Cookie seen=yes;
        location /echo { default_type text/plain; return 200 "cookies $http_cookie"; }'
    ds-run -q -o 'LanguageCookie lang=de' -o "Realm $other/*" "$URL/"
    assert_equal "$(ds-list --stored --fields | jq -r 'select(.url | endswith("echo")).fields.body')" 'cookies seen=yes; lang=de'
    assert_requests '^/p1.html 200 [0-9.]+ 0 - lang=de -' 1
}

@test "every content coding gives the text, and a word that is none is passed over" {
    mkdir site
    echo 'plain text' >site/utf8.txt
    echo 'plain text' >site/unpacked.txt
    { printf 'plain ' | gzip; echo text | gzip; printf '\0\0'; } >site/members.txt
    echo 'plain text' | zstd -q >site/zstd.txt
    echo 'plain text' | gzip | zstd -q >site/both.txt
    printf '\x0b\x05\x80plain text\n\x03' >site/br.txt
    python3 -c 'import zlib; packed = zlib.compress(b"plain text\n")
open("site/deflate.txt", "wb").write(packed); open("site/raw.txt", "wb").write(packed[2:-4])'
    codings=(utf8:UTF-8 unpacked:gzip members:gzip zstd:zstd 'both:gzip,zstd' br:br deflate:deflate raw:deflate)
    start_nginx "$(for one in "${codings[@]}"; do echo "location /${one%:*}. { add_header Content-Encoding ${one#*:}; }"; done)"
    # shellcheck disable=SC2016  # the program expands it
    put bin/print '#!/bin/sh
printf "Content-Type: text/plain\nContent-Encoding: %s\n\n" "${1#*:}"; cat "../site/${1%:*}.txt"'
    chmod +x bin/print
    for one in "${codings[@]}"; do
        assert_equal "$one $(ds-list "$URL/${one%:*}.txt" | ds-fetch | jq -r .body)" "$one plain text"
        assert_equal "$one $(ds-list "exec:$PWD/bin/print?$one" | ds-exec --allow bin | jq -r .body)" "$one plain text"
    done
}

@test "noindex in the header of a 304 removes a page, and it returns when the header goes" {
    leaves 2
    page site/p1.html 'leaf hub' deep.html
    page site/deep.html deep
    start_nginx
    ds-run "$URL/"
    restart_nginx 'location /p1 { add_header X-Robots-Tag noindex; }'
    for _ in first again; do
        ds-run -q
        assert_hits 'hub OR deep' deep.html
    done
    assert_requests '^/p1.html 304' 1
    restart_nginx
    ds-run
    assert_hits hub p1.html
}

@test "CAFile holds for an HTTPS proxy" {
    make_certificates
    SCHEME=https LISTEN=ssl start_nginx "ssl_certificate $PWD/server.pem; ssl_certificate_key $PWD/server.key; return 200 proxied;"
    run -0 ds-fetch -o "Proxy $URL" -o 'CAFile ca.pem' < <(ds-list http://origin.invalid/)
    assert_json .body proxied
}

@test "an FTP server that allows two connections gives all its files" {
    for number in {1..34}; do put "site/f$number.txt" "word number$number"; done
    start_vsftpd max_per_ip=2
    ds-run "$URL/"
    assert_count word 34
}

@test "a web server that answers 503 to a third connection gives all its pages" {
    page site/index.html home narrow?{1..12}
    start_mock
    ds-run -o 'Retries 1' "$URL/"
    assert_count narrow 12
}

@test "a link that switches the language does not switch the crawl" {
    page site/index.html home switch
    page site/next.html next echo
    # shellcheck disable=SC2016  # it is nginx's variable
    start_nginx 'location = /index.html { add_header Set-Cookie lang=en; }
        location /switch { add_header Set-Cookie lang=de; return 302 /next.html; }
        location /echo { default_type text/plain; return 200 "language $cookie_lang"; }'
    ds-run "$URL/"
    assert_hits '"language en"' echo
}
