#!/usr/bin/env bats
# Readers are shown only what they may read.

load support/common
load support/servers
load support/rights-scenarios

@test "the first matching entry of every gate decides" { obeys_gates; }
@test "totals, facets, copies, suggestions, link text and counts leave hidden documents out" { leaks_nothing; }
@test "modes and ACLs of files and folders decide, and changes follow" { follows_permissions; }

@test "on random trees each user finds exactly what the kernel lets them open" {
    share
    for seed in 1 2 3; do
        DS_CONFIG='' python3 "$ROOT/tests/support/random_rights.py" kernel "$seed"
    done
}

@test "a reader's answers, with their scores, are those of an index of only their documents" {
    equals_an_index_of_its_own 1
}

@test "a change of rights parses nothing, and a rewritten file with its old date is still noticed" {
    share
    put share/box.mbox $'From a@example.org Mon Jan  1 00:00:00 2024\nMessage-ID: <m1>\n\nmemo by mail\n\nFrom a@example.org Mon Jan  1 00:00:00 2024\nMessage-ID: <m2>\n\nsecond letter'
    echo 'Pipe "ds-fetch | tee fetched | ds-parse"' >>ds.conf
    ds-run
    assert_sees eve mail 'box.mbox#message=m1'

    chmod 700 share/hr
    chown ann share/hr share/box.mbox
    chmod 600 share/box.mbox
    run -0 ds-run --json
    assert_json .changed 0
    assert_equal "$(jq -c 'select(.body or .body64)' fetched)" ''
    assert_sees eve 'mail OR letter'
    assert_sees ann 'mail OR salaries' 'box.mbox#message=m1' pay.txt
    ds-run
    assert_equal "$(jq -r 'select(.url | endswith("/") | not) | .url' fetched)" ''

    touch -r share/menu.txt date
    echo 'memo on the kitchen' >share/menu.txt
    touch -r date share/menu.txt
    ds-run
    assert_sees eve kitchen menu.txt
}

@test "the messages of a mailbox beyond MaxDocSize follow a chmod without being read as mail again" {
    share
    for number in {1..40}; do
        printf 'From a@example.org Mon Jan  1 00:00:00 2024\nMessage-ID: <m%s>\n\nletter n%s\n\n' "$number" "$number"
    done >share/box.mbox
    printf '%s\n' 'MaxDocSize 1K' 'Pipe "ds-fetch | tee fetched | ds-parse"' >>ds.conf
    ds-run
    assert_sees eve n7 'box.mbox#message=m7'
    chmod 600 share/box.mbox
    ds-run
    assert_sees eve letter
    run -1 grep letter fetched
}

