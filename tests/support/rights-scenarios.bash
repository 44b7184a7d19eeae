# What access rights must do in every kind of index.

# Gives the tools a user database of the test's own. ann is in hr and staff, bob in staff, and eve
# in guests.
accounts() {
    ! is_sanitized || skip "a sanitizer must be the first library that is loaded"
    printf '%s\n' root:x:0:0::/: ann:x:3001:3100::/: bob:x:3002:3100::/: eve:x:3003:3102::/: \
        nobody:x:65534:65534::/: >"$BATS_TEST_TMPDIR/passwd"
    printf '%s\n' root:x:0: staff:x:3100: hr:x:3101:ann guests:x:3102: nogroup:x:65534: >"$BATS_TEST_TMPDIR/group"
    export LD_PRELOAD=libnss_wrapper.so NSS_WRAPPER_PASSWD=$BATS_TEST_TMPDIR/passwd NSS_WRAPPER_GROUP=$BATS_TEST_TMPDIR/group
}

# A folder with a file for all, one for hr and one for bob. Each has the word "memo".
share() {
    ((EUID == 0)) || skip "only root can give files to other users"
    accounts
    chmod a+x "$BATS_RUN_TMPDIR" "$BATS_TEST_TMPDIR/.." "$BATS_TEST_TMPDIR"
    put share/menu.txt 'memo on the canteen'
    put share/hr/pay.txt 'memo on salaries'
    put share/diary.txt 'memo of a diary'
    chgrp hr share/hr
    chmod 750 share/hr
    chown bob share/diary.txt
    chmod 600 share/diary.txt
    printf '%s\n' 'Access files' "Server $PWD/share/" >ds.conf
    export DS_CONFIG=$PWD/ds.conf
}

# guarded URL TEXT JSON
guarded() {
    record "$1" "$2" | jq -c --argjson access "$3" '.access = $access'
}

# assert_sees USER QUERY [NAME]...: exactly the documents whose URLs end in these names.
assert_sees() {
    local found
    found=$(ds-query -q -n 0 --format url --as "$1" -- "$2") || (($? == 1)) || return
    assert_equal "$1: $(awk -F/ '{ print $NF }' <<<"$found" | sort | xargs)" "$1: $(printf '%s\n' "${@:3}" | sort | xargs)"
}

# as USER PATH [CURL_FLAG]...: asks a ds-serve that was started with --user-header X-User.
as() {
    curl -s -H "X-User: $1" "${@:3}" "${URL%/}/$2"
}

obeys_gates() {
    accounts
    {
        record open memo
        guarded all 'memo one' '["user:ann", "everyone"]'
        guarded flat 'memo two' '["group:hr", "user:eve"]'
        guarded denied 'memo three' '["-user:bob", "group:staff"]'
        guarded late 'memo four' '["group:staff", "-user:bob"]'
        guarded both 'memo five' '[["group:staff"], ["user:bob", "user:eve"]]'
        guarded others 'memo six' '["-group:guests", "everyone"]'
        guarded none 'memo seven' '[]'
        guarded long 'memo eight' "$(jq -cn '[range(4000) | "user:ü\(.)"] + ["user:eve"]')"
    } | ds-index
    assert_sees ann memo open all flat denied late others
    assert_sees bob memo open all late both others
    assert_sees eve memo open all flat long
    assert_sees '' memo open all
    assert_count memo 9

    # The groups of an unknown user might include the denied one.
    assert_sees stranger memo open all

    echo '{"url": "flat", "op": "keep", "access": ["user:bob"]}' | ds-index
    assert_sees ann two
    assert_sees bob two flat
}

leaks_nothing() {
    accounts
    {
        jq -cn '{url: "http://a.example/menu", lang: "en", fields: {body: "the salad of the day"}}'
        jq -cn '{url: "http://a.example/copy", lang: "en", access: ["group:hr"], fields: {body: "the salad of the day"}}'
        jq -cn '{url: "http://b.example/pay", lang: "de", type: "text/csv", access: ["group:hr"],
                 fields: {body: "the salaries", bonus: "large"}, links: [{url: "http://a.example/menu", text: "layoffs"}]}'
    } | ds-index
    serve --user-header X-User ${ADDRESS:+-d "$ADDRESS"}

    run as ann 'api/search?q=the&loose=1'
    assert_json '[.total, (.hits[].copies // [])[], .facets.site[].value] | length' 4
    run as bob 'api/search?q=the&loose=1'
    assert_json '[.total, .hits[0].copies, [.facets[][].value]]' '[1,null,["a.example","en"]]'

    assert_equal "$(as ann 'api/suggest?q=sala')" '["sala",["salad","salaries"]]'
    assert_equal "$(as bob 'api/suggest?q=sala')" '["sala",["salad"]]'
    run as ann 'api/search?q=salarise'
    assert_json .did_you_mean salaries
    for query in salarise 'salarise&loose=1' 'salar&loose=1' layoffs 'bonus:large&loose=1' url:http://b.example/; do
        run as bob "api/search?q=$query&passages=2"
        refute_output --regexp 'salaries|/pay|"total":[1-9].*layoffs'
    done
    assert_sees bob layoffs

    run as bob ''
    assert_output --partial 'Search 1 document<'
    refute_output --partial bonus
    run as ann ''
    assert_output --partial 'Search 3 documents'

    for route in doc api/doc; do
        assert_equal "$(as bob "$route?url=http://b.example/pay" -i | grep -v ^Date)" \
            "$(as bob "$route?url=http://b.example/nothing" -i | grep -v ^Date)"
        run as ann "$route?url=http://b.example/pay"
        assert_output --partial 'the salaries'
    done
    run -1 ds-show --as bob http://b.example/pay
    run -0 ds-show --as ann http://b.example/pay
}

follows_permissions() {
    share
    ds-run
    assert_sees ann memo menu.txt pay.txt
    assert_sees bob memo menu.txt diary.txt
    assert_sees '' memo menu.txt

    chmod 755 share/hr
    setfacl -m u:eve:r share/diary.txt
    setfacl -m u:ann:- share/menu.txt
    ds-run
    assert_sees ann memo pay.txt
    assert_sees eve memo menu.txt pay.txt diary.txt
    assert_sees '' memo pay.txt
}

equals_an_index_of_its_own() {
    accounts
    python3 "$ROOT/tests/support/random_rights.py" views "$@"
}
