#!/usr/bin/env bats
# Searching an index in OpenSearch.

load ../support/common
load ../support/servers
load ../support/cluster
load ../support/search-scenarios
load ../support/question-scenarios
load ../support/page-scenarios
load ../support/rights-scenarios
load ../support/operation-scenarios
load ../support/meaning-scenarios

setup_file() { start_model; }
teardown_file() { stop_model; }

@test "cluster: the query language" { use_cluster && speaks_the_query_language; }
@test "cluster: words" { use_cluster && matches_words; }
@test "cluster: limits, facets and dates" { use_cluster && limits_and_counts; }
@test "cluster: hits" { use_cluster && gives_whole_hits; }
@test "cluster: margins, names and ds-show" { use_cluster && knows_margins_names_and_blocks; }
@test "cluster: changes and paging" { use_cluster && follows_changes_and_pages_through; }
@test "cluster: words however they are typed" { use_cluster && finds_words_however_typed; }
@test "cluster: questions" { use_cluster && answers_questions; }
@test "cluster: statements and corrections" { use_cluster && says_what_it_did; }
@test "cluster: completions" { use_cluster && office && serve -d "$ADDRESS" && completes_real_words; }
@test "cluster: copies" { use_cluster && folds_copies; }
@test "cluster: translations" { use_cluster && folds_translations; }
@test "cluster: passages" { use_cluster && gives_passages; }
@test "cluster: link text and definitions" { use_cluster && ranks_by_links_and_definitions; }
@test "cluster: gates" { use_cluster && obeys_gates; }
@test "cluster: hidden documents leak nothing" { use_cluster && leaks_nothing; }
@test "cluster: permissions of files" { use_cluster && follows_permissions; }
@test "cluster: a reader's answers are those of their own index" { use_cluster && equals_an_index_of_its_own 2; }
@test "cluster: pins" { use_cluster && obeys_pins; }
@test "cluster: pins and rights" { use_cluster && hides_pins; }
@test "cluster: meaning" { use_cluster && reranks_by_meaning; }
@test "cluster: boosts" { use_cluster && obeys_boosts; }
@test "cluster: edits while serving" { use_cluster && follows_edits_while_serving; }

@test "cluster: an erased page leaves no text on the nodes" {
    use_cluster
    record first text | ds-index
    erases_for_good "$CLUSTER_HOME"/*/data/nodes/0/indices/"$(ask "_cat/indices/$INDEX?h=uuid")"
    run -0 ds-status
    assert_output --partial 'is up to date'
}

@test "cluster: the page in Chromium, with kinds and unknown values" {
    use_cluster
    varied
    serve -d "$ADDRESS"
    in_chromium everyday
    assert_count 'report type:word' 12
    run curl -s "$URL?q=report"
    assert_output --regexp 'lang=unknown"><bdi>Unknown</bdi> <span>3<'
    run curl -s "${URL}api/search?q=report&lang=unknown"
    assert_json .total 3
}

@test "cluster: rights survive the move from a folder" {
    share
    ds-run
    use_cluster
    ds-run
    DS_STORE=$ADDRESS assert_sees ann memo menu.txt pay.txt
    DS_STORE=$ADDRESS assert_sees '' memo menu.txt
}

@test "cluster: a long question in many languages stays within the limit on clauses" {
    use_cluster
    office
    for language in fr it nl sv 'fi' tr pt; do
        in_language "$language" "$language" "reception $language"
    done | ds-index
    assert_first "guest reception $(printf 'organisations%s ' {a..z}{ing,es})" wifi
}

@test "queries cut from real documents find the same hits in both kinds of index" {
    ds-run -d local "$ROOT/man" "$ROOT/pipelines/sample" "$DOCUMENTS"
    use_cluster
    ds-dump -d local | ds-index --restore
    unset DS_OPTIONS
    tr -cs 'A-Za-z0-9_.+\n' ' ' <"$ROOT/man/ds-design.7" | awk 'NF > 4 && NR % 3 == 0 {
        print $2, $4; print "\"" $2, $3, $4 "\""; print $1 " OR " $5 " -" $3; print substr($3, 1, 4) "* " $5 }' >queries
    for store in local "$ADDRESS"; do
        ds-query -q -d "$store" --batch -n 0 <queries | jq -c 'del(.score, .domain)' | sort >"hits.${store:0:5}"
    done
    assert [ "$(wc -l <hits.local)" -gt 200 ]
    diff hits.local hits.opens
}

@test "ds-serve takes an address, and sees new documents" {
    use_cluster
    rows 30 | ds-index
    serve -d "$ADDRESS"
    has_total() { [[ $(curl -sf "${URL}api/search?q=row" | jq .total) == "$1" ]]; }
    has_total 30
    run -0 curl -sf "$URL?q=n7+filler"
    assert_output --partial '<mark>filler'
    rows 1 31 | ds-index
    eventually has_total 31
}

@test "a folder and a cluster share one store's documents" {
    use_cluster
    DS_OPTIONS+=$'\nDBAddr folder'
    rows 100 | ds-index
    assert_count row 100
    assert_equal "$(ds-query -n 0 --format url row | sort -u | wc -l)" 100
    assert_equal "$(ds-query -qd "$ADDRESS" --count row)" "$(ds-dump -D 1 | grep -c '^{"url"')"
}

@test "partial results are an error" {
    start_faults
    rows 5 | ds-index
    for fault in lost-shard timed-out; do
        echo "dfs_query $fault" >faults
        run -75 ds-query row
        assert_output --regexp '^[^{]*would be partial'
    done
}

has_points_in_time() {
    [[ $(ask "$INDEX/_stats/search" | jq ._all.total.search.point_in_time_current) == "$1" ]]
}

@test "an export leaves no point in time, whether it ends, loses its reader, fails or gets a signal" {
    start_faults
    rows 3000 | ds-index
    assert_equal "$(ds-query -n 0 row | wc -l)" 3000
    has_points_in_time 0
    ds-query -n 0 row | head -n 1
    has_points_in_time 0
    export_to_full_disk() { ds-query -n 0 row >/dev/full; }
    run -2 export_to_full_disk
    has_points_in_time 0
    echo 'dfs_query lost-shard' >faults
    run -75 ds-query -n 0 row
    has_points_in_time 0

    # Nobody reads this pipe, so the export waits in the middle.
    mkfifo unread
    exec {unread}<>unread
    for signal in HUP INT TERM; do
        spawn env --default-signal ds-query -n 0 row >&"$unread"
        eventually has_points_in_time 1
        kill -"$signal" "$pid"
        status=0
        wait "$pid" || status=$?
        assert_equal "$(kill -l "$status")" "$signal"
        has_points_in_time 0
    done
}

@test "ds-serve stops waiting for the cluster at its time limit, and when its client goes" {
    start_faults 100s
    relay=$pid
    rows 5 | ds-index
    serve --time-limit 1
    kill -STOP "$relay"
    run -0 curl -si "${URL}api/search?q=row"
    assert_line --partial 'HTTP/1.1 504'

    kill -CONT "$relay"
    rm log
    serve --time-limit 0
    has_running() { [[ $(curl -s "${URL}api/queue" | jq .running) == "$1" ]]; }
    kill -STOP "$relay"
    spawn curl -s "${URL}api/search?q=row"
    eventually has_running 1
    stop "$pid"
    eventually has_running 0
    kill -CONT "$relay"
    assert_equal "$(curl -s "${URL}api/search?q=row" | jq .total)" 5
}
