#!/usr/bin/env bats
# ds-embed and the search by meaning, with a real model.
# shellcheck disable=SC2154  # handbook sets $relay

load support/common
load support/servers
load support/rights-scenarios
load support/meaning-scenarios

setup_file() { start_model; }
teardown_file() { stop_model; }

@test "meaning orders the hits that words find, and a rebuild and a search need no server" { reranks_by_meaning; }

@test "a question finds a passage that shares no word with it, and nonsense finds nothing" {
    handbook
    put share/rules.html "<title>House rules</title><h2>Parking</h2><p>$(printf 'Cars stand in the yard. %.0s' {1..30})
        <h2 id=dogs>Animals</h2><p>Dogs and cats must stay outside the building."
    ds-run -c ds.conf
    run --separate-stderr ds-query --loose --explain 'when do we get paid'
    assert_json '[.title, .by_meaning, .explain[0].kind, .explain[0].score == .score]' '["a.txt",true,"meaning",true]'
    run -1 ds-query 'when do we get paid'

    run --separate-stderr ds-query --loose -n 1 --passages 1 can I bring my pet
    assert_json '[.snippet, .passages[0].heading, (.link | sub(".*#"; ""))]' '["Dogs and cats must stay outside the building.","Animals","dogs"]'
    grep -q '^"House rules.nAnimals.nDogs' inputs
    for query in 'xqzjv blorft' asdfgh 'purple elephant trombone' ZZ-9981; do
        run -1 ds-query --loose "$query"
    done
    assert_why share/rules.html 'for 2 passages, from minilm'
    run ds-why share/a.txt 'when do we get paid'
    assert_output --regexp 'a loose search finds it, at rank 1 of [0-9]+, by its meaning'
}

@test "quotes, exclusions, limits and rights hold for hits by meaning, on the page and in the API too" {
    accounts
    handbook
    put hr/bonus.txt 'Wages are remitted to the directors every Friday.'
    printf '%s\n' 'Access group:hr' 'Server hr/' >>ds.conf
    ds-run -c ds.conf
    hits() { ds-query -q --loose --format url "$@" | sed 's|.*/||' | sort | xargs; }
    assert_equal "$(hits 'when do we get paid')" 'a.txt bonus.txt'
    assert_equal "$(hits --as bob 'when do we get paid')" a.txt
    assert_equal "$(hits -- 'when do we get paid' -salaries)" bonus.txt
    assert_equal "$(hits 'when do we get paid' '"each month"')" a.txt
    assert_equal "$(hits 'when do we get paid' +friday)" bonus.txt
    assert_equal "$(hits 'when do we get paid' "url:file://$PWD/hr/")" bonus.txt
    assert_equal "$(hits 'when do we get paid' type:pdf)" ''

    serve --user-header X-User
    run as bob 'api/search?q=when+do+we+get+paid&loose=1'
    assert_json '[.total, .loose.meaning]' '[1,"used"]'
    run as ann '?q=when+do+we+get+paid'
    assert_output --regexp 'found by their meaning.*Wages'
}

@test "a product code and an exact title stay first" {
    handbook
    put share/e.txt 'Stock list: screws, XK-4471, glue, tape, paper, ink, string, nails, wire.'
    put share/f.txt 'Where to order a spare part for the pump: spare parts are ordered from the depot.'
    put share/g.html '<title>Lunch</title>Form 12, sheet 3, as amended.'
    ds-run -c ds.conf
    assert_equal "$(first_for XK-4471)" e.txt
    assert_equal "$(first_for replacement XK-4471)" e.txt
    assert_equal "$(first_for lunch)" g.html
}

@test "only new and changed passages are embedded, also after a restore, and erased ones are gone" {
    handbook
    put share/two.html '<title>Two</title><h2>One</h2><p>The first part.<h2>Other</h2><p>The second part.'
    ds-run -c ds.conf
    assert_equal "$(sent_passages)" 6
    ds-run -m
    assert [ ! -s inputs ]
    sed -i s/second/last/ share/two.html
    ds-run
    assert_equal "$(sent_passages)" 1

    ds-dump | ds-index -d copy --restore
    ds-run -d copy
    assert [ ! -s inputs ]
    assert_equal "$(first_for -d copy 'when do we get paid')" a.txt
    ds-erase share/a.txt
    run ds-query --loose --format url 'when do we get paid'
    ((status <= 1))
    refute_output --partial a.txt
    assert_equal "$(sqlite3 .ds/default/ledger.db 'SELECT count(*) FROM embedding')" 4
    ds-index --check
}

