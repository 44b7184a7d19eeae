#!/usr/bin/env bats
# What ships in pipelines/.

load support/common
load support/servers

@test "the demo searches the sample, a folder or a site" {
    run -0 "$ROOT/pipelines/demo" "$ROOT/pipelines/sample" 'write ahead log'
    assert_line ' 1. The write-ahead log'
    leaves 2
    start_nginx
    run -0 "$ROOT/pipelines/demo" "$URL/" '"leaf number2"'
    assert_line "    $URL/p2.html"
}

@test "the crawl in plain shell does what ds-run does" {
    leaves 3
    start_nginx
    "$ROOT/pipelines/crawl" "$URL/"
    page site/index.html home p1.html p2.html
    "$ROOT/pipelines/crawl"
    assert_hits leaf p1.html p2.html
    stop_nginx
    DS_OPTIONS='Retries 0' run -75 "$ROOT/pipelines/crawl"
    assert_count leaf 2
}

@test "the nightly job is silent, reports every broken link, and fails in an outage" {
    page site/index.html home a.html gone.html
    page site/a.html a gone.html
    start_nginx
    job=(make -f "$ROOT/pipelines/reindex.mk" STORE=store "SOURCES=$URL/")
    run -0 "${job[@]}"
    assert_output ''
    assert_equal "$(jq .added store/summary.json)" 2
    assert_equal "$(<store/broken-links.tsv)" "$(printf "$URL/%s\t$URL/gone.html\t404\n" '' a.html)"

    stop_nginx
    DS_OPTIONS='Retries 0' run -2 "${job[@]}"
    assert_equal "$(jq .complete store/summary.json)" false
}

