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
