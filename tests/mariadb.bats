#!/usr/bin/env bats
# ds-sql on a real MariaDB server.

ENGINE=mysql
# One of the tests kills the server that they all share.
export BATS_NO_PARALLELIZE_WITHIN_FILE=true
load support/common
load support/servers
load support/databases
load support/sql-scenarios

@test "MariaDB: the index follows the table" { follows_the_table; }
@test "MariaDB: a dump loads, and answers searches for words" { loads_a_dump; }
@test "MariaDB: all three forms of result are read" { reads_all_result_forms; }
@test "MariaDB: no row, or several, is 404" { needs_exactly_one_row; }
@test "MariaDB: any key is bound, quoted, bare or within a literal" { binds_any_key; }
@test "MariaDB: values come through intact" { keeps_values_intact; }
@test "MariaDB: the connection is read-only" { is_read_only; }
@test "MariaDB: one query streams documents" { streams_a_query; }
@test "MariaDB: a streamed source finds changes and deletions" { follows_a_streamed_table; }
@test "MariaDB: an error deletes nothing" { survives_errors; }
@test "MariaDB: a crash in mid-listing removes nothing" { survives_a_crash_in_mid_listing; }

@test "MariaDB: a password is used and never shown" {
    logs_in_without_showing_the_password "GRANT SELECT ON messages TO reader@'127.0.0.1' IDENTIFIED BY 'p@ss/w%41'"
}

@test "MariaDB: an unknown option is an error" { refuses_unknown_options; }
@test "MariaDB: a server without TLS is refused if the address asks for TLS" { refuses_a_server_without_tls; }

@test "MariaDB: sslmode encrypts, and an authority verifies" {
    messages
    for name in server other; do
        openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=127.0.0.1 \
            -addext subjectAltName=IP:127.0.0.1 -keyout "$DB_HOME/$name.key" -out "$DB_HOME/$name.pem" 2>/dev/null
    done
    chmod a+r "$DB_HOME/server.key"
    kill_database
    start_database --ssl-cert="$DB_HOME/server.pem" --ssl-key="$DB_HOME/server.key"
    query="SELECT variable_value != '' AS url FROM information_schema.session_status WHERE variable_name = 'ssl_cipher'"
    for option in sslmode={disable,prefer,require,verify-full} sslca="$DB_HOME"/{server,other}.pem; do
        ds-sql --db "$ADDRESS?$option" "$query" 2>/dev/null | jq -r .url || echo refused
    done >encrypted
    kill_database
    start_database
    assert_equal "$(xargs <encrypted)" '0 1 1 refused 1 refused'
    run -2 ds-sql --db "$ADDRESS?sslmode=requier" "$query"
}

@test "MariaDB: a TIMESTAMP is right in the server's time zone, and NOW() stays the application's" {
    new_database
    # Winter, summer, and both sides of the night in which the clocks change.
    times=(2030-01-31T00:00:00Z 2030-07-01T00:00:00Z 2030-03-30T16:30:00Z 2030-03-30T17:30:00Z)
    sql 'CREATE TABLE t (id SERIAL, changed TIMESTAMP(3) NULL, published DATETIME DEFAULT NOW())'
    for time in "${times[@]}"; do
        sql "INSERT INTO t (changed) VALUES (FROM_UNIXTIME($(date -d "$time" +%s).25))"
    done
    sql 'INSERT INTO t (changed) VALUES (NULL), (0)'
    run -0 ds-sql --db "$ADDRESS" "SELECT id AS url, 'x' AS body, changed AS last_mod_time FROM t WHERE published <= NOW() ORDER BY id"
    assert_json .modified "$(printf '%s\n' "${times[@]}" null null)"
}
