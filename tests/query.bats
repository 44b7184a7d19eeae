#!/usr/bin/env bats
# The flags and formats. unit/search_test.cpp has the query language.

load support/common

sample() {
    cp -r "$ROOT/pipelines/sample/." .
    index .
}

@test "a hit has url, score, title, snippet and marks that jq can slice by" {
    page a.html 'The &lt;dialog&gt; élément 😀 works'
    index a.html
    run -0 ds-query works element
    assert_json 'keys_unsorted' '["url","score","title","snippet","marks"]'
    assert_json .title 'The <dialog> élément 😀 works'
    assert_json '[.marks[] as [$from, $to] | .snippet[$from:$to]]' '["élément","works"]'
    run -0 ds-query --no-snippet works
    assert_json 'keys_unsorted' '["url","score","title"]'
}

@test "no match is exit 1, and no index is exit 2" {
    run -2 ds-query word
    assert_output --partial 'no index'
    assert [ ! -e .ds ]
    sample
    run -1 ds-query zebra
    assert_output ''
    run -1 ds-query --count zebra
    assert_output 0
}

@test "-n and --offset page through one ranking" {
    sample
    all=$(ds-query --any log backup leave)
    assert_equal "$(ds-query --any -n 2 log backup leave; ds-query --any --offset 2 log backup leave)" "$all"
    assert_equal "$(ds-query --any --count log backup leave)" "$(wc -l <<<"$all")"
    run -2 ds-query -n -1 log
}

@test "--batch adds each query's line number" {
    sample
    run -0 ds-query --batch -n 1 <<<$'pager\n\nzebra\r\n"point in time"'
    assert_json '[.query, .title]' $'[1,"Taking leave"]\n[4,"Backup and recovery"]'
}

@test "the formats are json, text, url and soif" {
    sample
    run -0 ds-query --format url pager
    assert_output "file://$PWD/leave.html"
    run -0 ds-query --format text pager
    assert_line --index 0 ' 1. Taking leave'
    run -0 ds-query --format soif pager
    assert_line $'title{12}:\tTaking leave'
    run -2 ds-query --format xml pager
}

@test "a terminal gets text, and no control character from a document" {
    record a $'danger \e]0;title\a \xc2\x9b2J' | ds-index
    NO_COLOR=1 run -0 script -qec 'ds-query danger' /dev/null
    assert_output --partial ' 1. a'
    refute_output --regexp $'\e|\a|\xc2\x9b'
}

@test "a copy of the index folder is searched without the right to write" {
    sample
    cp -r .ds/default/index copy
    chmod -R a-w copy
    run -0 unprivileged ds-query -d copy --count backup
    chmod -R u+w copy
    assert_output 1
}

@test "searches see whole commits while a writer merges" {
    pair() { record a "round$1 word"; record b "round$1 word"; record "c$1" filler; }
    pair 0 | ds-index
    write() { for round in {1..40}; do pair "$round" >records && ds-index <records; done; }
    spawn write
    while kill -0 "$pid" 2>/dev/null; do
        assert_equal "$(ds-query word | jq -r .snippet | uniq -c | awk '{ print $1 }')" 2
    done
    wait "$pid"
}
