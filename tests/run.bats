#!/usr/bin/env bats
# ds-run itself: tickets, the user's own pipelines, interruptions and its flags.

load support/common
load support/servers

without() {
    echo "ds-fetch | ds-parse | jq -c 'select(.url | endswith(\"$1\") | not)'"
}

# Starts a run that cannot end, and waits until it has indexed the other leaves.
stuck_run() {
    leaves 5
    start_mock
    echo /p5.html >hang
    spawn ds-run "$URL/" 2>messages
    has_four() { [[ $(ds-query --count leaf 2>&1) == 4 ]]; }
    eventually has_four
    mapfile -t stages < <(pgrep -P "$pid")
}

@test "--print shows only the stages that are needed, and starts nothing" {
    run -0 ds-run --print 'http://h/a b'
    assert_output "ds-list --due --follow 'http://h/a b' | ds-fetch | ds-parse | ds-index"
    run -0 ds-run --print -o 'HrefOnly *' --pipe 'a | b'
    assert_output --partial "| bash -o pipefail -c 'a | b' | ds-filter --mark | ds-index;"
    assert [ ! -e .ds ]
}

@test "the printed pipeline does the crawl" {
    leaves 3
    start_nginx
    eval "$(ds-run --print -d store "$URL/")"
    ds-run -d store --finish
    DS_STORE=store assert_count leaf 3
}

@test "the printed pipeline does what the run does, with a pipe and with options too" {
    leaves 3
    start_nginx
    printf '%s\n' 'Disallow */p1.html' "Server $URL/" >ds.conf
    for pipe in '' 'ds-fetch | ds-parse | jq -c "del(.fields.title)"'; do
        rm -rf printed direct
        flags=(-c ds.conf -o 'Disallow */p2.html' --pipe "$pipe")
        sh -c "$(ds-run --print -d printed "${flags[@]}")"
        ds-run -d printed "${flags[@]}" --finish
        ds-run -d direct "${flags[@]}"
        assert_equal "$(ds-query -d printed 'home OR leaf')" "$(ds-query -d direct 'home OR leaf')"
        DS_STORE=printed assert_hits leaf p3.html
    done
}

@test "-C does not ask with --force either" {
    put a/1.txt word
    ds-run a
    ds-run -C --force </dev/null
    assert_hits word
}

@test "--pipe may buffer, reorder and rewrite" {
    leaves 3
    start_nginx
    ds-run --pipe 'ds-fetch | ds-parse | tac | jq -c "if .fields then .fields.team = \"blue\" else . end"' "$URL/"
    assert_count team:blue 4
    ds-run
    assert_count blue 0
}

@test "--pipe may rename a record or split it" {
    put docs/a.txt 'one two'
    pipe='ds-fetch | ds-parse | jq -c "if .fields then (.fields.body | scan(\"[a-z]+\")) as \$w | .url = \"part/\" + \$w | .fields.body = \$w else . end"'
    for _ in first again; do
        ds-run --pipe "$pipe" docs
        assert_hits 'one OR two' part/one part/two
    done
    put docs/a.txt 'one three'
    ds-run --pipe "$pipe" docs
    assert_hits 'one OR two OR three' part/one part/three
}

@test "a lost record is named, blocks the sweep and stays due" {
    leaves 3
    start_nginx
    export DS_OPTIONS='Period 1d'
    ds-run "$URL/"
    page site/index.html home p1.html p2.html new.html
    page site/new.html 'leaf new'
    run -75 ds-run -a --pipe "$(without new.html)"
    assert_line "ds-run: lost in the pipeline: $URL/new.html"
    assert_hits leaf p1.html p2.html p3.html
    assert_why new.html 'did not reach ds-index'
    ds-run
    assert_hits leaf p1.html p2.html new.html
}

@test "--lost=skip leaves a dropped document and what lies behind it, and sweeps" {
    leaves 3
    page site/p1.html 'leaf hub' deep.html
    page site/deep.html 'leaf deep'
    start_nginx
    ds-run "$URL/"
    page site/index.html home p1.html p2.html
    page site/deep.html 'leaf edited'
    ds-run --lost=skip --pipe "$(without p1.html)"
    assert_hits leaf p1.html p2.html deep.html
    assert_hits edited deep.html
}

