#!/usr/bin/env bats
# The number of workers changes nothing but the speed.

load support/common

# Prints pages of mixed lengths. Each of the 300 URLs comes three times, with another text each time.
pages() {
    awk 'BEGIN {
        for (i = 0; i < 900; ++i) {
            printf "{\"url\":\"http://h/%d\",\"type\":\"text/html\",\"body\":\"<title>Page %d</title><p>round%d", i % 300, i, i / 300
            for (j = 0; j < (i % 7 == 0 ? 5 : 700); ++j) printf " w%d", (i * j + j) % 1500
            print "\"}"
        }
    }'
}

@test "ds-parse writes the same records in the same order with one worker and with eight" {
    pages >in
    ds-parse -o 'Workers 1' <in >one
    ds-parse -o 'Workers 8' <in >eight
    assert_equal "$(wc -l <eight)" 900
    cmp one eight
}

@test "ds-index keeps the last change of each URL, and scores alike, with one worker and with eight" {
    pages | ds-parse >in
    echo '{"url":"http://h/5","op":"delete"}' >>in
    for workers in 1 8; do
        ds-index -d "s$workers" -o "Workers $workers" <in
        ds-index -d "s$workers" --check
        printf '%s\n' round0 round1 round2 'w7 w14' '"w3 w6"' 'w1 OR page' 'w14*' |
            ds-query -d "s$workers" --batch -n 300 >"hits$workers"
    done
    cmp hits1 hits8
    assert_equal "$(ds-query -d s8 --count round2)" 299
    run -1 ds-query -d s8 round0 OR round1
}

@test "a bad line among those that workers read ahead is named by its number, and costs no other" {
    pages | sed '450s/"url"/url/' >in
    run -2 --separate-stderr ds-parse -o 'Workers 8' <in
    assert_equal "${#lines[@]}" 899
    # shellcheck disable=SC2154  # run sets $stderr
    assert_regex "$stderr" 'line 450: '
}