@test "the deletion guard holds back text, but never a narrowing" {
    share
    for number in {1..30}; do
        put "share/team/f$number.txt" "plan n$number"
        put "share/gone/f$number.txt" "draft n$number"
    done
    ds-run
    for file in share/team/*; do
        put "$file" 'the same error'
    done
    chmod 600 share/team/*
    rm share/gone/*
    chmod 700 share/gone
    run -75 ds-run
    assert_count 'plan OR draft' 60
    assert_sees eve 'plan OR draft'
}

@test "an Access line applies to pages that are not fetched again, and so does its removal" {
    accounts
    leaves 2
    start_nginx
    printf '%s\n' 'Period 1d' "Server $URL/" >ds.conf
    ds-run -c ds.conf
    sed -i '1i Access -user:bob group:staff "group:sales team"' ds.conf
    forget_requests
    ds-run -c ds.conf
    assert_requests 'p1.html' 0
    assert_sees ann leaf p1.html p2.html
    assert_sees bob leaf
    run ds-why --as bob "$URL/p1.html"
    assert_output --partial 'access         [-user:bob, group:sales team, group:staff], by an Access line'
    assert_output --partial 'user bob may not see it'

    sed -i 1d ds.conf
    ds-run -c ds.conf
    assert_sees '' leaf p1.html p2.html
}

@test "an Access line from -o is remembered, and hand-made pipes obey it too" {
    share
    unset DS_CONFIG
    ds-run -o 'Access files' share
    put share/hr/new.txt 'memo on bonuses'
    ds-run
    assert_sees bob memo menu.txt diary.txt
    index share/hr 2>log
    assert_sees bob memo menu.txt diary.txt
    grep -q 'so nobody may see it' log
    ds-run
    assert_sees ann memo menu.txt pay.txt new.txt
    ds-run -o 'Access everyone'
    assert_sees '' memo menu.txt diary.txt pay.txt new.txt
}

@test "a hand-made pipe takes rights from either end, and a stage adds to them" {
    share
    unset DS_CONFIG
    ds-list share | ds-fetch -o 'Access files' | ds-parse | jq -c '.access = ["user:bob", "user:eve"]' | ds-index
    assert_sees bob memo menu.txt diary.txt
    assert_sees ann memo
    index share
    assert_sees eve memo menu.txt
    rm -r .ds
    ds-list share | ds-fetch -o 'Access user:eve' | ds-parse | ds-index
    assert_sees eve memo menu.txt diary.txt pay.txt
    assert_sees bob memo
    ds-list share | ds-fetch | ds-parse | ds-index -o 'Access group:hr'
    assert_sees ann memo menu.txt diary.txt pay.txt
    assert_sees eve memo
}

@test "the gate of a stage outlasts a chmod" {
    share
    cat >>ds.conf <<'END'
Pipe "ds-fetch | ds-parse | jq --unbuffered -c -f secret.jq"
END
    echo 'if (.fields.body // "") | test("diary") then .access = ["user:bob"] else . end' >secret.jq
    ds-run
    chmod 644 share/diary.txt
    ds-run
    assert_sees eve diary
    assert_sees bob diary diary.txt
}

@test "an Access line holds for a source within an earlier one, and for runs without the configuration" {
    accounts
    put s/a.txt 'memo a'
    put s/hr/b.txt 'memo b'
    printf '%s\n' 'Server s/' 'Access group:hr' 'Server s/hr/' >ds.conf
    ds-run -c ds.conf
    assert_sees bob memo a.txt
    put s/hr/sub/c.txt 'memo c'
    for folder in s/hr/sub s/hr .; do
        ds-run -o 'Disallow *.conf' "$folder"
        assert_sees bob memo a.txt
    done
    index s
    assert_sees bob memo a.txt
    assert_sees ann memo a.txt b.txt c.txt
}

@test "no Period delays a chmod, and neither does a Disallow line whose removals are held back" {
    share
    for number in {1..30}; do
        put "share/team/f$number.txt" "plan n$number"
    done
    sed -i '1i Period 7d' ds.conf
    ds-run
    chmod 600 share/menu.txt
    ds-run
    assert_sees eve memo
    chmod 700 share/team
    sed -i '1i Disallow */team/*' ds.conf
    run -75 ds-run
    assert_count plan 30
    assert_sees eve plan
}

@test "the files of a bridge follow a chmod that its feed does not mention" {
    share
    put feed "#!/bin/sh
case \$1 in do=full) printf '+file://$PWD/share/menu.txt\\00120260301093000\\n' >\$2;; do=increment) : >\$2;; esac"
    chmod +x feed
    printf '%s\n' "Realm file://$PWD/share/*" 'Bridge b ./feed' >ds.conf
    ds-run
    sed -i '1i Access files' ds.conf
    ds-run
    assert_sees eve memo menu.txt
    chmod 600 share/menu.txt
    ds-run
    assert_sees eve memo
}

@test "an SQL column gives rights as a list, as JSON or as an array, and is no section" {
    accounts
    sqlite3 t.db "CREATE TABLE t (url, body, access); INSERT INTO t VALUES ('open', 'memo', NULL),
        ('list', 'memo', '-user:bob, group:staff'), ('json', 'memo', '[[\"user:bob\"]]'),
        ('array', 'memo', '{user:eve,\"group:sales team\"}'), ('bad', 'memo', 'hr'), ('empty', 'memo', ''),
        ('typo', 'memo', '-user:ann -bob, everyone')"
    printf '%s\n' 'HTDBAddr sqlite3:t.db' 'HTDBRows "SELECT * FROM t"' 'Server htdb:/' >ds.conf
    run -0 ds-run -c ds.conf --json
    assert_output --partial '3 URLs have a warning, such as htdb:/bad: its \"access\" is \"hr\" instead of'
    assert_sees ann memo open list
    assert_sees bob memo open json
    assert_sees eve memo open array
    assert_count staff 0

    sed -i '1i Access group:staff' ds.conf
    sqlite3 t.db "UPDATE t SET access = 'everyone' WHERE url = 'bad'"
    ds-run -c ds.conf
    assert_sees bob memo open json bad
    assert_sees eve memo
}

@test "a malformed value closes the document, with a message" {
    accounts
    for value in '"user:ann"' '["ann"]' '[["user:ann"], "user:ann"]' '{"user": "ann"}' '["user:"]' '["everyone", 1]' true; do
        record a memo | ds-index
        run -0 ds-index < <(guarded a memo "$value" | ds-fetch | ds-parse | ds-filter)
        assert_output --partial 'so nobody may see it'
        assert_sees ann memo
    done
    for line in 'Access' 'Access ann' 'Access group:hr files' $'Access files\nAccess group:hr'  'Access -user:bob' 'Access group:sales team'; do
        run -2 ds-run -o "$line" .
        assert_output --partial Access
    done
}

@test "a file whose rights ds cannot read is closed, even if no file can be read" {
    share
    ds-run
    chown bob share
    chmod 700 share
    run -75 unprivileged ds-run
    assert_sees eve memo
    chmod 755 share
    ds-run
    assert_sees eve memo menu.txt
}

@test "rights survive a dump, a restore and a rebuild" {
    share
    ds-run
    guarded row memo '["user:eve"]' | ds-index
    ds-dump >dump
    export DS_STORE=restored
    ds-index --restore <dump
    ds-index --rebuild
    assert_sees eve memo menu.txt row
    assert_sees ann memo menu.txt pay.txt
    assert_equal "$(stat -c %a restored/default)" 700
    chmod 755 share/hr
    ds-run
    assert_sees bob memo menu.txt pay.txt diary.txt
}

@test "a store is closed once it holds a restricted document, and a group that is let in stays" {
    umask 022
    record a memo | ds-index -o 'DBAddr outside'
    assert_equal "$(stat -c %a .ds/default outside | xargs)" '755 755'
    guarded b memo '["group:hr"]' | ds-index
    assert_equal "$(stat -c %a .ds/default outside | xargs)" '700 700'
    chmod 750 .ds/default
    guarded c memo '["group:hr"]' | ds-index
    assert_equal "$(stat -c %a .ds/default)" 750
}

@test "a run warns of restricted files in a source without an Access line" {
    put share/a/open.txt memo
    run -0 ds-run --json share
    assert_json .warnings '[]'
    chmod 640 share/a/open.txt
    run -0 ds-run --json
    assert_output --regexp 'not everyone may read [^ ]*/a/open.txt.*Access files'
    run -0 index share
    assert_output --partial 'Access files'
    run -0 ds-run --json -o 'Access everyone'
    assert_json .warnings '[]'
}

