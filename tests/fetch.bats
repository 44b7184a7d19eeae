#!/usr/bin/env bats

load support/common
load support/servers

fetch() {
    local url=$1
    shift
    output=$(ds-list "$url" | ds-fetch "$@")
}

@test "a response gives status, type, validators and headers, but no cookie" {
    page site/a.html hello
    start_nginx 'charset koi8-r; add_header Set-Cookie s=1; add_header X-Two a; add_header X-Two b;'
    fetch "$URL/a.html"
    assert_json '[.status, .type, .charset, .modified, .headers["x-two"], .headers["set-cookie"]]' \
        '[200,"text/html","koi8-r","2023-11-14T22:13:21Z",["a","b"],null]'
    assert_json .size "$(wc -c <site/a.html)"

    run -0 ds-fetch <<<"$(jq -c '{url, etag}' <<<"$output")"
    assert_json '[.status, .op, .body]' '[304,"keep",null]'
}

@test "bytes that are not UTF-8 travel as base64" {
    head -c 3000 /dev/urandom >noise
    fetch noise
    jq -r .body64 <<<"$output" | base64 -d | cmp - noise
}

@test "only a lasting answer deletes" {
    start_nginx 'location /410 { return 410; } location /400 { return 400; } location /403 { return 403; } location /500 { return 500; }'
    for expected in 404:delete 410:delete 400:keep 403:keep 500:keep; do
        fetch "$URL/${expected%:*}" -o 'Retries 0'
        assert_json '"\(.status):\(.op) \(.reason.stage)"' "$expected ds-fetch"
    done
    stop_nginx
    fetch "$URL/" -o 'Retries 0'
    assert_json '[.op, .reason.code]' '["keep","network"]'
}

@test "a body that breaks off or never comes is a failure, not a document" {
    start_mock
    fetch "$URL/cut" -o 'Retries 0'
    assert_json '[.op, .body]' '["keep",null]'
    echo / >hang
    fetch "$URL/" -o 'DocTimeOut 1'
    assert_json '[.op, .reason.code]' '["keep","timeout"]'
}

@test "MaxDocSize counts decoded bytes, and a cut body says so" {
    put site/big.txt "$(printf 'é%.0s' {1..20000})"
    start_nginx 'gzip on; gzip_types text/plain;'
    fetch "$URL/big.txt"
    assert_json '[.headers["content-encoding"], .size, .truncated]' '[["gzip"],40001,null]'
    for url in "$URL/big.txt" site/big.txt; do
        fetch "$url" -o 'MaxDocSize 1001'
        assert_json '[.op, .truncated, (.body | length)]' '["put",true,500]'
        fetch "$url" -o 'MaxDocSize 40001'
        assert_json .truncated null
    done
}

@test "a redirect becomes a link, and -L follows it" {
    page site/new.html moved
    start_nginx 'location /old { return 301 /new.html; }'
    fetch "$URL/old"
    assert_json '[.op, .links]' "[\"delete\",[{\"url\":\"$URL/new.html\",\"rel\":\"redirect\"}]]"
    assert_requests ^/new 0
    fetch "$URL/old" -L
    assert_json '[.status, .url, .via]' "[200,\"$URL/new.html\",\"$URL/old\"]"
}

@test "a redirect's address keeps its bytes" {
    start_nginx $'return 301 /caf\xe9;'
    fetch "$URL/"
    assert_json '.links[0].url' "$URL/caf%E9"
}

@test "-L ends an endless chain" {
    start_mock
    fetch "$URL/endless" -L
    assert_json .reason.message 'more than 20 redirects in a row'
}

@test "connections are kept alive and limited for each host" {
    leaves 30
    start_nginx
    seq -f "$URL/p%g.html" 30 | ds-list - | ds-fetch -o 'HostConnections 2' >records
    assert_equal "$(jq -s 'map(select(.status == 200)) | length' records)" 30
    (($(requests | cut -d' ' -f4 | sort -u | wc -l) <= 2))

    start_mock
    forget_requests
    seq -f "$URL/slow?%g" 12 | ds-list - | ds-fetch >records
    assert_equal "$(requests | cut -d' ' -f4 | sort -n | tail -n 1)" 4
}

