# Real database servers on loopback, one for each suite. Each suite defines $ENGINE.

setup_file() {
    # The servers do not run as root, and bats' own folders are closed to others.
    DB_HOME=$(mktemp -d)
    DB_PORT=$(free_port)
    export DB_HOME DB_PORT
    chmod 777 "$DB_HOME"
    "create_$ENGINE" >"$DB_HOME/setup.log" 2>&1
    # shellcheck disable=SC2119  # it needs no option
    start_database
}

teardown_file() {
    kill_database
    rm -rf "$DB_HOME"
}

as_account() {
    local account=$1
    shift
    cd "$DB_HOME" || return
    if ((EUID == 0)); then
        exec setpriv --reuid="$account" --regid="$(id -g "$account")" --clear-groups "$@"
    fi
    exec "$@"
}

create_sqlite() { :; }

create_postgres() {
    (as_account postgres "$(pg_config --bindir)/initdb" -D "$DB_HOME/data" -A trust -U test -E UTF8 --no-locale -N)
    sed -i '1i host all reader 127.0.0.1/32 scram-sha-256' "$DB_HOME/data/pg_hba.conf"
}

create_mysql() {
    (as_account nobody mariadb-install-db --no-defaults --datadir="$DB_HOME/data" --auth-root-authentication-method=normal --skip-test-db)
}

# start_database [OPTION]...: the options are for MariaDB.
# shellcheck disable=SC2120  # the suites give them
start_database() {
    case $ENGINE in
    sqlite) return ;;
    postgres)
        as_account postgres "$(pg_config --bindir)/postgres" -D "$DB_HOME/data" -p "$DB_PORT" -h 127.0.0.1 -k "$DB_HOME" -F \
            &>>"$DB_HOME/log" 3>&- &
        ;;
    mysql)
        # Its clocks change between +09:00 and +10:00, so that a time taken for UTC shows.
        TZ=AAA-9BBB,M3.5.0,M10.5.0 as_account nobody mariadbd --no-defaults --datadir="$DB_HOME/data" --bind-address=127.0.0.1 --port="$DB_PORT" \
            --socket="$DB_HOME/socket" --skip-name-resolve --character-set-server=utf8mb4 "$@" &>>"$DB_HOME/log" 3>&- &
        ;;
    esac
    echo $! >"$DB_HOME/pid"
    disown
    DATABASE='' eventually sql 'SELECT 1' &>/dev/null
}

# Without warning, as in a crash. PostgreSQL passes SIGQUIT on to its own processes.
kill_database() {
    [[ $ENGINE != sqlite ]] || return 0
    local process signal=KILL
    process=$(<"$DB_HOME/pid")
    [[ $ENGINE == mysql ]] || signal=QUIT
    kill -"$signal" "$process"
    eventually are_gone "$process"
}

sql() {
    case $ENGINE in
    sqlite) sqlite3 -bail "$DATABASE.db" <<<"$1" ;;
    postgres) PGCLIENTENCODING=UTF8 psql -qAtX -h 127.0.0.1 -p "$DB_PORT" -U test -d "${DATABASE:-postgres}" -c "$1" ;;
    mysql) mariadb --no-defaults -N --default-character-set=utf8mb4 -S "$DB_HOME/socket" -u root ${DATABASE:+"$DATABASE"} -e "$1" ;;
    esac
}

# Gives the test an empty database of its own, at $ADDRESS.
new_database() {
    local name=test$BATS_TEST_NUMBER
    [[ $ENGINE == sqlite ]] || DATABASE='' sql "CREATE DATABASE $name"
    DATABASE=$name
    case $ENGINE in
    sqlite) ADDRESS=sqlite3://$PWD/$name.db ;;
    postgres) ADDRESS=pgsql://test@127.0.0.1:$DB_PORT/$name ;;
    mysql) ADDRESS=mysql://root@127.0.0.1:$DB_PORT/$name ;;
    esac
}

# Puts PgBouncer, with one server connection for all its clients, before the test's database.
# Afterwards $ADDRESS and sql go through it.
start_pgbouncer() {
    local port home=$DB_HOME/pgbouncer$BATS_TEST_NUMBER
    port=$(free_port)
    mkdir "$home"
    # The build folder may be closed to the account that it runs as.
    cp "$(PATH=${DS_BUILD:-$ROOT/build}/pgbouncer/usr/sbin:$PATH command -v pgbouncer)" "$home"
    printf '%s\n' '[databases]' "* = host=127.0.0.1 port=$DB_PORT user=test" '[pgbouncer]' \
        'listen_addr = 127.0.0.1' "listen_port = $port" 'unix_socket_dir =' 'auth_type = any' \
        "pool_mode = $1" 'default_pool_size = 1' >"$home/ini"
    spawn as_account nobody "$home/pgbouncer" -q "$home/ini"
    DB_PORT=$port ADDRESS=pgsql://test@127.0.0.1:$port/$DATABASE
    eventually sql 'SELECT 1' &>/dev/null
}