@test "a link's text counts only where all readers of its target may read it" {
    accounts
    {
        record open text
        guarded closed text '["group:hr"]'
        guarded list index '["group:hr"]' | jq -c '.links = [{url: "open", text: "layoffs"}, {url: "closed", text: "layoffs"}]'
    } | ds-index
    assert_sees ann layoffs closed
    echo '{"url": "list", "op": "keep", "access": ["everyone"]}' | ds-index
    assert_sees bob layoffs open
    echo '{"url": "list", "op": "keep", "access": ["user:eve"]}' | ds-index
    assert_sees ann layoffs
}

@test "a name counts only in the named header from a trusted proxy, and its answers are private" {
    accounts
    { guarded a memo '["group:hr"]' && guarded b memo '["-group:temps", "everyone"]'; } | ds-index
    serve
    run as ann 'api/search?q=memo'
    assert_json .total 0

    serve --user-header X-User --groups-header X-Groups --trust 127.0.0.2
    run as ann 'api/search?q=memo' -i
    assert_output --regexp 'Cache-Control: no-cache.*"total":0'
    assert_output --partial 'Vary: Accept-Language, X-User, X-Groups'
    grep -q -- --trust log
    run as ann 'api/search?q=memo' -i --interface 127.0.0.2
    assert_output --regexp 'Cache-Control: private, no-store.*"total":2'
    for case in 'hr, x=2' 'hr|temps=1' 'temps=0'; do
        run as visitor 'api/search?q=memo' --interface 127.0.0.2 -H "X-Groups: ${case%=*}"
        assert_json .total "${case#*=}"
    done
    run as '' 'api/search?q=memo' --interface 127.0.0.2 -H 'X-Groups: hr'
    assert_json .total 0
    run as '#3001' 'api/search?q=memo' --interface 127.0.0.2
    assert_json .total 0
    run as bob 'api/search?q=memo' --interface 127.0.0.2 -H 'X-User: ann' -w '%{http_code}' -o /dev/null
    assert_output 400
}

