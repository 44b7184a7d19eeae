#!/usr/bin/env bats
# ds-bridge, against the PHP bridge in pipelines/ and against a scripted one.

load support/common
load support/servers

board() {
    sqlite3 -bail -cmd '.timeout 10000' board.db "$1"
}

# The shipped board with three messages. Its web server runs gate.php before each request.
start_board() {
    cp -r "$ROOT/pipelines/bridge" www
    sqlite3 board.db <www/board.sql
    board "INSERT INTO message (subject, body) VALUES ('One', 'word a'), ('Two', 'word b'), ('Three', 'word c')"
    PORT=$(free_port)
    URL=http://127.0.0.1:$PORT
    sed -i "s|/var/lib/board|$PWD|; s|http://board.example|$URL|" www/settings.php
    spawn php -d "auto_prepend_file=$ROOT/tests/support/gate.php" -S "127.0.0.1:$PORT" -t www 2>/dev/null
    eventually curl -so /dev/null "$URL/view.php"
    : >asked
    printf '%s\n' 'Retries 0' "Realm $URL/view.php*" "Bridge board ${1:-$URL/bridge.php}" >ds.conf
    export DS_CONFIG=$PWD/ds.conf
}

commands() {
    sed -n 's|^/bridge.php?||p' asked | paste -sd' '
    : >asked
}

assert_index_equals_board() {
    assert_equal "$(ds-query -n 0 word | jq -r '"\(.url | sub(".*="; "")) \(.title) \(.snippet)"' | sort -n)" \
        "$(board "SELECT id || ' ' || subject || ' ' || body FROM message WHERE D_STS != '-'")"
    assert_equal "$(board "SELECT count(*) FROM message WHERE R_STS != '2'")" 0
}

# A program that answers with the file "feed", and notes what it is asked.
scripted_bridge() {
    local count=${1:-3} entries
    leaves "$count"
    start_nginx
    put bridge $'#!/bin/sh\necho "$1" >>asked\n[ -z "$2" ] || cp feed "$2"'
    chmod +x bridge
    printf '%s\n' 'Retries 0' "Realm $URL/*" 'Bridge news ./bridge' >ds.conf
    export DS_CONFIG=ds.conf
    mapfile -t entries < <(seq -f '+p%g.html' "$count")
    feed "${entries[@]}"
}

feed() {
    local entry
    for entry in "$@"; do
        printf '%s%s/%s\x01%s \n' "${entry:0:1}" "$URL" "${entry:1}" 20300131000000
    done >feed
    : >asked
}

@test "--parse turns feed lines into records, however they were saved" {
    printf '\xef\xbb\xbf+http://h/?id=1\x0120300131080000 \r\n\r\n=http://h/a b\x0120300131000000\n-http://h/2\x0120300131000000' >feed
    run -0 ds-bridge --parse <feed
    assert_json '[.url, .op, .modified]' '["http://h/?id=1",null,"2030-01-31T08:00:00Z"]
["http://h/a%20b",null,"2030-01-31T00:00:00Z"]
["http://h/2","delete","2030-01-31T00:00:00Z"]'
    run -2 ds-bridge --parse < <(printf '<html>\n+http://h/3120000713000000\n+http://h/\x012030')
    assert_line --regexp 'line 1: this is HTML'
    assert_line --regexp 'line 2: .*0x01'
    assert_line --regexp 'line 3: it is cut short'
    run -0 ds-bridge --parse < <(printf '+http://h/undated\x01000000 \n')
    assert_json '[.url, .modified]' '["http://h/undated",null]'
}

@test "a later parser gets one full feed" {
    start_board
    ds-run
    : >asked
    sqlite3 .ds/default/ledger.db 'UPDATE exchange SET parser = parser - 1'
    ds-run
    assert_equal "$(commands)" 'do=full do=confirm'
    ds-run
    assert_equal "$(commands)" 'do=increment do=confirm'
}

