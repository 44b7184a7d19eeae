#!/usr/bin/env bats
# Inputs that are large in one respect, and the memory that the tools take for them.

load support/common

# within MEBIBYTES COMMAND...
within() {
    local peak=$BATS_TEST_TMPDIR/peak.$BASHPID
    /usr/bin/time -f %M -o "$peak" "${@:2}" || return
    is_sanitized || (($(<"$peak") <= $1 * 1024)) || fail "$2 took $(($(<"$peak") / 1024)) MiB, not at most $1"
}

@test "a document of a million different words is indexed within IndexMemory and a few copies of its text" {
    seq 1000000 2000000 >numbers.csv
    ds-list numbers.csv | ds-fetch | ds-parse >record
    within 90 ds-index -o 'IndexMemory 16M' <record
    assert_hits '1000000 "1499999 1500000" 2000000' numbers.csv
    assert_hits '"1500000 1499999"'
    assert_equal "$(cd .ds/default/index && echo *)" '00000001.seg manifest'
    ds-index --check
}

@test "a search among 100,000 names of sections needs little memory, whichever of them it names" {
    jq -cn 'range(100000) | {url: "row/\(.)", fields: {"name\(.)": "common word\(. % 10)"}}' | ds-index
    assert_equal "$(within 60 ds-query --count '"common word3"')" 10000
    assert_equal "$(within 60 ds-query --any --count name{1..40}:common)" 40
}

@test "a stage holds a long record at most twice, and a run of them takes no more" {
    head -c 30M /dev/zero | tr '\0' a >a.txt
    ln a.txt b.txt
    ds-list a.txt b.txt | ds-fetch | within 90 ds-parse >parsed
    within 90 ds-filter <parsed >filtered
    cmp parsed filtered
    cmp <(jq -j .fields.body filtered) <(cat a.txt b.txt)
}

@test "a long body of control characters travels in base64, and a short one as a string" {
    head -c 5M /dev/zero >long.txt
    head -c 5 /dev/zero >short.txt
    cmp <(ds-list long.txt | ds-fetch | jq -r .body64 | base64 -d) long.txt
    assert_equal "$(ds-list short.txt | ds-fetch | jq '.body | length')" 5
}