@test "the names on an FTP site have the rights of its Access line" {
    accounts
    printf '%s\n' '.:' '-rw-r--r-- 1 ftp ftp 5 Jan  1  2020 merger.txt' >listing
    ds-sites -o 'Access group:hr' add ftp.example.invalid --listing listing
    ds-sites update
    ds-dump >dump
    ds-index -d restored --restore <dump
    serve -d restored --user-header X-User
    run as ann 'api/files?q=merger'
    assert_json '.hits | length' 1
    run as bob 'files?q=merg'
    refute_output --partial merger
}

@test "behind nginx with auth_basic, each login sees and opens its own files" {
    share
    ds-run
    for user in ann bob; do
        echo "$user:$(openssl passwd -apr1 secret)"
    done >htpasswd
    serve --user-header X-Remote-User --originals
    start_nginx "location /search/ { auth_basic Search; auth_basic_user_file $PWD/htpasswd; proxy_pass $URL;
        proxy_set_header Host \$host; proxy_set_header X-Remote-User \$remote_user; }"
    run curl -s -u ann:secret "$URL/search/?q=memo"
    assert_output --partial salaries
    original=$(grep -oP 'href="\Koriginal[^"]*pay.txt' <<<"$output")
    assert_equal "$(curl -s -u ann:secret "$URL/search/$original")" 'memo on salaries'
    run curl -s -u bob:secret -H 'X-Remote-User: ann' "$URL/search/?q=memo" "$URL/search/$original"
    assert_output --partial diary
    refute_output --partial salaries
}

@test "as a CGI program under Apache, REMOTE_USER is the reader" {
    share
    ds-run
    chgrp nogroup .ds/default
    chmod g+rx .ds/default
    setfacl -m u:nobody:x share/hr
    cp "$(command -v ds-serve)" .
    put site/search.cgi "#!/bin/sh
export LD_PRELOAD=$LD_PRELOAD NSS_WRAPPER_PASSWD=$NSS_WRAPPER_PASSWD NSS_WRAPPER_GROUP=$NSS_WRAPPER_GROUP
exec $PWD/ds-serve -d $PWD/.ds --originals"
    chmod +x site/search.cgi
    for user in ann bob; do
        echo "$user:$(openssl passwd -apr1 secret)"
    done >htpasswd
    directives=()
    for module in cgi auth_basic authn_core authn_file authz_user; do
        directives+=("LoadModule ${module}_module /usr/lib/apache2/modules/mod_$module.so")
    done
    start_apache "${directives[@]}" 'User nobody' 'Group nogroup' '<Location />' 'SetHandler cgi-script' 'Options ExecCGI' \
        'AuthType Basic' 'AuthName Search' "AuthUserFile $PWD/htpasswd" 'Require valid-user' '</Location>'
    run curl -s -u bob:secret "$URL/search.cgi/api/search?q=memo"
    assert_json '[.hits[].title] | sort' '["diary.txt","menu.txt"]'
    original="$URL/search.cgi/original?url=file://$PWD/share/hr/pay.txt"
    assert_equal "$(curl -s -u ann:secret -r 8-15 "$original")" salaries
    run curl -si -u bob:secret "$original"
    assert_output --regexp '404 Not Found.*there is no such document'
}
