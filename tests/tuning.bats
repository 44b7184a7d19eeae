#!/usr/bin/env bats
# Pins, boosts, weights and synonyms, which change without a crawl.

load support/common
load support/servers
load support/rights-scenarios
load support/operation-scenarios

@test "a pin puts its page first, within the query's limits, and is skipped if the page is gone" { obeys_pins; }
@test "a pin shows nobody a page that they may not see" { hides_pins; }
@test "a boost multiplies scores, and warns if it matches nothing" { obeys_boosts; }
@test "a server follows an edit to pins, weights and synonyms, and nothing is fetched" { follows_edits_while_serving; }

@test "the parts of a pinned and boosted score add up" {
    tuned_site
    printf '%s\n' 'Pin plan site/party.txt' 'Boost 0.5 *.txt' 'Boost 3 */old/*' >>ds.conf
    ds-run --tune
    run ds-query --explain plan
    assert_json '(.explain | map(.score) | add) / .score - 1 | fabs < 0.0001' $'true\ntrue\ntrue'
    assert_json '[.explain[] | select(.kind == "boost" or .kind == "pin") | .text | sub(".*/"; "")]' $'["times 0.5","party.txt"]\n["times 1.5"]\n[]'
}

@test "the best hits under boosts are the first of all hits" {
    rows 3000 | ds-index -o 'Boost 1.7 row/*7' -o 'Boost 0.4 row/1*' -o 'Pin row row/2500'
    for query in row 'third1 OR seventh2' 'filler third0'; do
        assert_equal "$(ds-query -n 8 --format url "$query")" "$(ds-query -n 0 --format url "$query" | sed -n 1,8p)"
    done
}

@test "pins go with a copied index and with a dump, and leave when their lines do" {
    tuned_site
    echo 'Pin holiday site/hr/leave.txt' >>ds.conf
    ds-run
    unset DS_CONFIG
    cp -r .ds/default/index copy
    ds-dump | ds-index -d restored --restore
    record other text | ds-index
    for store in .ds copy restored; do
        assert_equal "$(order_for -d "$store" holiday)" 'leave.txt party.txt'
    done
    sed -i /Pin/d ds.conf
    ds-run --tune
    assert_equal "$(order_for holiday)" party.txt
}

@test "a mistake in a line names the line and the cause" {
    for case in 'Pin holiday|missing' 'Pin ... https://x/|at least one word' 'Boost 0,3 *|not a number' 'Boost 0 *|not a number' \
        'Boost nan *|not a number' 'Boost 2|missing' 'Weight title=4|Weight title 4'; do
        run -2 ds-run -o "${case%|*}" --tune
        assert_output --regexp "-o:1: .*${case#*|}"
    done
}

@test "a Section line fetches nothing again, and gives the index of a fresh run" {
    leaves 3
    page site/deep/er/x.html leaf
    echo '<a href=deep/er/x.html>link</a>' >>site/index.html
    start_nginx
    echo "Server $URL/" >ds.conf
    ds-run -c ds.conf
    printf '%s\n' 'Section url.host 8 100' 'Section url.proto 9 10' 'Section url.path 7 100' 'Section url.file 6 100' 'Section note 5 100 html' >>ds.conf
    forget_requests
    ds-run
    assert_equal "$(requests | grep -c 'html 200')" 0
    assert_count url.proto:http 5
    ds-run -d fresh -c ds.conf
    assert_equal "$(ds-query -n 0 'leaf OR deep OR http' | jq -c '[.url, .score]')" "$(ds-query -d fresh -n 0 'leaf OR deep OR http' | jq -c '[.url, .score]')"
}
