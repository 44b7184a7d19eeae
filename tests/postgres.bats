#!/usr/bin/env bats
# ds-sql on a real PostgreSQL server.

ENGINE=postgres
# One of the tests kills the server that they all share.
export BATS_NO_PARALLELIZE_WITHIN_FILE=true
load support/common
load support/servers
load support/databases
load support/sql-scenarios

@test "PostgreSQL: the index follows the table" { follows_the_table; }
@test "PostgreSQL: a dump loads, and answers searches for words" { loads_a_dump; }
@test "PostgreSQL: all three forms of result are read" { reads_all_result_forms; }
@test "PostgreSQL: no row, or several, is 404" { needs_exactly_one_row; }
@test "PostgreSQL: any key is bound, quoted, bare or within a literal" { binds_any_key; }
@test "PostgreSQL: values come through intact" { keeps_values_intact; }
@test "PostgreSQL: the connection is read-only" { is_read_only; }
@test "PostgreSQL: one query streams documents" { streams_a_query; }
@test "PostgreSQL: a streamed source finds changes and deletions" { follows_a_streamed_table; }
@test "PostgreSQL: an error deletes nothing" { survives_errors; }
@test "PostgreSQL: a crash in mid-listing removes nothing" { survives_a_crash_in_mid_listing; }

@test "PostgreSQL: a password is used and never shown" {
    logs_in_without_showing_the_password "CREATE ROLE reader LOGIN PASSWORD 'p@ss/w%41'; GRANT SELECT ON messages TO reader"
}

@test "PostgreSQL: an unknown option is an error" { refuses_unknown_options; }
@test "PostgreSQL: a server without TLS is refused if the address asks for TLS" { refuses_a_server_without_tls; }

@test "PostgreSQL: nothing stays on a connection that PgBouncer shares with the application" {
    messages
    sql "ALTER DATABASE $DATABASE SET DateStyle = German"
    start_pgbouncer transaction
    state='SELECT pg_backend_pid(), (SELECT count(*) FROM pg_prepared_statements), md5(string_agg(setting, name ORDER BY name)) FROM pg_settings'
    before=$(sql "$state")
    list_and_doc
    ds-run
    sql "INSERT INTO messages VALUES (4, 'Fourth', 'word four')"
    ds-run
    assert_hits word htdb:/{1,2,3,4}

    fetch htdb:/abc htdb:/1
    assert_json .status $'404\n200'
    run -2 ds-sql 'DELETE FROM messages RETURNING id AS url'
    run -0 ds-sql "SELECT set_config('work_mem', '1MB', false) AS url, date '2030-01-31' AS day"
    assert_json .fields.day 2030-01-31
    assert_equal "$(sql "$state")" "$before"
}

@test "PostgreSQL: PgBouncer's statement mode works too" {
    messages
    start_pgbouncer statement
    list_and_doc
    ds-run
    assert_hits word htdb:/{1,2,3}
}

@test "PostgreSQL: a date is right in any time zone and style of the server" {
    new_database
    sql "ALTER DATABASE $DATABASE SET DateStyle = 'SQL, DMY'"
    for zone in Asia/Tokyo Asia/Kolkata America/St_Johns Africa/Monrovia; do
        sql "ALTER DATABASE $DATABASE SET TimeZone = '$zone'"
        run -0 ds-sql --db "$ADDRESS" "SELECT t AS url, 'x' AS body, t::timestamptz AS last_mod_time
            FROM unnest(ARRAY['2030-01-02 03:04:05.678Z', '1971-01-02 03:04:05Z']) AS t"
        assert_json .modified $'2030-01-02T03:04:05Z\n1971-01-02T03:04:05Z'
    done
}

@test "PostgreSQL: the bytes of an SQL_ASCII database are read in RemoteCharset" {
    sql "CREATE DATABASE bytes ENCODING 'SQL_ASCII' TEMPLATE template0"
    DATABASE=bytes ADDRESS=pgsql://test@127.0.0.1:$DB_PORT/bytes
    sql "CREATE TABLE t (id TEXT, body TEXT);
         INSERT INTO t VALUES (convert_from('\\x6be9', 'SQL_ASCII'), convert_from('\\x636166e9', 'SQL_ASCII')), ('k', 'thé')"
    run -0 ds-sql -o 'RemoteCharset latin1' --db "$ADDRESS" 'SELECT id AS url, body FROM t'
    assert_json '[.url, .fields.body]' $'["ké","café"]\n["k","thé"]'
    configure 'RemoteCharset latin1' 'HTDBList "SELECT id FROM t"' "HTDBDoc \"SELECT body FROM t WHERE id = \$1\"" 'Server htdb:/'
    ds-run
    assert_hits café htdb:/k%E9
}
