# What pins, boosts and erasures must do in every kind of index.

# The dictionary of a segment leaves out the start that a word shares with the word before it.
SECRET=qzxwvsalaries
traces() {
    python3 "$ROOT/tests/support/traces.py" "${SECRET:2:8}" "$@" || echo "the search for traces failed"
}

order_for() {
    ds-query --format url "$@" | sed 's|.*/||' | xargs
}

tuned_site() {
    put site/hr/leave.txt 'Days off are granted by the office.'
    put site/party.txt 'holiday holiday party plan'
    put site/old/plan.txt 'plan plan plan'
    put site/garden.html '<title>Other</title>a plan for the notebook in the garden of the office'
    echo 'Server site/' >ds.conf
    export DS_CONFIG=$PWD/ds.conf
    ds-run
}

obeys_pins() {
    tuned_site
    printf '%s\n' 'Pin holiday site/hr/leave.txt' "Pin \"garden plan\" $PWD/site/party.txt" 'Pin holiday site/gone.txt' >>ds.conf
    run -0 ds-run --tune
    assert_output --partial 'gone.txt is not in the index'

    run --separate-stderr ds-query holidays
    assert_json '[.title, .pinned]' $'["leave.txt",true]\n["party.txt",null]'
    assert_count holiday 2
    assert_equal "$(order_for -q --loose what is the holiday plan | cut -d' ' -f1)" leave.txt
    assert_equal "$(order_for plan garden)" 'party.txt garden.html'
    assert_equal "$(order_for garden)" garden.html
    assert_equal "$(order_for -q --offset 1 holiday)" party.txt

    # Limits, exclusions and an order by date hold.
    assert_equal "$(order_for -q -- holiday -granted)" party.txt
    assert_equal "$(order_for -q holiday url:"file://$PWD/site/party")" party.txt
    assert_equal "$(order_for --sort date holiday)" party.txt
    assert_why site/hr/leave.txt 'pinned for     holiday'
}

hides_pins() {
    accounts
    { guarded https://x/pay 'figures' '["group:hr"]'; record https://x/open 'salary rules'; } >records
    ds-index -o 'Pin salary https://x/pay' <records
    assert_sees ann salary pay open
    run -0 ds-query --as bob salary
    refute_output --partial pay
}

obeys_boosts() {
    tuned_site
    assert_regex "$(order_for plan)" '^plan.txt'
    printf '%s\n' 'Boost 0.01 site/old/' 'Boost 20 */PARTY.*' 'Boost 2 https://nowhere/*' >>ds.conf
    run -0 ds-run --tune
    assert_output --partial 'https://nowhere/*" matches no document'
    assert_equal "$(order_for plan)" 'party.txt garden.html plan.txt'
    assert_count plan 3
}

follows_edits_while_serving() {
    tuned_site
    echo 'pc, computer' >words
    echo 'Synonym words' >>ds.conf
    ds-run --tune
    serve
    run curl -s "${URL}api/search?q=laptop"
    assert_json .total 0

    echo 'laptop, notebook' >>words
    printf '%s\n' 'Pin laptop site/party.txt' 'Weight title 0' >>ds.conf
    rm site/*.*
    ds-run --tune
    run curl -s "${URL}api/search?q=laptop"
    assert_json '[.hits[] | [.title, .pinned]]' '[["party.txt",true],["Other",null]]'
    run curl -s "${URL}?q=laptop"
    assert_output --partial '<strong>Recommended</strong>'
    run curl -s "${URL}api/search?q=other"
    assert_json .total 0
    run curl -s "${URL}api/search?q=other&weight=title=1"
    assert_json .total 1
}

leaky_site() {
    leaves 6
    put site/pay.html "<title>Pay $SECRET</title><p>leaf $(seq -s " $SECRET " 400) <a href=beyond.html>about $SECRET</a>"
    page site/beyond.html 'leaf beyond'
    echo '<a href=pay.html>link</a>' >>site/index.html
}

# erases_for_good FOLDER...: where the text must not stay.
erases_for_good() {
    leaky_site
    start_nginx
    printf '%s\n' 'MirrorRoot mirror' "Server $URL/" >ds.conf
    ds-run -c ds.conf
    echo "second edition $SECRET" >>site/pay.html
    ds-run -m
    assert_hits "$SECRET" pay.html beyond.html
    assert [ -n "$(traces .ds)" -a -n "$(traces mirror)" ]

    run -0 ds-erase "$URL/pay.html"
    assert_output --partial 'earlier dumps'
    assert_hits "$SECRET"
    assert_equal "$(traces .ds mirror "$@")" ''

    forget_requests
    ds-run -a -m
    assert_requests pay.html 0
    assert_count leaf 7
    assert_equal "$(traces .ds mirror "$@")" ''
    assert_why pay.html 'erased: ds-erase keeps it out'
    ds-index --check

    ds-erase --undo "$URL/pay.html"
    ds-run
    assert_hits "$SECRET" pay.html beyond.html
}