@test "a feed's date never stands in for a validator" {
    scripted_bridge
    restart_nginx 'if_modified_since before;'
    output=$(ds-bridge --parse <feed | ds-fetch)
    assert_json .status $'200\n200\n200'
}

@test "the first run is a full feed, later ones are increments, and nothing is crawled" {
    start_board
    ds-run
    assert_equal "$(grep -c view.php asked)" 3
    assert_equal "$(commands)" 'do=full do=confirm'
    assert_index_equals_board

    board "UPDATE message SET body = 'word edited' WHERE id = 1; UPDATE message SET D_STS = '-' WHERE id = 2;
           INSERT INTO message (subject, body) VALUES ('Four', 'word <d>')"
    run -0 ds-run --json
    assert_json '[.added, .changed, .removed]' '[1,1,1]'
    assert_equal "$(commands)" 'do=increment do=confirm'
    assert_index_equals_board

    board 'DELETE FROM message WHERE id = 3'
    ds-run --full
    assert_equal "$(commands)" 'do=full do=confirm'
    assert_index_equals_board
}

@test "the same bridge works as a program, in a plain pipeline" {
    start_board "$(command -v php) $PWD/www/bridge.php"
    for edit in 'word first' 'word second'; do
        board "UPDATE message SET body = '$edit' WHERE id = 1"
        ds-bridge board | ds-exec | ds-fetch | ds-parse | ds-index
        assert_hits "$edit" 'view.php?id=1'
        ds-bridge --confirm board
        assert_index_equals_board
    done
}

@test "a failure is sent with err before confirm, and stays due here" {
    scripted_bridge
    restart_nginx 'location /p2 { return 503; }'
    ds-run
    assert_equal "$(paste -sd' ' asked)" "do=full err=http%3A%2F%2F127.0.0.1%3A$PORT%2Fp2.html do=confirm"
    restart_nginx
    feed
    ds-run
    assert_equal "$(paste -sd' ' asked)" 'do=increment do=confirm'
    assert_count leaf 3
}

@test "a lost record blocks the confirm, and comes again" {
    scripted_bridge
    ds-bridge news | sed 2d | ds-fetch | ds-parse | ds-index
    run -75 ds-bridge --confirm news
    assert_output --partial "lost in the pipeline: $URL/p2.html"
    assert_equal "$(<asked)" do=full
    ds-run
    assert_count leaf 3
}

@test "nothing is confirmed without a feed, or while the index cannot be written" {
    scripted_bridge
    mv feed away
    run -75 ds-bridge news
    run -75 ds-bridge --confirm news
    mv away feed
    ds-bridge news | ds-fetch | ds-parse | ds-index
    truncate -s 0 .ds/default/index/manifest
    run -2 ds-bridge --confirm news
    run -1 grep confirm asked
}

@test "an error page or a cut line blocks the confirm and the sweep" {
    scripted_bridge
    ds-run
    for flaw in '<b>Fatal error</b>' "+$URL/p2.ht"; do
        feed +p1.html
        printf %s "$flaw" >>feed
        run -75 ds-run --full
        assert_output --partial 'line 2'
        run -75 ds-bridge --confirm news
        assert_equal "$(<asked)" do=full
        assert_count leaf 3
    done
    feed +p1.html +p2.html
    ds-run
    assert_hits leaf p1.html p2.html
}

@test "a full feed's sweep passes the guard, and explicit deletions are exempt" {
    scripted_bridge 20
    ds-run
    feed +p1.html
    run -75 ds-run --full
    assert_output --partial 'held back'
    assert_equal "$(<asked)" do=full
    assert_count leaf 20

    feed +p{1..20}.html
    ds-run
    feed -p{1..20}.html -unknown.html
    ds-run
    assert_count leaf 0
}

@test "a sign-in form in place of the views replaces nothing" {
    scripted_bridge
    ds-run
    restart_nginx 'default_type text/html; return 200 "<input type=password>Sign in";'
    run -75 ds-run
    assert_count leaf 3
    restart_nginx
    page site/p1.html 'leaf edited'
    feed
    ds-run
    assert_hits edited p1.html
}

