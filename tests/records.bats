#!/usr/bin/env bats
# The record, the stage loop and the options that all tools share.

load support/common

@test "a stage forwards byte for byte the lines that it has nothing to do with" {
    line='{ "z": 1.50, "url": "x", "fields": {"b": "\u00e9"} }'
    for tool in ds-fetch ds-parse ds-filter; do
        run -0 "$tool" <<<"$line"
        assert_output "$line"
    done
}

@test "unknown keys pass through every stage, and null is absent" {
    put a.txt text
    output=$(ds-list a.txt | jq -c '.mine = {a: [1, "x"]} | .op = null' | ds-fetch | ds-parse | ds-filter)
    assert_json '[.mine, .fields.body, .body]' '[{"a":[1,"x"]},"text\n",null]'
}

@test "records survive jq between any two stages" {
    cp -r "$ROOT/pipelines/sample" docs
    printf 'caf\xe9 \x00\x01 \xff' >docs/$'odd\xff\n"name.txt'
    printf 'tab\t"quote" \\ \x7f \xe2\x80\xa8 \xf0\x9f\x98\x80' >docs/escapes.txt
    head -c 5000 /dev/urandom >docs/noise.png
    index docs
    ds-list docs | jq -c . | ds-fetch | jq -c . | ds-parse | jq -c . | ds-filter | jq -c . | ds-index -d other

    stored() { ds-list --stored --fields -d "$1" | jq -cS 'del(.fetched)'; }
    assert_equal "$(stored other)" "$(stored .ds)"
    assert_equal "$(stored other | wc -l)" 8
}

@test "a malformed line is reported by number and costs only itself" {
    { record a one; echo '{"url": tru}'; echo; echo '{"fields": {}}'; echo '{"url": "c", "depth": "x"}'; record b one; } >input
    run -2 ds-index <input
    assert_line --regexp '^ds-index: line 2: not valid JSON'
    assert_line 'ds-index: line 4: the record has no "url"'
    assert_line --regexp '^ds-index: line 5: "depth" must be'
    assert_hits one a b
}

@test "a BOM, CRLF and a missing last line end change nothing" {
    printf '\xef\xbb\xbf%s\r\n\r\n%s' "$(record a one)" "$(record b one)" | ds-index
    assert_hits one a b
}

@test "every stage flushes while its input stays open" {
    put a.txt early
    mkfifo names
    spawn bash -c 'ds-list - <names | ds-fetch | ds-parse | ds-filter | ds-index'
    exec {writer}>names
    echo a.txt >&"$writer"
    eventually ds-query -q early
    exec {writer}>&-
    wait "$pid"
    assert_hits early a.txt
}

@test "a closed pipe ends a tool quietly" {
    seq -f 'http://h/%g' 100000 >names
    run -0 bash -o pipefail -c 'ds-list - <names | ds-filter | ds-parse | head -n 1'
    assert_output '{"url":"http://h/1"}'
}

@test "a full disk under standard output is an error" {
    run -2 bash -c 'ds-list http://h/ >/dev/full'
    assert_output --partial 'No space left'
}

@test "every tool has help and a version, and refuses what it does not know" {
    for main in "$ROOT"/tools/ds-*.cpp; do
        tool=$(basename "$main" .cpp)
        run -0 "$tool" --help
        assert_line --partial "Usage: $tool"
        run -0 "$tool" --version
        assert_output --regexp "^$tool [0-9]"
        run -2 "$tool" --no-such-flag
        assert_output --partial "$tool: unknown option --no-such-flag"
    done
}

@test "the store and the domain come from flags or the environment" {
    record a one | DS_STORE=elsewhere ds-index --domain second
    run -0 ds-query -d elsewhere --domain second --format url one
    assert_output a
    run -2 ds-query -d elsewhere --domain default one
    run -2 ds-index --domain ../up </dev/null
}

@test "a date before the year 1000 keeps its four digits" {
    run -0 ds-parse <<<'{"url":"x:a","modified":"0001-01-01T00:00:00Z","type":"text/plain","body":"a"}'
    assert_json .modified 0001-01-01T00:00:00Z
}