@test "a pipeline that fails or forgets a stage blanks nothing" {
    put docs/a.txt word
    ds-run docs
    run -2 ds-run --pipe ds-fetch
    assert_output --partial ds-parse
    run -2 ds-run --pipe no-such-command
    run -75 ds-run --lost=skip --pipe 'ds-fetch | ds-parse; exit 3'
    assert_hits word docs/a.txt
}

@test "each due URL gets one ticket in a run" {
    put docs/a.txt word
    run -0 ds-list --due docs
    assert_json '[.url, (.ticket | type), .depth]' "[\"file://$PWD/docs/\",\"string\",0]"
    run -0 ds-list --due
    assert_output ''
    run -75 ds-run --finish
    run -2 ds-run --finish
}

@test "a stage with another configuration than the run's is refused" {
    put docs/a.txt word
    echo 'Server docs' >ds.conf
    run -2 bash -o pipefail -c 'ds-list --due -c ds.conf | ds-fetch -c ds.conf | ds-parse | ds-index'
    assert_output --partial "-c $PWD/ds.conf"
}

@test "--dry-run lists the changes and makes none" {
    leaves 3
    start_nginx
    run -0 ds-run --dry-run "$URL/"
    assert_equal "${#lines[@]}" 4
    assert [ ! -e .ds ]

    ds-run "$URL/"
    page site/index.html home p1.html p2.html new.html
    page site/new.html new
    rm site/p1.html
    page site/p2.html edited
    before=$(ds-list --stored --fields)
    run -0 ds-run --dry-run -o 'MirrorRoot mirror'
    assert_equal "$(jq -r '"\(.change) \(.url)"' <<<"$output" | sed "s|$URL/||" | sort)" \
        $'added new.html\nchanged p2.html\nremoved p1.html\nremoved p3.html'
    assert_equal "$(ds-list --stored --fields)" "$before"
    assert [ ! -e mirror ]
}

@test "-n stops after so many documents, and the next run goes on" {
    leaves 6
    start_nginx
    run -0 ds-run --json -n 3 "$URL/"
    assert_json '[.documents, .due, .complete]' '[3,4,false]'
    ds-run -n 3
    run -0 ds-run --json -n 3
    assert_json '[.documents, .complete]' '[7,true]'
    assert_requests '^/(p| )' 7
}

@test "-C asks first, and removes a source or everything" {
    put a/1.txt 'word a'
    put b/1.txt 'word b'
    ds-run a b
    run -2 ds-run -C </dev/null
    ds-run -C a <<<yes
    ds-run
    assert_hits word b/1.txt
    ds-run -Cw
    assert_hits word
    run -2 ds-run
}

@test "an interrupted run ends its stages and is resumed" {
    stuck_run
    run -75 ds-run
    assert_output --partial 'another ds-run'
    kill -TERM "$pid"
    wait "$pid" || assert_equal $? 75
    are_gone "${stages[@]}"
    grep -q interrupted messages

    rm hang
    forget_requests
    ds-run
    assert_count leaf 5
    assert_requests '^/p[1-4].html 200' 0
}

@test "a run that was killed leaves no stage behind, and the next sees what changed since" {
    stuck_run
    stop "$pid"
    eventually are_gone "${stages[@]}"
    rm hang
    page site/p1.html 'leaf edited'
    touch -d tomorrow site/p1.html
    ds-run
    assert_count leaf 5
    assert_hits edited p1.html
}

@test "if one stage dies, all are ended" {
    stuck_run
    kill -9 "$(pgrep -P "$pid" -x ds-parse)"
    wait "$pid" || assert_equal $? 75
    are_gone "${stages[@]}"
    grep -q 'ds-parse was killed' messages
}

@test "a terminal gets progress and a summary" {
    leaves 3
    start_nginx
    run -0 script -qec "ds-run -o 'CrawlDelay 0.3' $URL/" /dev/null
    assert_output --regexp '[0-9] of [0-9] URLs done.*4 added in'
}

@test "random edits, outages, kills and dropped records end as a fresh crawl does" {
    start_nginx "location / { if (-f \$request_filename.down) { return 503; } }"
    for seed in 1 2 3; do
        python3 "$ROOT/tests/support/history.py" "$seed" "$URL"
    done
}
