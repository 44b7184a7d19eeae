#!/usr/bin/env bats
# A login wall loses nothing, and a single page that is withdrawn is hidden.

load support/common
load support/servers

form='default_type text/html; return 200 "<title>Portal</title>Who are you? <input type=password>";'

@test "random login walls lose no document and index no form" {
    python3 "$ROOT/tests/support/walls.py" 1 40
}

@test "an expired DokuWiki login removes nothing" {
    start_dokuwiki
    links=''
    for number in {1..8}; do
        put "wiki/data/pages/p$number.txt" "genuine subject$number"
        links+=" [[p$number]]"
    done
    put wiki/data/pages/start.txt "genuine $links"
    curl -sS -o /dev/null -c cookies.txt -d 'id=start&do=login&u=ann&p=secret' "$URL/doku.php"
    printf '%s\n' 'CookieFile cookies.txt' 'Disallow *do=* */lib/* */feed.php*' "Server $URL/doku.php?id=start" >ds.conf
    ds-run -q -c ds.conf
    assert_count genuine 9

    sed -i 's/^ann:[0-9a-f]*/ann:changed/' wiki/conf/users.auth.php
    run -75 ds-run
    assert_output --partial login
    assert_count genuine 9
    assert_hits password
}

@test "a page that is refused while the rest can be read is hidden, kept, and comes back" {
    leaves 4
    page site/p1.html 'leaf salaries'
    for refusal in 'return 403;' 'return 401;' "$form" 'return 302 /login?next=p1;'; do
        start_nginx
        ds-run "$URL/"
        restart_nginx "location /p1 { $refusal }"
        run -0 --separate-stderr ds-run --json
        assert_json '[.hidden, .removed, .documents]' '[1,0,4]'
        assert_json '.warnings | map(select(test("1 document is hidden.*p1.html"))) | length' 1
        assert_hits 'salaries OR who'
        assert_why p1.html hidden
        run -0 ds-run
        assert_output ''

        restart_nginx 'location /p1 { return 500; }'
        ds-run -o 'Retries 0'
        assert_hits salaries
        restart_nginx
        ds-run
        assert_hits salaries p1.html
        stop_nginx
    done
}

@test "a hidden document stays hidden in a rebuild, a dump and a listing, and its copy is shown" {
    put docs/a.txt salaries
    put docs/b.txt other
    put docs/copy.txt salaries
    ds-run docs
    chmod 0 docs/a.txt
    unprivileged ds-run -q
    assert_hits salaries docs/copy.txt
    rm docs/copy.txt
    unprivileged ds-run -q
    ds-index --rebuild
    ds-index --check
    assert_hits salaries
    ds-dump | ds-index -d restored --restore
    DS_STORE=restored assert_hits salaries
    run -0 bash -c 'ds-list --stored --fields; ds-dump --format soif; ds-dump --sql sqlite'
    refute_output --partial salaries
    chmod 644 docs/a.txt
    ds-run -d restored
    DS_STORE=restored assert_hits salaries docs/a.txt
}

@test "a hand-made pipe hides an unreadable file too, and indexes no form in place of a page" {
    put docs/a.txt 'word salaries'
    put docs/b.txt word
    leaves 1
    start_nginx
    index docs "$URL/p1.html"
    chmod 0 docs/a.txt
    restart_nginx "$form"
    ds-list docs "$URL/p1.html" | unprivileged ds-fetch | ds-parse | ds-index
    assert_hits 'salaries OR who'
    assert_count leaf 1
    chmod 644 docs/a.txt
    index docs
    assert_count salaries 1
}

@test "many refusals beside a public start page are taken for an expired login" {
    leaves 20
    start_nginx
    ds-run "$URL/"
    restart_nginx 'location /p { return 403; }'
    run -75 ds-run
    assert_output --partial 'login may have expired'
    assert_count leaf 20
    ds-run -q --force
    assert_count leaf 0
}

@test "a login that expires in the first run is reported, whatever the form says" {
    leaves 6
    start_mock
    echo 4 >session
    run -75 ds-run -o 'HTTPHeader "Cookie: user=ok"' -o 'HostConnections 1' "$URL/"
    assert_output --partial 'could be read earlier in this run'
    assert_hits sign
}

@test "a site that goes down in mid-run and answers 404 loses nothing" {
    leaves 6
    start_mock
    ds-run "$URL/"
    echo 4 >lasts
    run -75 ds-run -o 'HostConnections 1'
    assert_output --partial 'the site may be down'
    assert_count leaf 6
}

@test "a login box beside the text is no wall" {
    box='<form>User <input type=password></form>'
    leaves 4
    start_nginx
    ds-run "$URL/"
    for file in site/*; do put "$file" "$(<"$file")$box"; done
    ds-run
    assert_count 'leaf user' 4
    ds-run -d fresh "$URL/"
    DS_STORE=fresh assert_count 'leaf user' 4
}

@test "a wall or a maintenance page without a new password field replaces nothing" {
    box='<input type=password>'
    # shellcheck disable=SC2016  # these are nginx's variables
    for wall in 'menu You may not read $uri'" $box" 'Back soon. Request $request_id'; do
        leaves 8
        for file in site/*; do put "$file" "<p>menu $(<"$file")$box"; done
        start_nginx
        ds-run "$URL/"
        restart_nginx "default_type text/html; return 200 '$wall';"
        run -75 ds-run
        assert_count 'home OR leaf' 9
        stop_nginx
    done
}

@test "ordinary changes to a site with a login box raise no alarm" {
    box='<form>User <input type=password></form>'
    leaves 6
    for file in site/*; do put "$file" "$(<"$file")$box"; done
    start_nginx
    export DS_OPTIONS='HTTPHeader "Accept-Language: en"'
    ds-run "$URL/"
    put site/index.html "<p>fresh news $(printf '<a href=p%s.html></a>' {1..6})$box"
    put site/p1.html "<p>soup and salad$box"
    put site/p2.html "<p>quarterly report$box"
    page site/sso/index.html guide
    restart_nginx 'location ~ /p[34] { return 301 /; } location ~ /p[56] { return 301 /sso/; }'
    ds-run
    assert_hits 'fresh OR soup OR quarterly OR guide OR leaf' '' p1.html p2.html sso/

    put site/p1.html "<p>soup and salad <a href=a.html></a><a href=b.html></a>$box"
    for name in a b; do put "site/$name.html" "<title>News</title><p>story $name$name$box"; done
    ds-run -o 'AuthBasic ann:secret'
    assert_hits story a.html b.html
}

@test "a page that gains a login box and keeps most of its words is an edit" {
    leaves 2
    page site/p1.html 'one two three four five six'
    start_nginx
    ds-run "$URL/"
    put site/p1.html '<title>Login - Help</title><p>one two three four five seven <input type=password>'
    ds-run
    assert_hits seven p1.html
}
