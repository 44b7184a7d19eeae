#!/usr/bin/env bats
# The store and the dump of each release, from fixtures/make-release, open whole.

load support/common

assert_whole() {
    run -0 ds-query --batch -n 0 --format url <"$1/queries"
    assert_equal "$(sort <<<"$output")" "$(sort "$1/hits")"
    assert_equal "$(ds-sites find --format url readme)" ftp://ftp.invalid/README
    assert_why http://intranet.invalid/missing.html 404
    # A store keeps the bare URL of an erased document among its pages, and a dump does not.
    assert_equal "$(ds-list --stored --fields | jq -cS 'select(.fields or .url != "staff/leaked") | {url, fields}')" "$(<"$1/documents")"
    for domain in "$1"/store/*/; do
        ds-index --domain "$(basename "$domain")" --check
    done
    [[ ! -d $1/store/staff ]] || assert_staff "$1"
}

# The domain "staff" holds what 0.3.0 began to store: rights, vectors and erasures.
assert_staff() {
    assert_equal "$(ds-query --domain staff --format url --as root month)" staff/pay
    assert_equal "$(ds-query --domain staff --format url --as nobody month)" staff/lunch
    assert_equal "$(ds-dump | jq -cS 'select(.vectors) | {url, vectors}')" "$(<"$1/vectors")"
    assert_equal "$(ds-erase --list | jq -r .url)" staff/leaked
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

OLDEST=$ROOT/tests/fixtures/releases/0.1.0

ledger() {
    sqlite3 -bail .ds/default/ledger.db "$@"
}

# All that the tools which only read can say of the store.
read_all() {
    "$@" ds-list --stored --fields
    "$@" ds-dump
    "$@" ds-why http://intranet.invalid/leave.html
    "$@" ds-sites find readme
    "$@" ds-query pager
    "$@" ds-index --check
}

@test "readers leave a store of each release as it is, and need no right to write" {
    for release in "$ROOT"/tests/fixtures/releases/*/; do
        rm -rf .ds
        cp -r "$release/store" .ds
        chmod -R a-w .ds
        read_all unprivileged >read-only
        chmod -R u+w .ds
        read_all | cmp - read-only
        diff -r -x '*-wal' -x '*-shm' -x '*lock' "$release/store" .ds
    done
}

@test "the first writer migrates a ledger, which then says the same and has the tables of a new one" {
    cp -r "$OLDEST/store" .ds
    read_all >before
    run -0 ds-index -v </dev/null
    assert_output --partial 'ledger.db now has format 3'
    read_all | cmp - before
    assert_equal "$(ledger 'PRAGMA user_version')" 3

    ds-index -d new </dev/null
    tables="SELECT s.type, s.name, c.name, c.pk FROM sqlite_schema s LEFT JOIN pragma_table_info(s.name) c ORDER BY 2, c.cid"
    assert_equal "$(ledger "$tables")" "$(sqlite3 new/default/ledger.db "$tables")"
}

@test "a migration keeps held changes, the last pipe and the count of sources" {
    cp -r "$OLDEST/store" .ds
    ledger "INSERT INTO held SELECT *, 7, '', NULL, NULL FROM page WHERE url LIKE '%leave.html'" \
        "UPDATE run SET pipeline = 'cat'" "UPDATE sqlite_sequence SET seq = 40 WHERE name = 'source'"
    ds-index </dev/null
    assert_equal "$(ledger 'SELECT likeness FROM held JOIN page USING (id, url, kind, details)')" 7
    assert_equal "$(ledger 'SELECT subject, pipe FROM source')" 'http://intranet.invalid/|cat'
    assert_equal "$(ledger "SELECT seq FROM sqlite_sequence WHERE name = 'source'")" 40
}

@test "a dry run leaves an earlier store as it is" {
    cp -r "$OLDEST/store" .ds
    put docs/a.txt word
    run -0 ds-run --dry-run docs
    assert_output --partial docs/a.txt
    assert_equal "$(ledger 'PRAGMA user_version')" 1
}

@test "the first writer rebuilds an index of format 1, which then finds documents by their names" {
    cp -r "$OLDEST/store" .ds
    assert_hits wal.html
    record new pager | ds-index
    assert_count pager 2
    assert_hits wal.html http://intranet.invalid/wal.html
    assert [ ! -e .ds/default/index/00000001.seg ]
    ds-index --check
}

@test "the first run after an upgrade reads unchanged documents again, and the second does not" {
    cp -r "$OLDEST/store" .ds
    cp -r "$ROOT/pipelines/sample" site
    page site/start.html start leave.html
    export DS_OPTIONS="Alias http://intranet.invalid/ file:$PWD/site/"$'\nRobots no'
    # The same file under the same validator: only the parser has changed.
    ledger "UPDATE page SET etag = '$(ds-list site/leave.html | ds-fetch | jq -r .etag)' WHERE url LIKE '%leave.html'"
    for expected in 200 304; do
        ds-run -q --force --pipe 'ds-fetch | tee -a fetched | ds-parse' http://intranet.invalid/start.html
        assert_equal "$(jq 'select(.url | endswith("leave.html")).status' fetched)" "$expected"
        rm fetched
    done
}

@test "a document of format 1, which has no checksum, is still not indexed once it is damaged" {
    cp -r "$OLDEST/store" .ds
    sqlite3 .ds/notes/ledger.db "UPDATE document SET content = (SELECT content FROM document WHERE url = 'note/9') WHERE url = 'note/8'"
    rm -r .ds/notes/index
    run -75 ds-index --domain notes </dev/null
    assert_output --partial 'damaged copy of note/8'
    assert_hits n9 note/9
}
