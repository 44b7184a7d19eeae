#!/usr/bin/env bats

load support/common

# rows FIRST LAST WORD
rows() {
    seq "$1" "$2" | awk -v word="$3" '{ printf "{\"url\":\"r%d\",\"fields\":{\"body\":\"%s n%d m%d\"}}\n", $1, word, $1, $1 % 97 }'
}

# Inverts the byte at a share (in percent) of the file.
damage() {
    python3 - "$@" <<'END'
import pathlib, sys
file = pathlib.Path(sys.argv[1])
data = bytearray(file.read_bytes())
data[(len(data) - 1) * int(sys.argv[2]) // 100] ^= 0xFF
file.write_bytes(data)
END
}

@test "put replaces, keep leaves and delete removes" {
    { record a old; record b old; record c old; } | ds-index
    { record a new; echo '{"url":"b","op":"keep"}'; echo '{"url":"c","op":"delete"}'; echo '{"url":"d","op":"delete"}'; } | ds-index
    assert_hits old b
    assert_hits new a
}

@test "a put without fields names ds-parse and blanks nothing" {
    put a.txt text
    index a.txt
    run -2 bash -c 'ds-list a.txt | ds-fetch | ds-index'
    assert_output --partial ds-parse
    assert_hits text a.txt
}

@test "unchanged documents leave the index untouched" {
    rows 1 100 word | ds-index
    before=$(ls -li --full-time .ds/default/index)
    rows 1 100 word | ds-index
    assert_equal "$(ls -li --full-time .ds/default/index)" "$before"
}

@test "empty input makes an empty index" {
    ds-index </dev/null
    run -1 ds-query word
}

@test "a small memory budget gives the same answers, and segments are merged" {
    rows 1 5000 word | ds-index -d roomy
    rows 1 5000 word | ds-index -o 'IndexMemory 32K'
    assert_equal "$(ds-query -n 0 'm5 OR n77')" "$(ds-query -d roomy -n 0 'm5 OR n77')"
    segments=(.ds/default/index/*.seg)
    assert [ "${#segments[@]}" -lt 8 ]
    assert [ "$(basename "${segments[-1]}" .seg)" -gt 16 ]
}

@test "a second writer is turned away while a reader is not" {
    record a one | ds-index
    mkfifo input
    spawn bash -c 'exec ds-index <input'
    exec {writer}>input
    record b two >&"$writer"
    eventually ds-query -q two
    run -75 ds-index </dev/null
    assert_output --partial locked
    assert_hits one a
}

@test "after kill -9 at any moment the store opens with all that was committed" {
    count_committed() {
        committed=$(sqlite3 .ds/default/ledger.db "SELECT count(*) FROM document WHERE instr(content, 'round$round ')")
    }
    has_committed() { count_committed && ((committed > 0)); }
    rows 1 500 safe | ds-index
    for round in {1..15}; do
        rows 501 40000 "round$round" >input
        spawn ds-index -o 'IndexMemory 1M' <input
        sleep "0.$(printf %03d $((round * 37)))"
        ((round < 15)) || eventually has_committed
        stop "$pid"

        assert_count safe 500
        count_committed
        ds-index </dev/null
        assert_count "round$round" "$committed"
        ds-index --check
    done
    ((committed > 0))
}

@test "a damaged segment is reported by name, and --rebuild mends it" {
    rows 1 3000 word | ds-index
    expected=$(ds-query m5)
    for share in 0 30 60 90 100; do
        segment=$(echo .ds/default/index/*.seg)
        damage "$segment" "$share"
        run -2 ds-index --check
        assert_output --partial "$segment"
        assert_output --partial --rebuild
        run ds-query m5
        [[ $output == "$expected" || ($status == 2 && $output == *"$segment"*) ]]
        ds-index --rebuild
        ds-index --check
        assert_equal "$(ds-query m5)" "$expected"
    done
}

@test "a missing or cut segment and a damaged manifest are mended too" {
    rows 1 100 word | ds-index
    for harm in 'rm ./*.seg' 'truncate -s 100 ./*.seg' 'truncate -s 0 manifest'; do
        (cd .ds/default/index && eval "$harm")
        run -2 ds-query word
        assert_output --partial --rebuild
        ds-index --rebuild
        assert_count word 100
    done
}

@test "a removed index, or one from a backup, catches up with the ledger" {
    rows 1 10 word | ds-index
    cp -r .ds/default/index backup
    echo '{"url":"r1","op":"delete"}' | ds-index
    rm -r .ds/default/index
    ds-index </dev/null
    assert_count word 9

    rm -r .ds/default/index
    mv backup .ds/default/index
    ds-index </dev/null
    assert_count word 9
}

@test "an index is not emptied because its ledger has gone" {
    rows 1 10 word | ds-index
    rm .ds/default/ledger.db*
    run -2 ds-index </dev/null
    assert_output --partial 'another ledger'
    assert_count word 10
}

@test "a ledger of a later format, or a damaged one, is refused by name" {
    record a one | ds-index
    sqlite3 .ds/default/ledger.db 'PRAGMA user_version = 99'
    run -2 ds-index </dev/null
    assert_output --partial 'ledger.db has format 99'
    damage .ds/default/ledger.db 0
    run -2 ds-index --check
    assert_output --partial 'ledger.db is damaged'
}

@test "other settings rebuild the index from the ledger, and then stay" {
    echo '{"url":"a","fields":{"body":"running far","note":"aside"}}' | ds-index
    assert_hits 'runs aside' a
    ds-index -o 'Stemming no' -o 'Section note 0 0' -o 'Section body 1 7' </dev/null
    record b other | ds-index
    assert_hits 'runs OR aside'
    run -0 ds-query far
    assert_json .snippet running
}
