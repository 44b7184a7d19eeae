# What ds-sql must do on every kind of database. Each suite runs these against its own.

messages() {
    new_database
    sql "CREATE TABLE messages (id INTEGER PRIMARY KEY, title TEXT, msg TEXT);
         INSERT INTO messages VALUES (1, 'First', 'word one'), (2, 'Second', 'word two'), (3, NULL, 'word three')"
}

configure() {
    printf '%s\n' "HTDBAddr $ADDRESS/" "$@" >ds.conf
    export DS_CONFIG=ds.conf
}

list_and_doc() {
    configure 'HTDBList "SELECT id FROM messages"' "HTDBDoc \"SELECT title, msg FROM messages WHERE id='\$1'\"" "$@" 'Server htdb:/'
}

fetch() {
    output=$(ds-list "$@" | ds-sql)
}

# The two queries are those of mnoGoSearch's manual.
loads_a_dump() {
    local flavour=${ENGINE/postgres/pgsql} odd=$'it\'s \\\'); DROP TABLE url; --é'
    new_database
    { record both 'Some word'; record one 'word WORD'; record "$odd" 'SomeWord Café'; record none cafe; } | ds-index
    # A second dump replaces the first.
    sql "$(ds-dump --sql "$flavour")"
    sql "$(ds-dump --sql "$flavour")"
    run -0 sql "SELECT url.url FROM url,dict WHERE dict.url_id=url.rec_id AND dict.word='someword';"
    [[ $ENGINE != mysql ]] || output=${output//\\\\/\\}
    assert_output "$odd"
    run -0 sql "SELECT url.url, count(*) as c FROM url,dict WHERE dict.url_id=url.rec_id AND dict.word IN ('some','word') GROUP BY url.url ORDER BY c DESC;"
    assert_equal "${output//$'\t'/|}" $'both|2\none|1'
    assert_equal "$(sql "SELECT count(*) FROM dict WHERE word = 'café'")" 1
}

follows_the_table() {
    messages
    list_and_doc
    ds-run
    assert_hits word htdb:/{1,2,3}
    assert_hits title:second htdb:/2

    sql "DELETE FROM messages WHERE id = 2; UPDATE messages SET msg = 'word edited' WHERE id = 1;
         INSERT INTO messages VALUES (7, 'Same', 'word twin')"
    run -0 ds-run --json
    assert_json '[.added, .changed, .removed, .unchanged]' '[1,1,1,1]'
    sql "INSERT INTO messages VALUES (6, 'Same', 'word twin')"
    TZ=Asia/Seoul ds-run
    assert_hits word htdb:/{1,3,6,7}
    assert_hits edited htdb:/1
}

reads_all_result_forms() {
    messages
    configure
    cat >>ds.conf <<'END'
HTDBDoc "SELECT CONCAT('HTTP/1.0 200 OK\\r\\n', 'Content-type: text/plain\\r\\n', \
    '\\r\\n', msg) FROM messages WHERE id='$2'"
Realm htdb:/whole/*
HTDBDoc "SELECT 'HTTP/1.0 200 OK', 'Content-type: text/html', '', msg FROM messages WHERE id=$2"
Realm htdb:/joined/*
Section markup 2 100 html
HTDBDoc "SELECT title, '<b>x</b>y' AS markup, 86400 AS last_mod_time, \
    CASE WHEN id = 2 THEN 404 ELSE 200 END AS status FROM messages WHERE id=$2"
Realm htdb:/sections/*
END
    fetch htdb:/whole/1 htdb:/joined/2
    assert_json '[.status, .type, .body]' $'[200,"text/plain","word one"]\n[200,"text/html","word two"]'
    output=$(ds-list htdb:/sections/{1,2,3} | ds-sql | ds-parse)
    assert_json '[.op, .modified, .fields]' '["put","1970-01-02T00:00:00Z",{"title":"First","markup":"xy"}]
["delete","1970-01-02T00:00:00Z",null]
["put","1970-01-02T00:00:00Z",{"markup":"xy"}]'
}

needs_exactly_one_row() {
    messages
    configure 'HTDBDoc "SELECT msg FROM messages WHERE id >= $1"'
    fetch htdb:/{1,3,4,abc}
    assert_json .status $'404\n200\n404\n404'
}

binds_any_key() {
    new_database
    sql "CREATE TABLE t (k VARCHAR(40) PRIMARY KEY, body TEXT);
         INSERT INTO t VALUES ('it''s', 'word quote'), ('a/b', 'word slash'), ('end/', 'word end'), ('a b?#%41', 'word space'),
         ('Склад😀', 'word wide'), ('..', 'word dots'), ('x'' OR ''1''=''1', 'word attack')"
    for condition in "k = '\$1'" 'k = $1' "CONCAT('<', k, '''>') = '<\$1''>'" "k = CONCAT('\$1', '')"; do
        rm -rf .ds
        configure 'HTDBList "SELECT k FROM t"' "HTDBDoc \"SELECT body FROM t WHERE $condition\"" 'Server htdb:/'
        ds-run
        assert_count word 7
    done
    assert_hits slash htdb:/a%2Fb
    fetch "htdb:/';%20DROP%20TABLE%20t;%20--"
    assert_json .status 404
}

keeps_values_intact() {
    new_database
    sql "CREATE TABLE t (id BIGINT, price DECIMAL(12,2), ratio DOUBLE PRECISION, due DATE, absent TEXT, long_text TEXT);
         INSERT INTO t VALUES (9007199254740993, 1234567890.25, 0.30000000000000004, '2030-01-31', NULL, '$(printf 'é%.0s' {1..5000})')"
    run -0 ds-sql --db "$ADDRESS" 'SELECT id AS url, t.*, CONCAT(long_text, long_text) AS longer FROM t'
    assert_json '.fields.longer | length' 10000
    assert_json '.fields.long_text |= length | del(.fields.longer) | [.url, .fields]' \
        '["9007199254740993",{"id":"9007199254740993","price":"1234567890.25","ratio":"0.30000000000000004","due":"2030-01-31","long_text":5000}]'
}

is_read_only() {
    messages
    run -2 ds-sql --db "$ADDRESS" 'DELETE FROM messages RETURNING id AS url'
    assert_equal "$(sql 'SELECT count(*) FROM messages')" 3
}

streams_a_query() {
    messages
    ds-sql --db "$ADDRESS" 'SELECT id AS url, title, msg AS body FROM messages' | ds-index
    assert_hits word 1 2 3
    run -2 ds-sql --db "$ADDRESS" 'SELECT id FROM messages'
    assert_output --partial 'no column "url"'
    run -2 ds-sql --db "$ADDRESS" 'SELECT id AS url FROM missing'
    assert_output --partial missing
}

follows_a_streamed_table() {
    messages
    configure 'HTDBRows "SELECT id AS url, title, msg FROM messages"' 'Server htdb:/m/'
    ds-run
    sql "DELETE FROM messages WHERE id = 2; UPDATE messages SET msg = 'word edited' WHERE id = 1"
    run -0 ds-run --json
    assert_json '[.changed, .removed, .unchanged]' '[1,1,1]'
    assert_hits word htdb:/m/{1,3}
    assert_hits edited htdb:/m/1
}

survives_errors() {
    messages
    list_and_doc
    ds-run
    sql 'ALTER TABLE messages RENAME COLUMN msg TO gone'
    run -75 ds-run
    assert_output --partial msg
    sql 'DROP TABLE messages'
    run -75 ds-run --force
    assert_count word 3
}

# A listing far longer than any buffer stalls at a pipe, long before it comes to the third row.
survives_a_crash_in_mid_listing() {
    messages
    sql "CREATE TABLE n (n INTEGER); INSERT INTO n VALUES $(seq -f '(%g)' -s , 3000)"
    stall='IFS= read -r line; touch stalled; until [ -e resume ]; do sleep 0.05; done; echo "$line"; tail -n 1'
    for query in 'HTDBList "SELECT id FROM messages' 'HTDBRows "SELECT id AS url, msg FROM messages'; do
        list_and_doc "$query\""
        ds-run
        list_and_doc 'HTDBLimit 100' "$query, n, n AS m WHERE id < 3\""
        rm -f stalled resume
        spawn ds-run --pipe "ds-sql | { $stall; }" 2>messages
        eventually test -e stalled
        kill_database
        touch resume
        ending=0
        wait "$pid" || ending=$?
        start_database
        assert_equal "$ending" 75
        grep -q 'cannot read htdb:/' messages
        assert_count word 3
    done
    sql 'DELETE FROM messages WHERE id = 2'
    list_and_doc
    ds-run
    assert_hits word htdb:/{1,3}
}

logs_in_without_showing_the_password() {
    messages
    sql "$1"
    ADDRESS=${ADDRESS%%//*}'//reader:${env:SECRET}@'${ADDRESS#*@}
    list_and_doc
    SECRET='p@ss/w%41' ds-run
    assert_count word 3
    SECRET=hunter2 run -75 ds-run
    refute_output --partial hunter2
    run -1 grep -r hunter2 .
}

refuses_unknown_options() {
    messages
    ds-sql --db "$ADDRESS?dbmode=blob&SetNames=utf8" 'SELECT id AS url, msg FROM messages' | ds-index
    run -2 ds-sql --db "$ADDRESS?bogus=1" 'SELECT id AS url FROM messages'
    assert_output --partial 'unknown option "bogus"'
    ADDRESS+='?bogus=1' list_and_doc
    run -2 ds-run
    assert_output --regexp 'ds.conf:1: .*unknown option "bogus"'
    assert_count word 3
}

refuses_a_server_without_tls() {
    messages
    for option in sslmode=require sslmode=verify-full sslca=/etc/ssl/certs/ca-certificates.crt; do
        run -75 --separate-stderr ds-sql --db "$ADDRESS?$option" 'SELECT id AS url FROM messages'
        assert_output ''
        # shellcheck disable=SC2154  # run sets it
        assert_regex "$stderr" 'TLS|SSL'
    done
    run -0 ds-sql --db "$ADDRESS?sslmode=prefer" 'SELECT id AS url FROM messages WHERE id = 1'
    assert_json .url 1
}
