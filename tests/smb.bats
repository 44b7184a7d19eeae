#!/usr/bin/env bats
# Shares on a real Samba server.

load support/common
load support/servers
load support/rights-scenarios

team() {
    accounts
    put share/menu.txt 'memo on the canteen'
    put 'share/Büro 東京/100% #1; a@b.txt' 'memo on the office'
    start_samba "$@"
    printf '%s\n' 'AuthNTLM root:secret' "Access ${ACCESS:-everyone}" "Server $URL" >ds.conf
    export DS_CONFIG=$PWD/ds.conf
}

OFFICE='B%C3%BCro%20%E6%9D%B1%E4%BA%AC/100%25%20%231;%20a@b.txt'

set_acl() {
    smbcacls -s "$SMB_CONF" -U root%secret //filer.example.test/team "$@"
}

# Compares what each user finds with what smbclient lets that user read.
assert_as_smbclient() {
    local user file commands
    for user in ann bob eve; do
        commands='' && rm -rf got && mkdir got
        while read -r file; do
            commands+="get $file got/${file##*/};"
        done < <(find share -type f -printf '%P\n')
        smbclient -s "$SMB_CONF" -U "$user%secret" //filer.example.test/team -c "$commands" &>/dev/null || true
        # shellcheck disable=SC2046  # one word for each file
        assert_sees "$user" memo $(ls got)
    done
}

@test "a share is indexed with names in any script, and an unchanged run reads no file" {
    team
    cp "$DOCUMENTS/languages.doc" share
    put share/Thumbs.db memo
    ds-run
    assert_hits memo menu.txt "$OFFICE"
    assert_hits 'journey' languages.doc
    assert_hits 東京 "$OFFICE"
    run ds-why '\\filer.example.test\team\Büro 東京\100% #1; a@b.txt'
    assert_output --partial indexed

    local reads
    reads=$(samba_log | grep -c pread)
    ((reads > 0))
    run ds-run --json
    assert_json '[.unchanged, .complete]' '[3,true]'
    assert_equal "$(samba_log | grep -c pread)" "$reads"

    put share/menu.txt 'memo on the soup'
    rm -r share/Büro*
    ds-run
    assert_hits memo menu.txt
    assert_hits soup menu.txt
}

@test "a hand-made pipe walks a share, also on another port and as a guest" {
    SMB_PORT=$(free_port) team 'map to guest = bad user'
    unset DS_CONFIG
    index "$URL"
    assert_hits memo menu.txt "$OFFICE"
    run ds-run --store other "$URL"
    assert_output --partial 'write "Access files"'
    run ds-run --store other -o 'Access files' "$URL"
    assert_output --partial 'only from port 445'
    assert_equal "$(ds-query --store other --count --as ann memo)" 0
}

@test "a share that is down, gone or closed deletes nothing, and a wrong password is tried once" {
    team
    ds-run
    sed -i 's/root:secret/root:wrong/' ds.conf
    run -75 ds-run
    assert_output --partial 'refuses the login'
    assert_equal "$(samba_log | grep -c 'Auth:.*WRONG_PASSWORD')" 1

    sed -i 's/root:wrong/root:secret/' ds.conf
    mv share away
    run -75 ds-run
    assert_output --partial 'cannot be reached'
    stop_samba
    run -75 ds-run
    assert_output --partial 'Connection refused'
    assert_hits memo menu.txt "$OFFICE"
}

@test "a hit shows its Windows path, and /original sends the file to those who may read it" {
    ACCESS=files team
    chgrp hr share/menu.txt && chmod 640 share/menu.txt
    ds-run
    local file=(-G --data-urlencode "url=$URL/menu.txt")
    serve --originals --user-header X-User
    run as ann '?q=office'
    assert_output --partial '\\filer.example.test\team\Büro 東京\100% #1; a@b.txt'
    assert_equal "$(as ann original "${file[@]}")" 'memo on the canteen'
    assert_equal "$(as bob original -o /dev/null -w '%{http_code}' "${file[@]}")" 404
    chmod 600 share/menu.txt
    assert_equal "$(as ann original -o /dev/null -w '%{http_code}' "${file[@]}")" 404
}

@test "each user finds what smbclient lets that user read, under Windows ACLs and Unix modes" {
    ACCESS=files team
    rm -r share/Büro*
    local name root='ACL:FILER\root:ALLOWED/0/FULL'
    for name in denied granted late named closed inherited hr/pay others own; do
        put "share/$name.txt" "memo $name"
    done
    chgrp hr share/hr && chmod 750 share/hr
    chgrp staff share/others.txt && chmod 604 share/others.txt
    chown bob share/own.txt && chmod 600 share/own.txt
    set_acl denied.txt -S "ACL:FILER\\bob:DENIED/0/READ,ACL:Everyone:ALLOWED/0/READ,$root"
    set_acl granted.txt -S "ACL:S-1-22-2-3101:ALLOWED/0/READ,ACL:FILER\\eve:ALLOWED/0/READ,$root"
    set_acl late.txt -S "ACL:S-1-22-2-3100:DENIED/0/READ,ACL:FILER\\ann:ALLOWED/0/READ,ACL:FILER\\eve:ALLOWED/0/READ,$root"
    set_acl named.txt -S "ACL:S-1-22-2-3100:ALLOWED/0/READ,ACL:FILER\\ann:DENIED/0/0x116,$root"
    set_acl closed.txt -S "ACL:FILER\\ann:DENIED/0/W,ACL:S-1-22-2-3100:ALLOWED/0/READ,$root"
    set_acl inherited.txt -S "ACL:FILER\\eve:ALLOWED/0/W,$root"
    ds-run
    assert_sees ann memo menu.txt denied.txt granted.txt named.txt pay.txt
    assert_as_smbclient

    local reads
    reads=$(samba_log | grep -c pread)
    set_acl denied.txt -S "ACL:FILER\\ann:DENIED/0/READ,ACL:Everyone:ALLOWED/0/READ,$root"
    chmod 755 share/hr
    run ds-run --json
    assert_json '[.changed, .complete]' '[0,true]'
    assert_equal "$(samba_log | grep -c pread)" "$reads"
    assert_as_smbclient
}

@test "an account gets the name that winbind or sssd gives it" {
    ACCESS=files team
    # The user database of a machine that has joined a domain gives its own spelling for an account.
    printf '%s\n' 'eve@example.test:x:4000:3102::/:' 'FILER\eve:x:4000:3102::/:' >>"$NSS_WRAPPER_PASSWD"
    set_acl menu.txt -S 'ACL:FILER\eve:ALLOWED/0/READ,ACL:FILER\root:ALLOWED/0/FULL'
    ds-run
    assert_sees eve@example.test canteen menu.txt
    assert_sees eve canteen
}

@test "AuthNegotiate logs in with a Kerberos ticket" {
    start_kdc cifs/filer.example.test
    team 'realm = EXAMPLE.TEST' 'kerberos method = dedicated keytab' "dedicated keytab file = $KRB5_KTNAME"
    printf '%s\n' AuthNegotiate 'Access everyone' "Server $URL" >ds.conf
    chown ann share/menu.txt && chmod 600 share/menu.txt
    ds-run
    assert_hits canteen menu.txt
    kdestroy
    run -75 ds-run
    assert_hits canteen menu.txt
}

@test "a web page can never send ds and its login to a share" {
    page site/index.html home smb://127.0.0.1:1/team/
    start_nginx
    ds-run -o 'AuthNTLM ann:secret' -o 'Realm *' "$URL/"
    assert_why smb://127.0.0.1:1/team/ 'out of scope'
}