@test "a hand-made pipe embeds too, with prefixes, rows and a passage that is too long for the model" {
    handbook 'EmbedPrefix query: passage:'
    export DS_CONFIG=ds.conf
    put share/long.txt "$(printf '1.2,%.0s' {1..370})"
    ds-list share | ds-fetch | ds-parse | ds-embed >records
    assert_equal "$(jq -c '.vectors | [.dimensions, (.passages | length)]' records | sort -u)" '[384,1]'
    (($(grep -c '^"passage: .*1\.2,' inputs) > 1))
    echo '{"url":"row/1","fields":{"name":"Bicycle shed","place":"behind the gate"}}' | ds-embed >>records
    ds-index <records
    assert_equal "$(first_for 'where do I leave my bike' url:row)" 1
    grep -q '^"query: where do I leave my bike"' inputs
}

@test "the store of each release that has vectors is searched by meaning" {
    handbook
    for vectors in "$ROOT"/tests/fixtures/releases/*/vectors; do
        rm -rf .ds
        cp -r "${vectors%/*}/store" .ds
        assert_equal "$(first_for -c ds.conf --domain staff 'when do we get paid')" pay
    done
}

@test "a server that is down holds nothing up, and the next run goes on" {
    handbook
    echo 503 >fault
    run -75 ds-run -c ds.conf
    assert_output --partial '4 documents in default can be found only by words'
    assert_count salaries 1
    run -75 ds-status --json
    assert_json '[.vectors.share, .sources[0].status]' '[0,"ok"]'
    run -75 --separate-stderr eval 'ds-list share | ds-fetch | ds-parse | ds-embed'
    assert_equal "${#lines[@]}" 4

    rm fault
    printf '%s\n' 429 502 '' reversed >faults
    ds-run
    assert_equal "$(first_for 'when do we get paid')" a.txt
    run -0 ds-status
    assert_output --partial '100% done'
}

@test "a wrong answer gives no vectors" {
    handbook
    ds-list share | ds-fetch | ds-parse >records
    for case in 'fewer|3 vectors for 4 texts' 'same-number|not numbered' 'shorter|384 numbers, and then of 383' 'zeros|no direction'; do
        printf '\n%s\n' "${case%|*}" >faults
        run -75 ds-embed -c ds.conf <records
        assert_output --partial "${case#*|}"
        refute_output --partial '"vectors"'
    done
}

@test "a slow server delays neither a search nor a run nor the watcher, and an interrupted run resumes" {
    handbook
    ds-run -c ds.conf
    : >inputs
    echo hang >fault
    put share/e.txt 'Bicycles go into the shed.'
    spawn ds-run --watch
    eventually ds-query -q bicycles
    put share/f.txt 'Umbrellas hang by the door.'
    eventually ds-query -q umbrellas
    ds-run
    run -0 ds-query --loose -o "Embed http://127.0.0.1:$(<relay-port) minilm" salaries
    assert_output --partial 'only the words were searched'

    stop "$pid"
    rm fault
    eventually flock -n .ds/default/embedder.lock true
    spawn ds-run --watch
    eventually eval 'ds-status | grep -q "100% done"'
    assert_equal "$(grep -c Salaries inputs)" 0
    assert_equal "$(first_for 'where do I leave my bike')" e.txt
}

@test "vectors of two models are never mixed, even under one name" {
    handbook
    ds-run -c ds.conf
    echo other-model >fault
    run -1 ds-query --loose 'when do we get paid'
    assert_output --partial 'ds-run --embed'
    put share/e.txt 'Bicycles go into the shed.'
    ds-run
    assert_equal "$(ds-dump | jq -r '.vectors.mark // empty' | uniq -c | awk '{ print $1 }')" 5
    assert_equal "$(first_for 'when do we get paid')" a.txt

    rm fault
    ds-run --embed
    assert_equal "$(first_for 'when do we get paid')" a.txt
    : >inputs
    sed -i s/minilm/renamed/ ds.conf
    ds-run
    assert_equal "$(sent_passages)" 5
}

# shellcheck disable=SC2016  # ds expands the references
@test "the key is a reference, reaches only its server, and is in no index, dump or message" {
    handbook 'EmbedKey ${file:key}'
    echo 'key hunter2' >fault
    echo wrong2 >key
    run -75 ds-run -c ds.conf
    assert_output --partial 'status 401'
    refute_output --partial wrong2
    echo hunter2 >key
    ds-run
    assert_equal "$(first_for 'when do we get paid')" a.txt
    refute grep -r hunter2 .ds <(ds-dump)

    cp -r .ds/default/index copy
    run -1 ds-query -d copy --loose 'when do we get paid'
    assert_equal "$(first_for -d copy -c ds.conf 'when do we get paid')" a.txt
    run -2 ds-run -o 'EmbedKey hunter2'
    refute_output --partial hunter2
}
