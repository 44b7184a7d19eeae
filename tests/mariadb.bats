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
