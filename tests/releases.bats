#!/usr/bin/env bats
# The store and the dump of each release, from fixtures/make-release, open whole.

load support/common

assert_whole() {
    run -0 ds-query --batch -n 0 --format url <"$1/queries"
    assert_equal "$(sort <<<"$output")" "$(sort "$1/hits")"
    assert_equal "$(ds-sites find --format url readme)" ftp://ftp.invalid/README
    assert_why http://intranet.invalid/missing.html 404
    assert_equal "$(ds-list --stored --fields | jq -cS '{url, fields}')" "$(<"$1/documents")"
    for domain in default notes; do
        ds-index --domain "$domain" --check
    done
}

@test "a store of each release is searched, read and written" {
    for release in "$ROOT"/tests/fixtures/releases/*/; do
        rm -rf .ds
        cp -r "$release/store" .ds
        assert_whole "$release"
        ds-index --rebuild
        assert_whole "$release"
        record new pager | ds-index
        assert_hits pager new http://intranet.invalid/leave.html
    done
}

@test "a dump of each release is restored" {
    for release in "$ROOT"/tests/fixtures/releases/*/; do
        rm -rf .ds
        ds-index --restore <"$release/dump.zst"
        assert_whole "$release"
    done
}
