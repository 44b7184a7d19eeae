#!/usr/bin/env bats
# Outages and expired logins delete nothing.

load support/common
load support/servers

cookies() {
    printf '# Netscape HTTP Cookie File\r\n127.0.0.1\tFALSE\t/\tFALSE\t0\tuser\tok\r\n' >cookies.txt
    printf '%s\n' 'CookieFile cookies.txt' "Server $URL/" >ds.conf
}

@test "a start page that hangs keeps all documents" {
    leaves 20
    start_mock
    ds-run "$URL/"
    echo / >hang
    run -75 ds-run -o 'DocTimeOut 1'
    assert_output --partial 'timed out'
    assert_count 'home OR leaf' 21
}

@test "a site that is down keeps all documents, even with --force" {
    leaves 3
    start_nginx
    ds-run "$URL/"
    stop_nginx
    run -75 ds-run --force -o 'Retries 0'
    assert_count leaf 3
    assert_why p1.html 'failing since'
    start_nginx
    ds-run
    run -0 ds-why "$URL/p1.html"
    assert_line '  indexed'
}

@test "a page that fails keeps what lies behind it, until HoldBadHrefs is over" {
    leaves 3
    page site/p1.html 'leaf hub' deep.html
    page site/deep.html deep
    start_nginx
    ds-run "$URL/"
    restart_nginx 'location /p1 { return 500; }'
    export DS_OPTIONS='Retries 0'
    run -0 ds-run --json
    assert_json '[.failed, .removed]' '[1,0]'
    assert_hits 'hub OR deep' p1.html deep.html
    sleep 1
    ds-run -o 'HoldBadHrefs 1s'
    assert_hits 'hub OR deep'
}

@test "a site that answers 404 to everything is held back" {
    leaves 3
    start_nginx
    ds-run "$URL/"
    mv site gone
    run -75 ds-run
    assert_count leaf 3
    assert_why p1.html 'held back'
    mv gone site
    ds-run
    assert_count 'home OR leaf' 4
}

@test "one sign-in form in place of every page replaces nothing" {
    leaves 19
    start_nginx
    ds-run "$URL/"
    restart_nginx 'default_type text/html; return 200 "<title>Sign in</title>Who are you? <input type=password>";'
    for _ in first again; do
        run -75 ds-run
        assert_output --regexp "20 URLs .*$URL/.* login page"
        assert_count 'home OR leaf' 20
        assert_hits sign
    done
    restart_nginx
    ds-run
    assert_count 'home OR leaf' 20
}

@test "a maintenance page replaces nothing on a small site either" {
    leaves 3
    start_nginx
    ds-run "$URL/"
    restart_nginx 'default_type text/html; return 200 "Back soon";'
    run -75 ds-run
    assert_count 'home OR leaf' 4
    restart_nginx 'location / { return 302 /soon; } location /soon { default_type text/html; return 200 "Back soon"; }'
    run -75 ds-run
    assert_count 'home OR leaf' 4
    assert_hits soon
}

@test "a cookie that expires in mid-run deletes nothing and indexes no form" {
    leaves 8
    start_mock
    cookies
    echo 99 >session
    ds-run -c ds.conf
    echo 5 >session
    run -75 ds-run
    assert_output --regexp "$URL/signin.* login page"
    assert_count leaf 8
    assert_hits sign
}

@test "a login that fails in the first run is no success" {
    leaves 8
    start_mock
    cookies
    echo 5 >session
    run -75 ds-run -c ds.conf
    assert_count leaf 4
    assert_hits sign

    run -75 ds-run -d anonymous "$URL/"
    assert_output --partial 'login page'
}

@test "a form that asks only for a name is a sign-in form too" {
    leaves 6
    start_nginx
    ds-run "$URL/"
    restart_nginx 'location /p { default_type text/html; return 200 "<title>Sign in - Portal</title><input type=email>"; }'
    run -75 ds-run
    assert_count leaf 6
}

@test "an empty sitemap or a refused robots.txt keeps the pages that they led to" {
    leaves 3
    page site/index.html home
    start_nginx
    put site/robots.txt "Sitemap: $URL/map.txt"
    put site/map.txt "$(seq -f "$URL/p%g.html" 3)"
    ds-run "$URL/"
    put site/map.txt ''
    ds-run
    assert_count leaf 3
    restart_nginx 'location /robots.txt { return 403; }'
    ds-run
    assert_count leaf 3
}

@test "one canonical link on every page is held back, and --force finds it despite Period" {
    leaves 20
    start_nginx
    export DS_OPTIONS='Period 1d'
    ds-run "$URL/"
    for number in {2..20}; do put "site/p$number.html" "<link rel=canonical href=p1.html>$(<"site/p$number.html")"; done
    run -75 ds-run -a
    assert_count leaf 20
    ds-run --force
    assert_count leaf 1
}

@test "a site's own sign-in links are no cause for alarm" {
    leaves 12
    for number in {1..12}; do page "site/p$number.html" "leaf $number" "signin?next=$number"; done
    start_mock
    cookies
    ds-run -c ds.conf
    assert_count leaf 12
}
