#!/usr/bin/env bats
# A ledger that is lost, altered or read-only.

load support/common

alter() {
    sqlite3 .ds/default/ledger.db 'PRAGMA wal_checkpoint(TRUNCATE)' >/dev/null
    LC_ALL=C sed -i "$1" .ds/default/ledger.db
}

@test "no command makes an empty ledger beside the index of a lost one" {
    put docs/a.txt word
    ds-run docs
    ds-dump >backup
    rm .ds/default/ledger.db*
    for command in ds-run 'ds-run docs' 'ds-list --due docs' ds-index 'ds-index --check' 'ds-index --rebuild'; do
        # shellcheck disable=SC2086  # a command and its flags
        run -2 $command </dev/null
        assert_output --partial 'ledger.db is missing'
        assert [ ! -e .ds/default/ledger.db ]
    done
    assert_count word 1
    ds-index --restore --rebuild <backup
    ds-run
    assert_count word 1
}

@test "a command that fails creates no store" {
    run -2 ds-run
    run -75 ds-run typo
    run -2 ds-list --due
    assert [ ! -e .ds ]
}

@test "an empty ledger does not replace another's index without --force" {
    export DS_OPTIONS='DBAddr shared'
    record a word | ds-index -d first
    run -2 ds-index </dev/null
    run -2 ds-index --rebuild
    assert_output --partial --force
    assert_equal "$(ds-query -d shared --count word)" 1
    ds-index --rebuild --force
    run -1 ds-query -d shared word
}

@test "an altered document is named, and the next run fetches it again" {
    put docs/a.txt 'pay 1000'
    put docs/b.txt other
    ds-run docs
    alter 's/pay 1000/pay 9000/'
    for command in ds-dump 'ds-list --stored --fields' 'ds-index --check' 'ds-index --check'; do
        # shellcheck disable=SC2086  # a command and its flags
        run -2 $command
        assert_output --regexp 'damaged.*docs/a.txt|docs/a.txt is damaged'
    done
    assert_count 1000 1
    ds-run
    ds-index --check
    ds-index --rebuild
    assert_count 1000 1
}

@test "an index that is filled from the ledger gets no document whose row was altered" {
    put docs/a.txt 'pay 1000'
    put docs/b.txt other
    for change in "content = replace(content, '1000', '9000')" 'modified = 5' 'source = 9' 'shown = 0' "url = url || 'x'"; do
        rm -rf .ds second
        ds-run docs
        sqlite3 .ds/default/ledger.db "UPDATE document SET $change WHERE url LIKE '%a.txt'"
        run -75 ds-index -o 'DBAddr second' </dev/null
        assert_output --regexp 'damaged copy of .*docs/a.txt'
        assert_count 'pay OR other' 1
        ds-run
        assert_count 1000 1
    done
}

@test "a rebuild leaves an altered document out until the next run" {
    put docs/a.txt 'pay 1000'
    put docs/b.txt other
    ds-run docs
    alter 's/pay 1000/pay 9000/'
    run -75 ds-index --rebuild
    assert_hits 9000
    assert_why docs/a.txt damaged
    ds-run
    assert_count 1000 1
}

@test "a store is checked and read in a folder that cannot be written, even without its log" {
    put docs/a.txt word
    ds-run docs
    for _ in with without; do
        chmod -R a-w .ds
        unprivileged ds-index --check
        run -0 unprivileged ds-why docs/a.txt
        chmod -R u+w .ds
        rm -f .ds/default/{*-wal,*-shm,*lock}
    done
}