@test "a host that hangs holds up no other" {
    page site/a.html quick
    start_nginx
    quick=$URL
    start_mock
    echo / >hang
    { seq -f "$URL/?%g" 200; echo "$quick/a.html"; } | ds-list - >input
    spawn ds-fetch <input >records
    eventually test -s records
    assert_equal "$(jq -r .url records)" "$quick/a.html"
}

@test "TLS is verified, and HTTP/2 is used" {
    make_certificates
    page site/index.html private
    SCHEME=https LISTEN='ssl http2' start_nginx "ssl_certificate $PWD/server.pem; ssl_certificate_key $PWD/server.key;"
    fetch "$URL/"
    assert_json '[.op, .reason.code]' '["keep","tls"]'
    fetch "https://localhost:$PORT/" -o 'CAFile ca.pem'
    assert_json .reason.code tls
    fetch "$URL/" -o 'CAFile ca.pem'
    assert_json .status 200
    assert_requests HTTP/2 1
}

@test "a proxy comes from the configuration or the environment" {
    start_mock
    fetch http://origin.invalid/a -o "Proxy $URL" -o 'ProxyAuthBasic u:p'
    assert_json '.body | contains("proxied Basic dTpw")' true
    http_proxy=$URL fetch http://origin.invalid/b
    assert_requests '^http://origin.invalid/[ab] 200' 2
}

@test "a passing failure is retried, but not for ever" {
    start_mock
    fetch "$URL/flaky?status=503&times=2"
    assert_json .status 200
    fetch "$URL/flaky?status=500&times=9"
    assert_json '[.status, .op]' '[500,"keep"]'
    assert_requests 'status=500' 3
}

@test "Retry-After is obeyed, up to MaxWait" {
    start_mock
    fetch "$URL/flaky?status=429&times=1&wait=2"
    assert_json .status 200
    requests | awk '{ gap = $3 - last; last = $3 } END { exit !(NR == 2 && gap >= 2) }'

    forget_requests
    output=$(ds-list "$URL/flaky?status=429&times=1&wait=9999" "$URL/next" | ds-fetch -o 'HostConnections 1')
    assert_json '[.status, .op]' $'[429,"keep"]\n[429,"keep"]'
    assert_requests . 1
}

@test "the type of a file comes from AddType, its extension or its start" {
    put a.HTM '<b>x'
    put notes '<!DOCTYPE html>x'
    put README plain
    put b.dat plain
    output=$(ds-list a.HTM notes README b.dat | ds-fetch -o 'AddType "text/x-mine; charset=koi8-r" *.dat')
    assert_json '"\(.type) \(.charset)"' $'text/html null\ntext/html null\ntext/plain null\ntext/x-mine koi8-r'
}

@test "a named pipe is refused, not waited for" {
    mkfifo pipe
    fetch pipe
    assert_json .reason.message 'it is not a regular file'
}

@test "bodies beyond the budget for memory wait in files, and come out whole" {
    mkdir site
    seq 2000000 >site/big.txt
    start_nginx
    output=$(seq -f "$URL/big.txt?%g" 4 | ds-list - | ds-fetch | jq -r .digest | uniq -c)
    assert_equal "$output" "      4 $(ds-list site/big.txt | ds-fetch | jq -r .digest)"
}

@test "a run fetches only the start of a video" {
    page site/index.html home film.mp4
    truncate -s 50M site/film.mp4
    start_nginx "access_log $PWD/sizes sizes;"
    ds-run "$URL/"
    assert_hits film film.mp4
    assert_equal "$(ds-list --stored | jq 'select(.truncated).size')" $((50 << 20))
    eventually test "$(wc -l <sizes)" -ge 3
    (($(sort -n sizes | tail -n 1) < 25 << 20))
}