@test "a bridge that names no program fails with a message" {
    printf '%s\n' 'Realm http://127.0.0.1:1/*' 'Bridge news exec:' >ds.conf
    run -75 ds-bridge -c ds.conf news
    assert_output --partial 'Bridge news: do=full failed: cannot start'
}

@test "a feed reaches only what is in scope" {
    scripted_bridge
    put secret.txt secret
    printf '+file://%s/secret.txt\x0120300131000000\n' "$PWD" >>feed
    run -0 ds-run -o 'Realm *'
    assert_output --partial 'secret.txt is out of scope'
    assert_hits secret

    echo 'Bridge news ./bridge' >ds.conf
    run -75 ds-run -d unscoped
    assert_output --partial 'Realm'
}

@test "a crawl and a feed of one site leave each other's documents alone" {
    scripted_bridge
    page site/index.html home p1.html crawled.html
    page site/crawled.html 'leaf crawled'
    echo "Server $URL/" >>ds.conf
    ds-run
    page site/index.html home crawled.html
    feed +p1.html +p2.html
    ds-run --full
    assert_hits leaf p1.html p2.html crawled.html
}

@test "with -L an entry is stored where it leads, and deleted with it" {
    scripted_bridge
    restart_nginx 'location /old { return 301 /p3.html; }'
    feed +old +p1.html
    ds-run --pipe 'ds-fetch -L | ds-parse'
    assert_hits leaf p1.html p3.html
    feed -old
    ds-run
    assert_hits leaf p1.html
}

@test "a kill at each step of the exchange loses nothing" {
    start_board
    ds-run
    round=0
    for flag in --full ''; do
        for step in 'before do=(full|increment)' 'after do=(full|increment)' 'before view' 'before err=' 'before confirm' 'after confirm'; do
            ((++round))
            board "INSERT INTO message (subject, body) VALUES ('New', 'word $round'), ('Fails', 'word $round');
                   UPDATE message SET body = 'word edit$round' WHERE id = 1;
                   UPDATE message SET D_STS = '-' WHERE id = $((round + 1))"
            board 'SELECT max(id) FROM message' >failing
            echo "$step" >gate
            spawn ds-run ${flag:+"$flag"}
            eventually test -e reached
            stop "$pid"
            rm gate failing reached
            ds-run
            assert_index_equals_board
        done
    done
}

@test "a feed's pages are indexed on a site that is crawled only for its links" {
    scripted_bridge
    feed +p1.html +p2.html
    printf '%s\n' 'Bridge news ./bridge' "Server HrefOnly $URL/" >ds.conf
    ds-run
    assert_hits 'home OR leaf' p1.html p2.html
    feed
    ds-run
    assert_hits 'home OR leaf' p1.html p2.html
}

@test "a feed none of whose pages is accepted is not confirmed in silence" {
    scripted_bridge
    run -75 ds-run -o 'Disallow *.html'
    assert_output --regexp "not confirmed: 3 of the feed's 3 pages could not be indexed.*Disallow"
    ds-run
    assert_count leaf 3
    feed +p1.html
    run -0 ds-run -o 'NoIndexIf body *number1*'
    assert_output --regexp "1 of the feed's 1 page could not be indexed.*NoIndexIf"
}

@test "a feed's page that turns into a login form is kept and stays due, and one that is refused is hidden" {
    scripted_bridge
    ds-run
    restart_nginx 'location /p1 { default_type text/html; return 200 "Who? <input type=password>"; } location /p2 { return 403; }'
    feed +p1.html +p2.html +p3.html
    ds-run -q
    assert_hits 'leaf OR who' p1.html p3.html
    restart_nginx
    feed
    page site/p1.html 'leaf edited'
    ds-run
    assert_count leaf 3
    assert_hits edited p1.html
}
