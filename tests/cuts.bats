#!/usr/bin/env bats
# An answer that is cut short, at whatever byte, costs no document.

load support/common
load support/servers

cut_everywhere() {
    python3 "$ROOT/tests/support/cuts.py" "$1"
}

@test "a plain response is cut at every byte" {
    cut_everywhere plain
}

@test "a chunked response is cut at every byte" {
    cut_everywhere chunked
}

@test "a gzip response of two members is cut at every byte" {
    cut_everywhere gzip
    rm -r store fresh
    cut_everywhere 'gzip chunked'
}

@test "a response that only the connection's end closes is cut at every byte, and leaves no validator" {
    cut_everywhere open
    assert_equal "$(ds-list -d store --stored | jq -s 'map(select(.etag)) | length')" 0
    rm -r store fresh
    cut_everywhere 'open gzip'
}

@test "the dialogue with an FTP server is cut at every byte" {
    cut_everywhere ftp
}

@test "the dialogue with a news server is cut at every byte" {
    cut_everywhere news
}

@test "a program's output is cut at every byte" {
    cut_everywhere program
}

@test "a program's compressed output is cut at every byte" {
    cut_everywhere 'program gzip'
}

@test "a part or a 304 that was not asked for is a failed fetch" {
    leaves 5
    start_nginx
    ds-run "$URL/"
    etag=$(ds-list --stored | jq -r 'select(.depth == 0 and .op == "put").etag')
    restart_nginx 'location = / { default_type text/html; add_header ETag new; return 206 "<p>half"; }'
    run -75 ds-run
    assert_output --partial 'status 206'
    assert_count 'home OR leaf' 6
    assert_equal "$(ds-list --stored | jq -r 'select(.depth == 0 and .op == "put").etag')" "$etag"

    restart_nginx 'return 304;'
    run -0 ds-fetch -o 'Retries 0' < <(ds-list "$URL/")
    assert_json '[.op, .reason.message]' '["keep","the server answered 304 without being asked"]'
}
