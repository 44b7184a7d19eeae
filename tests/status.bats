#!/usr/bin/env bats
# ds-status, and what ds-serve tells a monitor.

load support/common
load support/servers

two_sources() {
    leaves 3
    echo '<a href=missing.html>link</a>' >>site/index.html
    put share/a.txt 'memo a'
    put share/b.txt 'memo b'
    start_nginx
    printf '%s\n' 'Retries 0' "Server $URL/" 'Server share/' 'Disallow */nothing/*' >ds.conf
    ds-run -q -c ds.conf
}

check_metrics() {
    require_unpacked prometheus
    "${DS_BUILD:-$ROOT/build}/prometheus/usr/bin/promtool" check metrics
}

@test "each source has its documents, changes and reasons, and fails by itself" {
    two_sources
    run -0 ds-status
    assert_line --partial 'complete: 4 added, 1 broken'
    assert_line --regexp "1 URL: .*404.*, such as $URL/missing.html"
    assert_line --partial 'warning: 1 rule matched nothing'
    assert_line --partial 'is up to date'

    stop_nginx
    rm share/b.txt
    put share/a.txt 'memo new'
    run -75 ds-run
    run -75 ds-status --json
    assert_json '.sources[] | [.status, .documents, .last_attempt.complete, .last_attempt.changed, .last_attempt.removed, has("last_complete")]' \
        $'["failed",4,false,0,0,true]\n["ok",1,true,1,1,true]'

    restart_nginx
    rm share/a.txt
    run -75 ds-run
    run -75 ds-status --json
    assert_json '.sources[] | [.status, .last_attempt.held]' $'["failed",1]\n["ok",0]'
    ds-run --force
    ds-status
}

@test "a run that fails on its configuration counts as failed, also in summary.json" {
    two_sources
    echo 'Sever x' >>ds.conf
    run -2 make -f "$ROOT/pipelines/reindex.mk" STORE=.ds CONFIG=ds.conf
    assert_equal "$(jq .complete .ds/summary.json)" false
    run -75 ds-status -c ds.conf --json
    assert_json '[.sources[].status]' '["failed","failed"]'
    assert_output --partial 'unknown directive'

    mkdir new
    run -2 ds-run -d new -c ds.conf
    run -75 ds-status -d new
    run -2 ds-status -d none

    sed -i /Sever/d ds.conf
    ds-run
    ds-status
}

@test "a source is stale after its own MaxAge" {
    put a/x.txt one
    put b/x.txt two
    printf '%s\n' 'Server a/' 'MaxAge 0' 'Server b/' >ds.conf
    ds-run -c ds.conf
    sed -i "s/\"ended\":\"[^\"]*/\"ended\":\"$(date -ud '3 days ago' +%FT%TZ)/g" .ds/default/history
    run -75 ds-status --json
    assert_json '[.sources[].status]' '["stale","ok"]'
    ds-status -o 'MaxAge 4d'
}

@test "it works during a run and without write permission, and notices a killed run and a broken index" {
    put share/a.txt memo
    ds-run share
    spawn setsid ds-run -m --pipe 'touch started; sleep 60' share
    eventually test -e started
    run -0 ds-status --json
    assert_json .running true
    stop "-$pid"
    eventually eval '! ds-status'
    run -75 ds-status
    assert_output --partial 'was not finished'

    ds-run
    cp -a .ds/default/index old
    record late memo | ds-index
    rm -r .ds/default/index
    mv old .ds/default/index
    chmod -R a-w .ds
    run -0 unprivileged ds-status
    assert_output --partial 'is 1 change behind'
    chmod -R u+w .ds
    rm .ds/default/index/*.seg
    run -75 ds-status
    assert_output --partial 'cannot be read'
}

@test "many sources fit one screen, and the history is bounded but keeps each source's last run" {
    for number in {1..40}; do
        put "s$number/x.txt" "memo $number"
    done
    ds-run s{1..40}
    run -0 ds-status
    ((${#lines[@]} <= 24))
    assert_output --partial 'more sources'

    ds-run s1
    last=$(tail -n 1 .ds/default/history)
    for _ in {1..198}; do echo "$last"; done >>.ds/default/history
    printf '{"format":1,"end' >>.ds/default/history
    ds-run s1
    run -0 ds-status --json --history
    assert_json '[(.history | length), (.sources | map(has("last_complete")) | all)]' '[101,true]'
}

@test "--prometheus and /metrics pass promtool, and /metrics counts and times searches" {
    put 'sh"a\re/a.txt' memo
    ds-run 'sh"a\re' -o 'Realm https://x/"a\b*'
    ds-status --prometheus | check_metrics
    serve
    run -22 curl -sf "${URL}metrics"
    serve --metrics
    curl -s "${URL}?q=memo" "${URL}api/search?q=nothing" >/dev/null
    run -0 curl -sf "${URL}metrics"
    check_metrics <<<"$output"
    assert_line 'ds_healthy{domain="default"} 1'
    assert_line 'ds_search_duration_seconds_count 2'
    assert_line 'ds_searches_without_hits_total 1'
}

@test "/health fails while the index cannot be read" {
    serve
    run -22 curl -sf "${URL}health"
    record a memo | ds-index
    curl -sf "${URL}health"
    cp -r .ds/default/index saved
    truncate -s 10 .ds/default/index/*.seg
    run curl -s -o /dev/null -w '%{http_code}' "${URL}health"
    assert_output 503
    cp saved/* .ds/default/index
    curl -sf "${URL}health"
}

@test "the log has no names or addresses, survives logrotate, and shows what people fail to find" {
    record a 'holiday rules' | ds-index
    serve --log searches.log --user-header X-User
    search() { curl -sf -H 'X-User: ann' -G --data-urlencode "q=$1" "$URL${2:-}" >/dev/null; }
    search holiday
    search ' Holiday ' api/search
    search holiday '?page=2'
    search holidya
    printf '%s\n' "$PWD/searches.log {" "su $(id -un) $(id -gn)" rotate\ 2 compress '}' >rotation
    chmod 644 rotation
    logrotate -f -s state rotation
    search $'zzz\e[31m"\n{"query":"forged"}'
    search qqqq
    search qqqq

    assert_equal "$(jq -c keys searches.log | sort -u)" '["format","hits","loosened","milliseconds","query","time"]'
    run -0 ds-status --json --searches searches.log --searches searches.log.1.gz
    assert_json '[.searches, .commonest[0], .found_nothing[0].query, .loosened]' \
        '[6,{"query":"holiday","count":2},"qqqq",[{"query":"holidya","count":1}]]'
    run -0 ds-status --searches searches.log
    refute_output --partial $'\e'
    run -2 ds-status --searches rotation
    run -2 ds-serve --log no/such/folder
}
