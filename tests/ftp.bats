#!/usr/bin/env bats
# FTP trees, on vsftpd (LIST) and pyftpdlib (MLSD).

load support/common
load support/servers

small_tree() {
    put site/a.txt 'word alpha'
    put 'site/sub dir/ b;#1%.txt' 'word beta'
    put site/sub\ dir/deep/größe.txt 'word gamma'
    put site/.hidden.txt word
}

is_kept_fresh() {
    small_tree
    "$1"
    ds-run "$URL/"
    assert_hits word a.txt 'sub%20dir/%20b%3B%231%25.txt' sub%20dir/deep/gr%C3%B6%C3%9Fe.txt
    run -0 ds-query alpha
    assert_json .modified 2023-11-14T22:13:21Z

    forget_requests
    run -0 ds-run --json
    assert_json .unchanged 3
    assert_requests 'RETR|MDTM' 0

    echo 'word omega' >site/a.txt
    rm -r 'site/sub dir/deep'
    ds-run
    assert_hits 'omega OR gamma' a.txt
    # The same size, and most likely the same minute.
    echo 'word sigma' >site/a.txt
    touch -d "@$(($(stat -c %Y site/a.txt) + 1))" site/a.txt
    ds-run
    assert_hits sigma a.txt

    stop "$pid"
    run -75 ds-run -o 'Retries 0'
    assert_count word 2
}

@test "a tree on vsftpd is kept fresh, and an outage deletes nothing" {
    is_kept_fresh start_vsftpd
}

@test "a tree on pyftpdlib is kept fresh, and an outage deletes nothing" {
    is_kept_fresh start_pyftpdlib
}

@test "a folder or a file that turns unreadable keeps its documents, and the file is hidden" {
    small_tree
    for start in start_vsftpd start_pyftpdlib; do
        $start
        ds-run "$URL/"
        for mode in 000 111; do
            chmod "$mode" 'site/sub dir' site/a.txt
            run -75 ds-run -m "$URL/"
            chmod 755 'site/sub dir' site/a.txt
            assert_hits "word url:$URL/a.txt"
            assert_equal "$(ds-list --stored | jq -s --arg site "$URL/" 'map(select(.op == "put" and (.url | startswith($site)))) | length')" 3
        done
        ds-run "$URL/"
        assert_count "word url:$URL/" 3
    done
}

@test "links to files are read, and links that lead round in a loop end" {
    small_tree
    ln -s . 'site/sub dir/loop'
    ln -s .. 'site/sub dir/up'
    put outside.txt linked
    mv outside.txt site/.target
    ln -s .target site/link.txt
    for start in start_vsftpd start_pyftpdlib; do
        $start
        ds-run "$URL/"
        assert_count "word url:$URL/" 3
        assert_hits "linked url:$URL/" link.txt
    done
}

@test "a folder without its slash redirects, and a missing file is 404" {
    small_tree
    for start in start_vsftpd start_pyftpdlib; do
        $start
        run -0 ds-fetch < <(ds-list "$URL/sub dir")
        assert_json '[.status, .links[0].url]' "[301,\"$URL/sub%20dir/\"]"
        run -0 ds-fetch < <(ds-list "$URL/nothing.txt")
        assert_json '[.status, .op]' '[404,"delete"]'
    done
}

@test "a page in EUC-KR gives the same text as by file" {
    mkdir site
    echo '<meta charset=euc-kr><p>회의록' | iconv -f utf-8 -t euc-kr >site/k.html
    start_vsftpd
    output=$(ds-list site/k.html "$URL/k.html" | ds-fetch | ds-parse)
    assert_json .fields.body $'회의록\n회의록'
}

@test "a login goes to its server, and a refused one deletes nothing" {
    small_tree
    start_pyftpdlib -u ann -P secret
    ds-run -o 'AuthBasic ann:secret' "$URL/"
    assert_count word 3
    run -75 ds-run -o 'MaxNetErrors 1'
    assert_output --partial 'the server refuses the login'
    assert_count word 3
}

@test "ftps is TLS from the start or after AUTH, always verified and never plain" {
    small_tree
    make_certificates
    for implicit in YES NO; do
        start_vsftpd ssl_enable=YES allow_anon_ssl=YES force_anon_logins_ssl=YES force_anon_data_ssl=YES \
            "implicit_ssl=$implicit" "rsa_cert_file=$PWD/server.pem" "rsa_private_key_file=$PWD/server.key"
        run -0 ds-fetch < <(ds-list "ftps${URL#ftp}/a.txt")
        assert_json .reason.code tls
        ds-run -o 'CAFile ca.pem' "ftps${URL#ftp}/"
        assert_count "word url:ftps${URL#ftp}/" 3
    done
    start_vsftpd
    run -0 ds-fetch < <(ds-list "ftps${URL#ftp}/a.txt")
    assert_json .reason.code tls
}

@test "a path can neither leave its source nor add a command" {
    put site/secret.txt word
    put site/pub/a.txt word
    start_pyftpdlib
    for path in ..%2Fsecret.txt a.txt%0D%0ADELE%20a.txt; do
        run -0 ds-fetch -o "Server $URL/pub/" < <(ds-list "$URL/pub/$path")
        assert_json .reason.code scope
    done
    assert_requests 'RETR|DELE' 0
}

@test "a host that was only discovered may not be internal" {
    put site/a.txt word
    start_pyftpdlib
    for url in "$URL/a.txt" "news://127.0.0.1:$PORT/"; do
        run -0 ds-fetch -o 'Realm *' < <(ds-list "$url")
        assert_json .reason.code address
    done
}
