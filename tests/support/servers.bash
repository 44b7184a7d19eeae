# Servers on loopback. Each sets $URL and $PORT.

free_port() {
    python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'
}

# start_nginx [DIRECTIVES]: serves site/, and on $PORT again if that is set already.
start_nginx() {
    local home=$BATS_TEST_TMPDIR/nginx kind
    mkdir -p "$home" site
    rm -f "$home/pid"
    PORT=${PORT:-$(free_port)}
    {
        echo "daemon off; master_process off; pid $home/pid; events {}"
        echo "http { types { text/html html; text/plain txt; application/xml xml; }"
        echo "default_type application/octet-stream; absolute_redirect off;"
        for kind in client_body proxy fastcgi uwsgi scgi; do
            echo "${kind}_temp_path $home/$kind;"
        done
        echo "log_format plain '\$request_uri \$status \$request_method \$connection \$server_protocol \$server_addr \$http_user_agent';"
        echo "log_format sizes \$bytes_sent;"
        echo "access_log $BATS_TEST_TMPDIR/requests plain;"
        echo "server { listen 127.0.0.1:$PORT ${LISTEN:-}; root $PWD/site; ${1:-} } }"
    } >"$home/conf"
    spawn nginx -e "$home/errors" -c "$home/conf"
    nginx=$pid
    eventually test -s "$home/pid"
    URL=${SCHEME:-http}://127.0.0.1:$PORT
}

stop_nginx() {
    stop "$nginx"
}

restart_nginx() {
    stop_nginx
    start_nginx "$@"
}

# Serves site/ too, but misbehaves as mock.py describes.
start_mock() {
    local file=$BATS_TEST_TMPDIR/port.$RANDOM
    mkdir -p site
    spawn python3 "$ROOT/tests/support/mock.py" "$file" "$BATS_TEST_TMPDIR/requests"
    eventually test -s "$file"
    PORT=$(<"$file")
    URL=http://127.0.0.1:$PORT
}

# serve [FLAG]...: ds-serve itself.
serve() {
    local listen=(--listen 0)
    [[ $* != *--listen* ]] || listen=()
    rm -f log
    spawn ds-serve "${listen[@]}" "$@" 2>log
    eventually grep -qs listening log
    URL=$(sed -n 's/.*listening on //p' log)
}

# One line for each request, which starts with its path and status.
requests() {
    cat "$BATS_TEST_TMPDIR/requests" 2>/dev/null || true
}

forget_requests() {
    : >"$BATS_TEST_TMPDIR/requests"
}

# assert_requests REGEX COUNT
assert_requests() {
    assert_equal "$1: $(requests | grep -cE -- "$1")" "$1: $2"
}

# An authority (ca.pem), and from it certificates for the server and for a client.
make_certificates() {
    local name key=(-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2)
    openssl req -x509 "${key[@]}" -subj /CN=ca -keyout ca.key -out ca.pem 2>/dev/null
    for name in server client; do
        openssl req -x509 "${key[@]}" -subj "/CN=$name" -addext subjectAltName=IP:127.0.0.1 \
            -CA ca.pem -CAkey ca.key -keyout "$name.key" -out "$name.pem" 2>/dev/null
    done
}

is_listening() {
    [[ $(</proc/net/tcp) == *"0100007F:$(printf %04X "$PORT") 00000000:0000 0A"* ]]
}

# start_vsftpd [SETTING]...: serves site/ to anybody. It has LIST, and no MLSD.
start_vsftpd() {
    local conf=$BATS_TEST_TMPDIR/vsftpd.conf
    PORT=$(free_port)
    printf '%s\n' listen=YES listen_address=127.0.0.1 "listen_port=$PORT" run_as_launching_user=YES \
        anonymous_enable=YES no_anon_password=YES "anon_root=$PWD/site" port_enable=NO seccomp_sandbox=NO \
        isolate=NO isolate_network=NO xferlog_enable=YES log_ftp_protocol=YES \
        "vsftpd_log_file=$BATS_TEST_TMPDIR/requests" "$@" >"$conf"
    spawn "${without_privileges[@]}" vsftpd "$conf"
    eventually is_listening
    URL=ftp://127.0.0.1:$PORT
}

