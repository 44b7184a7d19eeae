#!/usr/bin/env bats

load support/common

@test "what a rule denies is dropped, or with --mark passed on with the rule" {
    printf 'Allow */keep.bak\n\nDisallow *.bak\n' >ds.conf
    { record http://h/a.BAK x; record http://h/keep.bak x; } >input
    run -0 ds-filter -c ds.conf <input
    assert_json .url http://h/keep.bak
    run -0 ds-filter -c ds.conf --mark <input
    assert_json '[.op, .fields, .reason.rule]' $'["delete",null,"ds.conf:3"]\n[null,{"body":"x"},null]'
}

@test "HrefOnly keeps the links and loses the text, wherever the filter stands" {
    page a.html text b.html
    export DS_OPTIONS='HrefOnly *.html'
    output=$(ds-list a.html | ds-filter | ds-fetch | ds-parse | ds-filter)
    assert_json '[.op, .follow, .fields, (.links | length)]' '["delete",null,null,1]'
}

@test "the first of IndexIf and NoIndexIf that matches decides" {
    page docs/a.html 'Draft plan'
    page docs/b.html 'Draft approved'
    page docs/c.html 'Final plan'
    DS_OPTIONS=$'IndexIf Title *approved\nNoIndexIf Regex title ^draft' index docs
    assert_hits 'draft OR plan' docs/b.html docs/c.html
}

@test "a marked denial deletes what was indexed" {
    record a text | ds-index
    record a text | ds-filter --mark -o 'NoIndexIf body *text*' | ds-index
    assert_hits text
}

@test "a bad configuration stops the tool, with file and line" {
    printf 'Include more.conf\n' >ds.conf
    printf '# comment\nDisalow x\n' >more.conf
    run -2 ds-filter -c ds.conf </dev/null
    assert_output 'ds-filter: more.conf:2: unknown directive "Disalow" (did you mean "Disallow"?)'
    run -2 ds-filter -c missing.conf </dev/null
    assert_output --partial missing.conf
}

@test "the example configuration loads" {
    run -0 ds-filter -c "$ROOT/pipelines/intranet.conf" < <(ds-list https://intranet.example/{a.iso,b} https://other.example/)
    assert_json .url https://intranet.example/b
}
