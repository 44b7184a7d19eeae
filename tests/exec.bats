#!/usr/bin/env bats

load support/common
load support/servers

# program FILE SHELL-TEXT
program() {
    put "$1" "#!/bin/sh"$'\n'"$2"
    chmod +x "$1"
}

ok='printf "HTTP/1.0 200 OK\r\nContent-Type: text/plain\r\n\r\n"'

execute() {
    output=$(ds-list "$@" | ds-exec --allow bin)
}

@test "exec: gets the query as its one argument, and a clean environment" {
    program bin/p "$ok"'; echo "$# $1 ${SECRET:-clean}"'
    SECRET=leak execute "exec:$PWD/bin/p?a=b&d=%20;\$(id)"
    assert_json '[.status, .type, .body]' '[200,"text/plain","1 a=b&d=%20;$(id) clean\n"]'
    execute "exec:$PWD/bin/p"
    assert_json .body '0  clean'
}

@test "cgi: gets a CGI/1.1 environment and no argument" {
    program bin/sub/p 'echo Content-type: text/plain; echo; echo "$# $GATEWAY_INTERFACE $REQUEST_METHOD $QUERY_STRING $PATH_INFO $SCRIPT_NAME"'
    execute "cgi:$PWD/bin/sub/p/x%20y/z?a=b&d=e"
    assert_json .body "0 CGI/1.1 GET a=b&d=e /x y/z $PWD/bin/sub/p"
}

@test "the head is a status line or CGI headers, after any interim responses" {
    program bin/p 'cat "../$1"'
    answer() { printf '%b' "$1" >answer && execute "exec:$PWD/bin/p?answer"; }
    answer 'Status: 404 Not Found\nContent-Type: text/html\n\ngone'
    assert_json '[.status, .op]' '[404,"delete"]'
    answer 'Location: http://h/new\r\n\r\n'
    assert_json '[.status, .links[0].url]' '[302,"http://h/new"]'
    answer 'HTTP/1.1 200 Connection established\r\n\r\nHTTP/1.1 100 Continue\r\n\r\nHTTP/2 200\r\ncontent-type: text/plain\r\n\r\nHTTP/1.1 is text'
    assert_json '[.status, .body]' '[200,"HTTP/1.1 is text"]'
    answer 'Warning: no database\n\n'
    assert_json '[.op, (.reason.message | contains("neither a status line"))]' '["keep",true]'
}

@test "a packed body is unpacked by ds-parse" {
    program bin/p 'printf "Content-Type: text/plain\nContent-Encoding: gzip\n\n"; echo packed | gzip'
    output=$(ds-list "cgi:$PWD/bin/p" | ds-exec --allow bin/p | ds-parse)
    assert_json .fields.body packed
}

@test "a crash, a hang and endless output cost one document each" {
    program bin/crash "$ok"'; echo out of luck >&2; kill -SEGV $$'
    program bin/fail 'echo no database >&2; exit 3'
    program bin/hang 'echo stuck >&2; sleep 600 & echo $! >../child; wait'
    program bin/flood 'echo flooding >&2; yes'
    program bin/long "$ok; yes"
    program bin/good "$ok; echo fine"
    output=$(ds-list "exec:$PWD/bin/"{crash,fail,hang,flood,long,good} | ds-exec --allow bin -o 'DocTimeOut 3' -o 'MaxDocSize 1K' | sort)
    assert_json '"\(.op) \(.reason.message // .size | tostring | sub(".*/bin/"; ""))"' 'keep crash was killed by SIGSEGV: out of luck
keep fail failed with exit status 3: no database
keep flood printed more than MaxDocSize, and no headers: flooding
put 5
keep hang was stopped after 3 s (DocTimeOut): stuck
put 1024'
    eventually are_gone "$(<child)"
}

@test "a lingering grandchild is ended and costs nothing" {
    program bin/p "$ok"'; echo fine; sleep 600 & echo $! >../child'
    execute "exec:$PWD/bin/p"
    assert_json .body fine
    eventually are_gone "$(<child)"
}

@test "programs run side by side" {
    program bin/p 'touch "../$1"; until [ -e ../1 ] && [ -e ../2 ] && [ -e ../3 ]; do sleep 0.05; done; '"$ok"
    execute "exec:$PWD/bin/p?"{1,2,3}
    assert_json .status $'200\n200\n200'
}

@test "only what was named runs" {
    program other/p "touch $PWD/ran"
    program bin/named "$ok"
    program bin/named2 "touch $PWD/ran"
    ln -s ../other/p bin/link
    run -0 ds-exec < <(ds-list "exec:$PWD/other/p")
    assert_json '[.op, (.reason.message | contains("--allow"))]' '["keep",true]'
    {
        printf '{"url":"%s"}\n' "cgi:$PWD/bin/"{link,../other/p,..%2Fother/p,%2e%2e/other/p} | ds-exec --allow bin
        ds-list "exec:$PWD/bin/named2" | ds-exec --allow bin/named
        ds-list "exec:$PWD/bin/named2" | ds-exec -o "Server exec:$PWD/bin/named"
    } >records
    assert_equal "$(jq -c '[has("reason"), has("body")]' records | sort -u)" '[true,false]'
    assert [ ! -e ran ]
}

@test "a program is crawled by its links, which cannot give it an option" {
    program bin/p 'echo "$1" >>../arguments; printf "Content-Type: text/html\n\nword $1 <a href=?next></a><a href=?--wipe></a>"'
    ds-run "exec:$PWD/bin/p?start"
    assert_hits word "exec:$PWD/bin/p?"{start,next}
    assert_equal "$(<arguments)" $'start\nnext'
}

@test "a program that has gone missing deletes nothing" {
    program bin/p "$ok; echo word"
    ds-run "exec:$PWD/bin/p"
    rm bin/p
    run -75 ds-run
    assert_output --partial 'cannot start'
    assert_count word 1
}

@test "the cgi-bin alias indexes a site without its server" {
    page htdocs/index.html home 'cgi-bin/p/more?a=b' cgi-bin/missing
    program cgi-bin/p 'printf "Content-Type: text/plain\n\n%s\n" "$SERVER_NAME $SCRIPT_NAME $PATH_INFO $QUERY_STRING"'
    printf '%s\n' 'Server http://www.invalid/' "Alias http://www.invalid/cgi-bin/ cgi:$PWD/cgi-bin/" \
        "Alias http://www.invalid/ file://$PWD/htdocs/" >ds.conf
    ds-run -c ds.conf
    run -0 ds-query more
    assert_json '[.url, .snippet]' '["http://www.invalid/cgi-bin/p/more?a=b","www.invalid /cgi-bin/p /more a=b"]'
    assert_hits home http://www.invalid/index.html
}

@test "the curl.sh alias works, and no link adds an option or a command, even to a careless script" {
    page site/index.html home a.html "a.html?x -o $PWD/ran" "a.html?;touch\${IFS}ran" 'a.html?`touch ran`'
    page site/a.html word
    start_nginx
    program bin/careless.sh 'curl -gi $1 2>/dev/null'
    cp "$ROOT/pipelines/curl.sh" bin
    for script in careless.sh curl.sh; do
        ds-run -m -o "Alias http:// exec:$PWD/bin/$script?http://" "$URL/"
        assert_hits word a.html
    done
    assert_requests ' 200 .* curl/' 10
    assert_equal "$(find . -name ran)" ''
}
