#!/usr/bin/env bats
# ds-mcp and the route /mcp.

load support/common
load support/servers
load support/rights-scenarios

memos() {
    { record https://x/open 'memo on lunch'; guarded https://x/pay 'memo on pay' '["group:hr"]'; } | ds-index
}

# call TOOL ARGUMENTS [FLAG]...
call() {
    run -0 ds-mcp "${@:3}" <<<"{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"$1\",\"arguments\":$2}}"
}

# post BODY [CURL_FLAG]...: prints the status, and the error's code if there is one.
post() {
    curl -s -o body -w '%{http_code}' -H 'Content-Type: application/json' --data-binary "$1" "${@:2}" "${URL}mcp"
    jq -j '.error.code? // empty | " \(.)"' body
}

@test "the official client speaks both revisions over both transports, with the reader's rights" {
    require_unpacked npm/node_modules/@modelcontextprotocol
    accounts
    memos
    serve --user-header X-User
    client() { run -0 node "$ROOT/tests/support/mcp_client.mjs" "$UNPACKED/npm" "$revision" "$@"; }
    for revision in 2025-11-25 2026-07-28; do
        start="{\"revision\":\"$revision\",\"tools\":[\"search\",\"fetch\"],\"found\":[\"https://x/open\""
        client ds-mcp
        assert_output "$start"',"https://x/pay"],"read":"memo on pay\n"}'
        client "${URL}mcp" ann
        assert_output "$start"',"https://x/pay"],"read":"memo on pay\n"}'
        client ds-mcp --as bob
        assert_output "$start"'],"read":null}'
        client "${URL}mcp" bob
        assert_output "$start"'],"read":null}'
    done
}

@test "search gives passages with title, link and date, obeys limits, and stays small" {
    put share/leave.html '<title>Leave</title><h2 id=carry>Carrying over</h2><p>Five days may be carried over.'
    for number in {1..25}; do
        put "share/$number.txt" "$(seq -f "days of number$number and %g" 400)"
    done
    ds-run share
    call search '{"query":"how many days can be caried over","type":"html"}'
    assert_json '.result.structuredContent | [.total, .results[0].title, .results[0].date, .results[0].passages[0].heading]' \
        '[1,"Leave","2023-11-14","Carrying over"]'
    assert_json '.result | (.content[0].text | fromjson) == .structuredContent' true
    assert_output --partial 'showing results for'

    call search '{"query":"days","limit":1000}'
    assert_json '.result | [(.content[0].text | length < 33000), (.structuredContent.note | test("did not fit"))]' '[true,true]'
    for case in '{}|query is missing' '{"query":3}|must be a string' '{"query":"a","after":"May"}|2026-03-15' \
        '{"query":"a","author":"b"}|no argument' '{"query":"a","limit":0}|whole number' '[]|must be an object'; do
        call search "${case%|*}"
        assert_json .result.isError true
        assert_output --partial "${case#*|}"
    done
}

@test "fetch gives the whole Markdown in pages, and reads neither the disk nor the network" {
    put share/long.html "<title>Long</title>$(seq -f '<p>Absatz über Nummer %g' 2500)"
    put secret.txt secret
    ds-run share
    url=file://$PWD/share/long.html
    rm -r share
    for page in 1 2 3 4; do
        call fetch "{\"url\":\"$url\",\"page\":$page}"
        jq -j .result.structuredContent.text <<<"$output" >>pages
    done
    assert_json '.result.structuredContent | [.pages, .next_page]' '[4,null]'
    ds-show "$url" | cmp - pages

    start_nginx
    for arguments in "{\"url\":\"file://$PWD/secret.txt\"}" "{\"url\":\"$URL/\"}" "{\"url\":\"$url\",\"page\":5}"; do
        call fetch "$arguments"
        assert_json .result.isError true
    done
    assert_equal "$(requests)" ''
}

@test "a bad message gets an error, a notification gets nothing, and the session goes on" {
    run -0 ds-mcp < <(printf '%s\n' 'not json' '[]' '{"jsonrpc":"2.0","method":"notifications/initialized"}' \
        '{"jsonrpc":"2.0","id":null,"method":"ping"}' '{"jsonrpc":"2.0","id":1,"method":"nothing"}' \
        '{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"delete"}}' "$(head -c 2M /dev/zero | tr '\0' x)" \
        '{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"search","arguments":{"query":"a"}}}' \
        $'{"jsonrpc":"2.0","id":"z","method":"ping"}\r')
    assert_equal "$(jq -c '[.id, .error.code // .result.isError]' <<<"$output" | xargs)" \
        '[null,-32700] [null,-32600] [null,-32600] [1,-32601] [2,-32602] [null,-32700] [3,true] [z,null]'
}

@test "/mcp checks the origin, the method, the type, the size and the headers" {
    memos
    serve --allow-origin https://portal.example --no-copies
    list='{"jsonrpc":"2.0","id":1,"method":"tools/list"}'
    assert_equal "$(post "$list")" 200
    assert_equal "$(jq -c '[.result.tools[].name]' body)" '["search"]'
    assert_equal "$(post "$list" -H "Origin: ${URL%/}")" 200
    assert_equal "$(post "$list" -H 'Origin: https://portal.example')" 200
    assert_equal "$(post "$list" -H 'Origin: https://evil.example')" 403
    assert_equal "$(post "$list" -H 'Origin: null')" 403
    assert_equal "$(post '{"jsonrpc":"2.0","method":"notifications/initialized"}')" 202
    assert_equal "$(post "$list" -X GET -G)" 405
    assert_equal "$(curl -so /dev/null -w '%{http_code}' -d "$list" "${URL}mcp")" 415
    head -c 2M /dev/zero >large
    assert_equal "$(post @large)" 413
    assert_equal "$(post "$list" -H 'MCP-Protocol-Version: 1999-01-01')" '400 -32022'

    stateless() {
        jq -c --arg method "$1" --arg revision "$2" '.method = $method | .params._meta =
            {"io.modelcontextprotocol/protocolVersion": $revision, "io.modelcontextprotocol/clientCapabilities": {}}' <<<"$list" >message
        post @message -H "MCP-Protocol-Version: $2" -H "Mcp-Method: ${3:-$1}"
    }
    assert_equal "$(stateless server/discover 2026-07-28)" 200
    assert_equal "$(stateless tools/list 2026-07-28 tools/call)" '400 -32020'
    assert_equal "$(stateless tools/list 2031-01-01)" '400 -32022'
    assert_equal "$(stateless ping 2026-07-28)" '404 -32601'
}

@test "/mcp works as CGI, for the user that the web server names" {
    accounts
    memos
    message='{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"search","arguments":{"query":"memo"}}}'
    for case in ann:2 bob:1; do
        run -0 env GATEWAY_INTERFACE=CGI/1.1 REQUEST_METHOD=POST PATH_INFO=/mcp CONTENT_TYPE=application/json \
            CONTENT_LENGTH=${#message} REMOTE_USER="${case%:*}" ds-serve <<<"$message"
        assert_equal "$(jq .result.structuredContent.total <<<"${lines[-1]}")" "${case#*:}"
    done
}
