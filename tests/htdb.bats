#!/usr/bin/env bats
# ds-sql on SQLite, and what does not depend on the kind of database.

ENGINE=sqlite
load support/common
load support/servers
load support/databases
load support/sql-scenarios

@test "SQLite: the index follows the table" { follows_the_table; }
@test "SQLite: a dump loads, and answers searches for words" { loads_a_dump; }
@test "SQLite: all three forms of result are read" { reads_all_result_forms; }
@test "SQLite: no row, or several, is 404" { needs_exactly_one_row; }
@test "SQLite: any key is bound, quoted, bare or within a literal" { binds_any_key; }
@test "SQLite: values come through intact" { keeps_values_intact; }
@test "SQLite: the connection is read-only" { is_read_only; }
@test "SQLite: one query streams documents" { streams_a_query; }
@test "SQLite: a streamed source finds changes and deletions" { follows_a_streamed_table; }
@test "SQLite: an error deletes nothing" { survives_errors; }

@test "a key finds its row in a column without a type" {
    new_database
    sql "CREATE TABLE t (id, title); INSERT INTO t VALUES (7, 'word'), ('8', 'word'), (1.5, 'word'),
         (x'6162', 'HTTP/2 word')"
    for key in "'\$1'" "\$1"; do
        configure 'HTDBList "SELECT id FROM t"' "HTDBDoc \"SELECT title AS subject FROM t WHERE id = $key\"" 'Server htdb:/'
        ds-run
        assert_hits word htdb:/{7,8,1.5,ab}
    done
}

@test "a listing that leads to no document fails the run, and says why" {
    messages
    configure 'HTDBList "SELECT id FROM messages"' "HTDBDoc \"SELECT msg FROM messages WHERE id = \$1\"" 'Server htdb:/m/'
    run -75 ds-run
    assert_output --partial "for \$1 = \"m\", \$2 = \"1\""
    configure "HTDBList \"SELECT 'http://h/' || id FROM messages\"" 'Server htdb:/'
    run -75 ds-run -d other
    assert_output --partial 'out of scope, such as http://h/3'
}

@test "rows without a key of their own are reported" {
    messages
    query='SELECT nullif(id % 2, 0) AS url, msg FROM messages'
    configure "HTDBRows \"$query\"" 'Server htdb:/'
    run -0 ds-run
    assert_output --regexp '1 row left out.*1 row with the url of an earlier one'
    run -2 ds-sql "$query"
    run -2 ds-sql 'SELECT 1 AS url; SELECT 2 AS url'
}

@test "an incomplete run gives the reason for documents that it cannot read" {
    messages
    sql "INSERT INTO messages SELECT value, 'Row', 'word' FROM generate_series(4, 20)"
    list_and_doc
    ds-run
    sql 'ALTER TABLE messages DROP COLUMN msg'
    run -75 ds-run
    assert_output --regexp 'cannot read 20 documents, which are kept, such as htdb:/1: .*no such column'
}
@test "a missing database file is neither made nor taken for an empty table" {
    messages
    list_and_doc
    ds-run
    rm "$DATABASE.db"
    run -75 ds-run
    assert [ ! -e "$DATABASE.db" ]
    assert_count word 3
}

@test "a listing that fails midway removes nothing, whichever source has its rows" {
    messages
    sql "INSERT INTO messages VALUES (4, '', 'word four'), (5, '', 'word five')"
    listing="SELECT 'http://www.invalid/m?id=' || id FROM messages WHERE abs(-9223372036854775807 - (title IS 'fail'))"
    configure 'HTDBLimit 2' "HTDBList \"$listing\"" 'HTDBDoc "SELECT msg FROM messages WHERE id=$1"' \
        'Server htdb:/' 'Realm http://www.invalid/m?id=*' 'Alias http://www.invalid/m?id= htdb:/'
    ds-run
    assert_hits word 'http://www.invalid/m?id='{1..5}
    sql "INSERT INTO messages VALUES (0, '', 'word zero'); UPDATE messages SET title = 'fail' WHERE id = 3"
    run -75 ds-run
    assert_count word 6
    sql 'DELETE FROM messages WHERE id = 3'
    ds-run
    assert_hits word 'http://www.invalid/m?id='{0,1,2,4,5}
}

@test "paging neither skips nor repeats, and a listing that is not due keeps its rows" {
    messages
    sql "INSERT INTO messages SELECT value, '', 'word' FROM generate_series(4, 100)"
    list_and_doc 'HTDBLimit 7' 'Period 1d'
    fetch htdb:/
    assert_json '.links[] | select(.rel == "entry").url' "$(seq -f htdb:/%g 100)"
    for _ in first again; do
        ds-run
        assert_count word 100
    done
}

@test "several sources, nested listings and a DBAddr in place of HTDBAddr" {
    messages
    sql "CREATE TABLE catalog (category, id, body); INSERT INTO catalog VALUES ('cars', 1, 'word car'), ('a b', 1, 'word other')"
    cat >ds.conf <<END
DBAddr $ADDRESS/?dbmode=single
HTDBList "SELECT CONCAT('htdb:/t1/', id) FROM messages WHERE id < 3"
HTDBDoc "SELECT msg FROM messages WHERE id=\$2"
Server htdb:/t1/
HTDBList "SELECT DISTINCT iif('\$2' = '', category || '/', id) FROM catalog WHERE '\$2' IN ('', category)"
HTDBDoc "SELECT body FROM catalog WHERE category='\$2' AND id=\$3"
Server htdb:/t2/
END
    ds-run -c ds.conf
    assert_hits word htdb:/t1/{1,2} htdb:/t2/{cars,a%20b}/1
    run -0 ds-run --print
    assert_output --regexp '^ds-list[^|]* \| ds-sql[^|]* \| ds-parse[^|]* \| ds-index[^|]*$'
}