# start_pyftpdlib [FLAG]...: the same, with MLSD.
start_pyftpdlib() {
    PORT=$(free_port)
    spawn "${without_privileges[@]}" /usr/bin/python3 -m pyftpdlib -D -i 127.0.0.1 -p "$PORT" -d site "$@" \
        2>>"$BATS_TEST_TMPDIR/requests"
    eventually is_listening
    URL=ftp://127.0.0.1:$PORT
}

# start_sn GROUP...: a news server. Its programs are then on the PATH.
start_sn() {
    local programs=${DS_BUILD:-$ROOT/build}/sn/usr/sbin group
    [[ -d $programs ]] || skip "sn is not unpacked; make test does that"
    PATH=$programs:$PATH
    export SNROOT=$BATS_TEST_TMPDIR/spool
    mkdir "$SNROOT"
    echo news.example.org >"$SNROOT/.me"
    snprimedb -i
    for group in "$@"; do
        snnewgroup "$group"
    done
    PORT=$(free_port)
    spawn socat "TCP-LISTEN:$PORT,bind=127.0.0.1,reuseaddr,fork" \
        "EXEC:python3 $ROOT/tests/support/nntp_gate.py $BATS_TEST_TMPDIR/requests,nofork" 2>/dev/null
    eventually is_listening
    URL=news://127.0.0.1:$PORT
}

# start_apache [DIRECTIVE]...: serves site/, and compresses it with mod_deflate.
start_apache() {
    local home=$BATS_TEST_TMPDIR/apache module
    mkdir -p "$home"
    PORT=$(free_port)
    {
        for module in mpm_event authz_core dir mime filter deflate; do
            echo "LoadModule ${module}_module /usr/lib/apache2/modules/mod_$module.so"
        done
        printf '%s\n' "Listen 127.0.0.1:$PORT" 'ServerName localhost' "PidFile $home/pid" \
            "ErrorLog $home/errors" "DocumentRoot $PWD/site" 'TypesConfig /dev/null' \
            'AddType text/html .html' 'AddOutputFilterByType DEFLATE text/html' \
            "CustomLog $BATS_TEST_TMPDIR/requests \"%U %>s\"" "$@"
    } >"$home/conf"
    # Apache will not serve as root, so the folders above the site must be open to all.
    chmod a+x "$BATS_RUN_TMPDIR" "$BATS_TEST_TMPDIR/.." "$BATS_TEST_TMPDIR"
    spawn apache2 -X -f "$home/conf"
    eventually is_listening
    URL=http://127.0.0.1:$PORT
}

# A DokuWiki that only its users may read, with the pages in wiki/data/pages. Its one user is ann,
# with the password "secret".
start_dokuwiki() {
    local package=${DS_BUILD:-$ROOT/build}/dokuwiki
    [[ -d $package ]] || skip "dokuwiki is not unpacked; make test does that"
    mkdir -p wiki/conf
    cp -rP "$package"/usr/share/dokuwiki/{*.php,VERSION,inc,lib,vendor} "$package/var/lib/dokuwiki/data" wiki
    rm wiki/inc/preload.php wiki/lib/{plugins,tpl}
    cp -r "$package"/var/lib/dokuwiki/lib/* wiki/lib
    find "$package/etc/dokuwiki" -type f -exec cp {} wiki/conf \;
    printf '%s\n' '* @ALL 0' '* @user 1' >wiki/conf/acl.auth.php
    echo "ann:$(printf secret | md5sum | cut -c -32):Ann:ann@example.org:user" >wiki/conf/users.auth.php
    # shellcheck disable=SC2016  # these are PHP's variables
    echo '<?php $conf = array_merge($conf, ["savedir" => "./data", "useacl" => 1, "updatecheck" => 0,
        "indexdelay" => 0, "dnslookups" => 0, "disableactions" => "register,resendpwd"]);' >wiki/conf/local.php
    PORT=$(free_port)
    spawn php -S "127.0.0.1:$PORT" -t wiki 2>>"$BATS_TEST_TMPDIR/requests"
    eventually is_listening
    URL=http://127.0.0.1:$PORT
}
