#!/usr/bin/env bats
# Logins through forms, Kerberos and NTLM, and the wikis that they open.

load support/common
load support/servers

dokuwiki() {
    start_dokuwiki
    sed -i 's/"indexdelay" => 0, //' wiki/conf/local.php
    rm -r wiki/data/pages/* wiki/data/media/*
    mkdir wiki/data/pages/hr
    echo '====== Home ====== See [[hr:leave]], [[unwritten]] and {{:rules.txt}}. memo' | sed 's/ See/\nSee/' >wiki/data/pages/start.txt
    printf '====== Leave ======\nmemo on holidays\n' >wiki/data/pages/hr/leave.txt
    printf '====== Orphan ======\nmemo that nothing links to\n' >wiki/data/pages/hr/orphan.txt
    cp "$DOCUMENTS/report.pdf" wiki/data/media
    sed -i 's/rules.txt/report.pdf/' wiki/data/pages/start.txt
    echo '* @user 16' >>wiki/conf/acl.auth.php
    configure "$URL/doku.php?do=login user=ann password=\${env:WIKI_PASSWORD}"
    export WIKI_PASSWORD=secret
}

configure() {
    printf '%s\n' "Login $1" "Server $URL/" >ds.conf
    export DS_CONFIG=$PWD/ds.conf
}

# A site whose sessions last for $1 requests.
start_members_site() {
    mkdir -p site
    PORT=$(free_port)
    SESSION_REQUESTS=$1 REQUESTS=$BATS_TEST_TMPDIR/requests spawn php -d "session.save_path=$BATS_TEST_TMPDIR" \
        -S "127.0.0.1:$PORT" -t site "$ROOT/tests/support/members.php" 2>/dev/null
    eventually is_listening
    URL=http://127.0.0.1:$PORT
    configure "$URL/enter user=ann 'password=a b&c=ü'"
}

@test "a DokuWiki gives one hit for each page, however new, and no changes when nothing is edited" {
    dokuwiki
    run ds-run
    assert_success
    assert_output ''
    assert_hits memo '' doku.php?id=hr:{leave,orphan}
    assert_hits walrus 'lib/exe/fetch.php?media=report.pdf'
    assert_requests 'do=(edit|logout|revisions|diff|media|recent|backlink|profile|export)|rev=|unwritten' 0
    assert_why "$URL/doku.php?id=start&do=edit" 'seems to edit or delete'

    run ds-run --json
    assert_json '[.documents, .added, .changed, .removed, .complete]' '[4,0,0,0,true]'
    rm wiki/data/pages/hr/leave.txt
    ds-run
    assert_hits memo '' doku.php?id=hr:orphan
}

@test "a wrong password is tried once, exits 75 and deletes nothing" {
    dokuwiki
    ds-run
    forget_requests
    WIKI_PASSWORD=wrong run -75 ds-run
    assert_output --partial 'ds.conf:1: the login at'
    refute_output --partial wrong
    assert_requests POST 1

    forget_requests
    WIKI_PASSWORD=wrong run -75 ds-run --pipe 'ds-fetch | ds-parse'
    assert_requests POST 1
    assert_count memo 3
}

@test "a MediaWiki in German gives one hit for each page, and no changes when nothing is edited" {
    start_mediawiki de
    edit_mediawiki Hauptseite 'memo with [[Urlaub]], [[Ferien]] and [[Ungeschrieben]]'
    edit_mediawiki Urlaub 'draft'
    edit_mediawiki Urlaub 'memo on holidays'
    edit_mediawiki Ferien '#REDIRECT [[Urlaub]]'
    edit_mediawiki Hilfe:Verwaist 'memo that nothing links to'
    configure "$URL/index.php?title=Special:UserLogin user=Ann 'password=a long secret'"
    run ds-run
    assert_success
    assert_output ''
    assert_hits memo index.php/{Hauptseite,Urlaub,Hilfe:Verwaist}
    assert_requests 'action=|oldid=|diff=|Abmelden|Logout|Ungeschrieben' 0

    run ds-run --json
    assert_json '[.documents, .added, .changed, .removed, .complete]' '[3,0,0,0,true]'
    sed -i 's/long secret/wrong secret/' ds.conf
    run -75 ds-run
    assert_count memo 3
}

@test "a session that expires in mid-crawl is renewed, and no page is lost" {
    leaves 40
    start_members_site 9
    run ds-run --json
    assert_json '[.documents, .failed, .complete]' '[41,0,true]'
    (($(requests | grep -c 'POST') > 3))

    # A hand-made pipe logs in too.
    run eval "ds-list $URL/p7.html | ds-fetch | ds-parse"
    assert_json .fields.title 'leaf number7'
}

@test "a session is renewed also if strangers are sent to the front page, or away by a meta refresh" {
    leaves 20
    for way in front refresh; do
        STRANGERS=$way start_members_site 9
        run ds-run --json -d "$way"
        assert_json '[.documents, .failed, .complete]' '[21,0,true]'
    done
}

@test "a wrong password is tried once also if the site answers it with a page that has no form" {
    leaves 5
    REFUSAL=page start_members_site 1000
    configure "$URL/enter user=ann password=wrong"
    run -75 ds-run
    assert_output --partial 'the site refused it'
    assert_requests POST 1
}

@test "pages that stay forbidden do not cost a login each" {
    page site/index.html home forbidden{1..40}
    start_members_site 1000
    ds-run
    assert_requests POST 6
}

@test "links that log out, edit or delete are not followed, and pages about those things are" {
    local actions=(logout 'a.php?action=delete&id=1' posts/3/edit deleteUser.do Account/LogOff 'x?do=sign_out' 'y?delete=4')
    page site/index.html home "${actions[@]}" how-to-delete.html delete.html 'credit.html?title=Edit'
    echo '<nav><a href="opaque?7">Log out</a></nav>' >>site/index.html
    page site/how-to-delete.html 'memo one' && page site/delete.html 'memo two' && page site/credit.html 'memo three'
    start_members_site 1000
    ds-run
    ds-run
    assert_count memo 3
    assert_equal "$(requests | cut -d ' ' -f 2 | sort -u | xargs)" \
        '/ /credit.html?title=Edit /delete.html /enter /how-to-delete.html /robots.txt /session'
}

@test "a password goes to no other origin than the one that is named" {
    start_mock
    local other=$URL
    put site/form.html "<form method=post action=$other/steal><input name=u><input type=password name=p></form>"
    page site/index.html home "$other/index.html"
    PORT='' start_nginx "location = /away { return 302 $other/form.html; }"
    for path in form.html away; do
        configure "$URL/$path u=ann p=secret"
        run -75 ds-run
        assert_output --partial 'the password goes only to the origin that the line names'
    done
    assert_requests 'steal|POST' 0
}

@test "a Login line with a mistake says what is wrong, and never shows the password" {
    run -2 ds-run -o 'Login user=ann password=hunter2' .
    assert_output --partial 'address of the page with the login form'
    run -2 ds-run -o 'Login http://127.0.0.1:1/ ann hunter2' .
    assert_output --partial 'each field is a name'
    refute_output --partial hunter2
}

gssapi_site() {
    require_unpacked libapache2-mod-auth-gssapi
    leaves 8
    start_apache 'LoadModule authn_core_module /usr/lib/apache2/modules/mod_authn_core.so' \
        'LoadModule authz_user_module /usr/lib/apache2/modules/mod_authz_user.so' \
        "LoadModule auth_gssapi_module $UNPACKED/libapache2-mod-auth-gssapi/usr/lib/apache2/modules/mod_auth_gssapi.so" \
        '<Location />' 'AuthType GSSAPI' 'Require valid-user' "$@" '</Location>'
    URL=${URL/127.0.0.1/localhost}
}

@test "AuthNegotiate logs in with a Kerberos ticket" {
    start_kdc HTTP/localhost
    gssapi_site 'GssapiAllowedMech krb5'
    run -75 ds-run "$URL/"
    ds-run -o AuthNegotiate "$URL/"
    assert_count leaf 8
}

@test "AuthNTLM logs in, and tries a wrong password once" {
    leaves 8
    PORT=$(free_port)
    spawn python3 "$ROOT/tests/support/ntlm_site.py" "$PORT" "$BATS_TEST_TMPDIR/requests" 2>/dev/null
    eventually is_listening
    URL=http://127.0.0.1:$PORT
    ds-run -o 'AuthNTLM EXAMPLE\ann:secret' "$URL/"
    assert_count leaf 8
    forget_requests
    run -75 ds-run -o 'AuthNTLM EXAMPLE\ann:wrong' "$URL/"
    assert_requests wrong 1
    assert_count leaf 8
}

@test "RobotsMeta no ignores noindex and nofollow, but not robots.txt" {
    put site/index.html '<meta name=robots content="noindex,nofollow">memo <a rel=nofollow href=a.html>a</a> <a href=b.html>b</a>'
    page site/a.html 'memo a' && page site/b.html 'memo b'
    put site/robots.txt $'User-agent: *\nDisallow: /b.html'
    start_nginx
    ds-run -o 'RobotsMeta no' "$URL/"
    assert_hits memo '' a.html
}

@test "cgit gives one hit for each file, with the lines of the guide" {
    require_unpacked cgit
    git init -q repository
    put repository/README.md 'memo first' && put repository/src/log/main.c '// memo in code'
    commit() { git -C repository add . && git -C repository -c user.name=a -c user.email=a@example.org commit -qm memo; }
    commit && put repository/README.md 'memo second' && commit
    chmod -R a+rX repository
    printf '%s\n' virtual-root=/cgit/ repo.url=tools "repo.path=$PWD/repository/.git" >cgitrc
    mkdir site
    start_apache 'LoadModule alias_module /usr/lib/apache2/modules/mod_alias.so' \
        'LoadModule cgi_module /usr/lib/apache2/modules/mod_cgi.so' 'LoadModule env_module /usr/lib/apache2/modules/mod_env.so' \
        "SetEnv CGIT_CONFIG $PWD/cgitrc" "ScriptAlias /cgit/ $PWD/cgit.cgi/"
    cp "$UNPACKED/cgit/usr/lib/cgit/cgit.cgi" .
    sed -n '/^RobotsMeta no/,/^Server.*cgit/p' "$ROOT/man/ds-guide.7" | sed "s#https://git.example#$URL#; s/\\\\e/\\\\/g" >ds.conf
    assert_equal "$(wc -l <ds.conf)" 4
    run --separate-stderr ds-run -c ds.conf --json
    assert_json '[.documents, .duplicates, .complete]' '[2,0,true]'
    assert_hits memo cgit/tools/plain/{README.md,src/log/main.c}
}
