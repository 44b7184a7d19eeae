# Servers on loopback. Each sets $URL and $PORT.

UNPACKED=${DS_BUILD:-$ROOT/build}

require_unpacked() {
    [[ -d $UNPACKED/$1 ]] || skip "$1 is not unpacked; make test does that"
}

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

# is_listening [ADDRESS]
# shellcheck disable=SC2120  # most servers have the usual address
is_listening() {
    local a b c d
    IFS=. read -r a b c d <<<"${1:-127.0.0.1}"
    [[ $(</proc/net/tcp) == *"$(printf %02X%02X%02X%02X:%04X "$d" "$c" "$b" "$a" "$PORT") 00000000:0000 0A"* ]]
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
    local programs=$UNPACKED/sn/usr/sbin group
    require_unpacked sn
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
    local package=$UNPACKED/dokuwiki
    require_unpacked dokuwiki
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

# start_mediawiki [LANGUAGE]: a MediaWiki that only its users may read. Its one user is Ann, with the
# password "a long secret".
start_mediawiki() {
    require_unpacked mediawiki
    cp -rs "$UNPACKED/mediawiki/usr/share/mediawiki" wiki
    rm wiki/{LocalSettings.php,config,extensions,images}
    PORT=$(free_port)
    URL=http://127.0.0.1:$PORT
    mkdir wiki/{extensions,images}
    rm -r wiki/{includes,maintenance,*.php}
    cp -r "$UNPACKED"/mediawiki/usr/share/mediawiki/{includes,maintenance,{api,autoload,index,load}.php} \
        "$UNPACKED/mediawiki-classes/usr/share/mediawiki/includes" wiki
    php wiki/maintenance/install.php --dbtype sqlite --dbpath "$PWD/wiki-data" --server "$URL" --scriptpath '' \
        --lang "${1:-en}" --skins Vector --pass 'a long secret' Handbook Ann >/dev/null
    # shellcheck disable=SC2016  # these are PHP's variables
    echo '$wgGroupPermissions["*"]["read"] = false; $wgPingback = false; $wgJobRunRate = 0;' >>wiki/LocalSettings.php
    spawn php -d opcache.enable_cli=1 -S "127.0.0.1:$PORT" -t wiki 2>>"$BATS_TEST_TMPDIR/requests"
    eventually is_listening
}

# edit_mediawiki TITLE TEXT
edit_mediawiki() {
    php wiki/maintenance/edit.php -u Ann "$1" <<<"$2" >/dev/null
}

# start_kdc SERVICE...: a Kerberos realm in which ann has a ticket, and the services, such as HTTP/localhost,
# have their keys in $KRB5_KTNAME.
start_kdc() {
    local home=$BATS_TEST_TMPDIR/kdc programs=$UNPACKED/krb5-kdc/usr/sbin service
    require_unpacked krb5-kdc
    mkdir "$home"
    PORT=$(free_port)
    export KRB5_CONFIG=$home/conf KRB5_KDC_PROFILE=$home/conf KRB5CCNAME=FILE:$home/tickets
    export KRB5_KTNAME=$home/keys KRB5RCACHETYPE=none
    printf '%s\n' '[libdefaults]' 'default_realm = EXAMPLE.TEST' 'dns_lookup_kdc = false' 'dns_lookup_realm = false' \
        'rdns = false' 'dns_canonicalize_hostname = false' 'qualify_shortname = ""' 'udp_preference_limit = 1' \
        '[domain_realm]' 'localhost = EXAMPLE.TEST' '.example.test = EXAMPLE.TEST' \
        '[realms]' 'EXAMPLE.TEST = {' "kdc = 127.0.0.1:$PORT" "kdc_listen = 127.0.0.1:$PORT" \
        "kdc_tcp_listen = 127.0.0.1:$PORT" "database_name = $home/accounts" "key_stash_file = $home/stash" \
        'disable_pac = true' '}' \
        '[dbmodules]' "db_module_dir = $(echo "$UNPACKED"/krb5-kdc/usr/lib/*/krb5/plugins/kdb)" >"$home/conf"
    "$programs/kdb5_util" create -s -P master >/dev/null
    local admin=$UNPACKED/krb5-admin-server/usr/sbin/kadmin.local
    "$admin" addprinc -pw secret ann
    for service in "$@"; do
        "$admin" addprinc -randkey "$service"
        "$admin" ktadd -k "$KRB5_KTNAME" "$service" >/dev/null
    done
    chmod a+r "$KRB5_KTNAME"
    spawn "$programs/krb5kdc" -n 2>/dev/null
    eventually is_listening
    kinit ann <<<secret >/dev/null
}

# start_samba [SETTING]...: serves share/ as the share "team" of filer.example.test. That name
# gets a loopback address of its own, because libsmbclient reads ACLs only from port 445. It needs
# `accounts`. ann, bob, eve and root have the password "secret".
start_samba() {
    local home=$BATS_TEST_TMPDIR/samba kind user
    ((EUID == 0)) || skip "only root can run Samba"
    require_unpacked samba
    local address=127.$((1 + BASHPID / 62500 % 250)).$((BASHPID / 250 % 250)).$((1 + BASHPID % 250))
    PORT=${SMB_PORT:-445} SMB_CONF=$home/conf
    mkdir -p "$home"/{run,.smb} share
    echo "$address filer.example.test" >"$home/hosts"

    # libsmbclient takes its settings from the home folder.
    export NSS_WRAPPER_HOSTS=$home/hosts HOME=$home
    ln -s ../conf "$home/.smb/smb.conf"
    chmod a+x "$BATS_RUN_TMPDIR" "$BATS_TEST_TMPDIR/.." "$BATS_TEST_TMPDIR"
    {
        printf '%s\n' '[global]' 'netbios name = FILER' "interfaces = $address/8" 'bind interfaces only = yes' \
            "smb ports = $PORT" 'disable netbios = yes' 'name resolve order = host' 'load printers = no' 'disable spoolss = yes' \
            "log file = $home/log" 'max log size = 0' 'log level = 1 auth_audit:2' 'rpc start on demand helpers = no' \
            "private dir = $home" "ncalrpc dir = $home/run" "$@"
        for kind in lock state cache pid; do
            echo "$kind directory = $home"
        done
        printf '%s\n' '[team]' "path = $PWD/share" 'read only = no' 'guest ok = yes' \
            'vfs objects = full_audit acl_xattr' 'acl_xattr:security_acl_name = user.NTACL' 'full_audit:syslog = no' \
            'full_audit:success = pread pread_send' 'full_audit:failure = none'
    } >"$SMB_CONF"
    if [[ ! -e $home/passdb.tdb ]]; then
        for user in ann bob eve root; do
            printf 'secret\nsecret\n' | smbpasswd -c "$SMB_CONF" -s -a "$user" &>/dev/null
        done
    fi
    spawn setsid /usr/libexec/samba/samba-dcerpcd -F --no-process-group -s "$SMB_CONF" /usr/libexec/samba/rpcd_lsad </dev/null
    samba=("-$pid")
    spawn setsid "$UNPACKED/samba/usr/sbin/smbd" -F --no-process-group -s "$SMB_CONF" </dev/null
    samba+=("-$pid")
    background+=("${samba[@]}")
    eventually is_listening "$address"
    eventually test -S "$home/run/np/lsarpc"
    URL=smb://filer.example.test${SMB_PORT:+:$PORT}/team
}

stop_samba() {
    stop "${samba[@]}"
}

samba_log() {
    cat "$BATS_TEST_TMPDIR/samba/log"
}