@test "a listing of real URLs is fetched from the web" {
    leaves 2
    start_nginx
    new_database
    sql "CREATE TABLE mytable (url); INSERT INTO mytable VALUES ('$URL/p1.html'), ('file://$PWD/site/p2.html')"
    configure 'HTDBList "SELECT url FROM mytable"' 'Server urllist htdb:/' 'Realm page *' 'Subnet 127.0.0.1'
    ds-run
    assert_hits leaf p1.html
}

@test "a dropped row or page of a listing blocks the sweep" {
    messages
    for query in 'HTDBRows "SELECT id AS url, msg FROM messages"' 'HTDBLimit 1'; do
        list_and_doc "$query"
        ds-run
        run -75 ds-run --pipe 'ds-sql | jq -c "select(.part != 2)"'
        assert_output --partial 'rows of htdb:/ were lost'
        assert_count word 3
        ds-run --pipe 'ds-sql | tac'
        assert_count word 3
    done
}

@test "rules apply to streamed rows" {
    messages
    configure 'Disallow */2' 'HTDBRows "SELECT id AS url, msg FROM messages"' 'Server htdb:/'
    ds-run
    assert_hits word htdb:/{1,3}
}

@test "when the pipeline ends after two rows, the next run finds all five" {
    messages
    sql "INSERT INTO messages VALUES (4, '', 'word four'), (5, '', 'word five')"
    configure 'HTDBRows "SELECT id AS url, msg FROM messages"' 'Server htdb:/'
    ds-list --due | ds-sql | head -n 2 | ds-index
    assert_count word 2
    ds-run
    assert_count word 5
}

@test "SQLite: an unknown option is an error" {
    refuses_unknown_options
    run -2 ds-sql --db "$ADDRESS?sslmode=require" 'SELECT 1 AS url'
}

# As an application that waits so many milliseconds for a lock.
write_within() {
    sqlite3 -bail -cmd ".timeout $1" "$DATABASE.db" "$2"
}

@test "the application can write while the pipe behind ds-sql stalls, and a query sees one moment" {
    messages
    sql "INSERT INTO messages SELECT value, 'Row', printf('%.100c', 'x') FROM generate_series(4, 30000)"
    configure 'HTDBRows "SELECT id AS url, title, msg FROM messages"' 'Server htdb:/'
    ds-list htdb:/ | ds-sql | {
        read -r _
        write_within 2000 "UPDATE messages SET title = 'Later'"
        cat >rest
    }
    assert_equal "$(grep -c '"title":"Row"' rest)" 29997

    list_and_doc
    seq -f '{"url":"htdb:/%g"}' 3000 | ds-sql | {
        read -r _
        write_within 2000 'DELETE FROM messages WHERE id > 3000'
        cat >rest
    }
    assert_equal "$(grep -c '"title":"Later"' rest)" 2999
}

@test "a slow query goes on with a copy, so the application can write meanwhile" {
    messages
    endless='WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)
        SELECT i AS url, (SELECT msg FROM messages WHERE id = 1 + i % 1) AS body FROM n WHERE i % 100 = 0'
    run -0 sh -c 'ds-sql --db "$1" "$2" | {
        read -r _
        sqlite3 -bail -cmd ".timeout 2000" "$3" "UPDATE messages SET msg = 0" && head -n 5000 | tail -n 1
    }' sh "$ADDRESS" "$endless" "$DATABASE.db"
    assert_json '[.url, .fields.body]' '["500100","word one"]'
}

@test "a closed WAL database is read in a folder that cannot be written" {
    mkdir 'app?%41' crashed
    DATABASE='app?%41/data'
    sql "PRAGMA journal_mode = WAL; CREATE TABLE t (id); INSERT INTO t VALUES (1)"
    sql "INSERT INTO t VALUES (2);
.system cp app*/data.db app*/data.db-wal crashed"
    chmod -R a-w app* crashed
    for folder in 'app%3F%2541' crashed; do
        run -0 unprivileged ds-sql --db "sqlite3:$folder/data.db" 'SELECT id AS url FROM t'
        assert_json .url $'1\n2'
    done
    chmod -R u+w app* crashed
}

@test "such a database is read anew when the application has written to it" {
    mkdir app
    DATABASE=app/data ADDRESS=sqlite3:app/data.db
    sql "PRAGMA journal_mode = WAL; CREATE TABLE messages (id, title, msg); INSERT INTO messages VALUES (1, 'Old', '')"
    list_and_doc
    chmod a-w app
    # shellcheck disable=SC2094  # the answer to one record comes before the next
    {
        echo '{"url":"htdb:/1"}'
        eventually test -s answers
        chmod u+w app
        sql "UPDATE messages SET title = 'New'"
        chmod a-w app
        echo '{"url":"htdb:/1"}'
    } | unprivileged ds-sql >answers
    chmod u+w app
    assert_equal "$(jq -r .fields.title answers)" $'Old\nNew'
}
