#!/usr/bin/env bats
# ds-erase, and the text that ordinary deletions leave.

load support/common
load support/servers
load support/operation-scenarios

leaky_share() {
    put share/menu.txt 'memo menu'
    put share/oops/pay.txt "memo $SECRET"
    put share/oops/more.txt "memo more $SECRET"
}

@test "an erased page leaves no text in the store or the mirror, and stays out until it is undone" { erases_for_good; }

@test "a folder or a pattern is shown first, and needs a yes" {
    leaky_share
    ds-run share
    run -2 ds-erase share/oops <<<no
    assert_output --partial "would erase: file://$PWD/share/oops/pay.txt"
    assert_count memo 3
    ds-erase '*/OOPS/p*' <<<yes
    assert_count memo 2
    ds-erase -w share/oops
    put share/oops/new.txt "memo new $SECRET"
    ds-run
    index share
    assert_hits memo share/menu.txt
    assert_equal "$(traces .ds)" ''

    run ds-erase --list
    assert_json '[.url, .finished]' "[\"*/OOPS/p*\",true]"$'\n'"[\"file://$PWD/share/oops/*\",true]"
    run -1 ds-erase --undo share/oops/pay.txt
    assert_output --partial 'stays out'
    ds-erase --undo share/oops
    ds-run
    assert_hits memo share/menu.txt share/oops/{more,new}.txt
}

@test "a mistyped name and a copy of the text are pointed out" {
    leaky_share
    cp share/oops/pay.txt share/copy.txt
    ds-run share
    run -1 ds-erase share/oops/pya.txt
    assert_output --partial 'has no document at'
    run -0 ds-erase share/copy.txt
    assert_output --partial "same text is not erased: file://$PWD/share/oops/pay.txt"
    assert_hits "$SECRET" share/oops/{pay,more}.txt
    ds-index --check
}

@test "one member of an archive, or the whole archive, can be erased and brought back" {
    leaky_share
    (cd share && zip -qrm a.zip oops)
    ds-run share
    ds-erase 'share/a.zip#member=oops/pay.txt'
    ds-run -m
    assert_hits "$SECRET" 'share/a.zip#member=oops/more.txt'
    ds-erase share/a.zip
    ds-run
    assert_equal "$(traces .ds)" ''
    ds-erase --undo share/a.zip
    ds-run
    ds-erase --undo 'share/a.zip#member=oops/pay.txt'
    ds-run
    assert_count "$SECRET" 2
}

@test "a restore keeps an erased document out, by the store's list and by the dump's" {
    leaky_share
    ds-run share
    ds-dump >before
    ds-erase -w share/oops
    ds-index --restore <before
    assert_equal "$(traces .ds)" ''
    ds-dump >after
    refute grep -q "$SECRET" after

    ds-index -d moved --restore <before
    ds-index -d moved --restore <after
    ds-run -d moved
    assert_equal "$(traces moved)" ''
    assert_equal "$(ds-query -d moved --count memo)" 1
}

@test "a ds-index that is at work erases for ds-erase, and goes on" {
    mkfifo input
    spawn sh -c 'exec ds-index <input'
    exec 7>input
    { record pay "memo $SECRET" && record menu memo; } >&7
    eventually ds-query -q "$SECRET"
    ds-erase pay
    assert_equal "$(traces .ds)" ''
    { record pay "memo again $SECRET" && record late 'memo late'; } >&7
    exec 7>&-
    wait "$pid"
    assert_hits memo menu late
    assert_equal "$(traces .ds)" ''
}

@test "every answer loses the document at once, even while the store is locked" {
    leaky_share
    rm share/oops/more.txt
    ds-run share
    serve --originals
    exec 7<.ds/default/lock
    flock 7
    spawn ds-erase share/oops/pay.txt 7<&-
    eventually test -e .ds/default/erased

    run curl -s "${URL}api/search?q=memo"
    assert_json .total 1
    run curl -s "${URL}api/suggest?q=${SECRET:0:5}"
    assert_json '.[1]' '[]'
    for route in api/doc original; do
        run -22 curl -sf "$URL$route?url=file://$PWD/share/oops/pay.txt"
    done
    run -1 ds-show share/oops/pay.txt
    run ds-dump
    refute_output --partial "$SECRET"

    flock -u 7
    wait "$pid"
    assert_equal "$(traces .ds)" ''
}

@test "a watcher goes on after an erasure, and does not bring the document back" {
    leaky_share
    spawn ds-run --watch share
    eventually ds-query -q "$SECRET"
    ds-erase -w share/oops
    put share/oops/pay.txt "memo changed $SECRET"
    put share/later.txt 'memo later'
    eventually ds-query -q later
    assert_hits memo share/{menu,later}.txt
    assert_equal "$(traces .ds)" ''
}

@test "a damaged list stops searches and runs, and is never taken for an empty one" {
    leaky_share
    ds-run share
    ds-erase share/oops/pay.txt
    truncate -s -3 .ds/default/erased
    run -2 ds-run
    assert_output --partial 'erased is damaged'
    run -2 ds-query memo
}

@test "ds-run -C leaves no text and gives the space back, and --compact does so for any deletion" {
    rows 5000 | jq -c --arg word "$SECRET" '.fields.body += $word' | ds-index
    full=$(du -sk .ds | cut -f1)
    ds-run -Cw
    assert_equal "$(traces .ds)" ''
    (($(du -sk .ds | cut -f1) < full / 2))

    { rows 50 && record pay "$SECRET"; } | ds-index
    echo '{"url":"pay","op":"delete"}' | ds-index
    assert_regex "$(traces .ds)" '^.ds/default/index/[0-9]*.seg$'
    ds-index --compact
    assert_equal "$(traces .ds)" ''
    assert_count row 50
}
