#!/usr/bin/env bats
# Filling an index in OpenSearch.

load ../support/common
load ../support/servers
load ../support/cluster

@test "an index of format 1 is searched as it is, and its first writer rebuilds it" {
    cp -r "$ROOT/tests/fixtures/releases/0.1.0/store" .ds
    rm -r .ds/notes
    # The file is the manifest, one page's checksum and a footer of 40 bytes.
    manifest=$(head -c -44 .ds/default/index/manifest | base64 -w 0)
    cp -r .ds filler
    use_cluster
    ds-index -d filler </dev/null
    ask "$INDEX/_mapping" -X PUT -d '{"_meta": {"ds_format": 1}}'
    ask "$INDEX/_update/state?refresh=true" -d "{\"doc\": {\"manifest\": \"$manifest\"}}"
    assert_count pager 1

    record new pager | ds-index
    assert_count pager 2
    assert_equal "$(ask "$INDEX/_mapping" | jq '.[].mappings._meta.ds_format')" 3
    assert_equal "$(ask "$INDEX/_doc/state" | jq ._source.generation)" 2
    ds-index --check
}

@test "a new address fills from the ledger, and again after the index was deleted" {
    rows 50 | ds-index
    use_cluster
    ds-index </dev/null
    assert_equal "$(ds-query -d "$ADDRESS" --count row)" 50
    assert_equal "$(ask "$INDEX/_mapping" | jq -r '.[].mappings.dynamic')" strict
    ask "$INDEX" -X DELETE
    run -2 ds-query row
    assert_output --partial 'there is no index'
    ds-index </dev/null
    assert_count row 50
}

@test "a rebuild leaves nothing of the old documents" {
    use_cluster
    record old walking | ds-index -d first
    run -2 ds-index < <(record new walked)
    assert_output --partial 'another ledger'
    record new walked | DS_OPTIONS='' ds-index -c /dev/null
    ds-index --rebuild
    assert_hits walk new
    ds-index -o 'Stemming no' </dev/null
    assert_hits walk
    assert_hits walked new
}

@test "somebody else's index is left alone" {
    use_cluster
    ask "$INDEX/_doc/1?refresh=true" -d '{"theirs": 1}'
    run -2 ds-index --rebuild < <(record a word)
    run -2 ds-index < <(record a word)
    assert_output --partial 'not an index of ds'
    assert_equal "$(ask "$INDEX/_count" | jq .count)" 1
}

@test "busy answers, refused items and lost answers are tried again" {
    start_faults
    printf '%s\n' '_bulk busy' '_bulk hang-up' '_bulk busy-item' '_doc/state hang-up' >faults
    rows 20 | ds-index
    assert [ ! -s faults ]
    assert_count row 20
    ds-index --check
}

@test "an item that is refused for good is named, and the watermark stays" {
    start_faults
    rows 2 | ds-index
    echo '_bulk bad-item' >faults
    run -2 ds-index < <(rows 5 3)
    assert_output --partial 'refused row/3'
    assert_equal "$(ask "$INDEX/_doc/state" | jq ._source.watermark)" 2
    ds-index </dev/null
    assert_count row 7
}

@test "requests shrink to what a proxy allows, and a node can be added to an address" {
    start_nginx "client_max_body_size 100k; location / { proxy_pass http://$LAST_NODE; }"
    use_cluster "opensearch://127.0.0.1:$PORT/$INDEX"
    rows 1000 | ds-index
    assert_count row 1000
    run -2 ds-index < <(record large "$(seq 20000)")
    assert_output --partial 'which large needs'
    use_cluster "opensearch://$NODES/$INDEX"
    run -0 ds-index </dev/null
    assert_output ''
    assert_hits 20000 large
}

@test "a document's text is taken up to 12 MiB" {
    use_cluster
    long() { jq -cn --argjson dots "$2" '{url: "'"$1"'", fields: {body: ("." * $dots + " lastly")}}'; }
    run -0 ds-index < <(long at $((12 * 1048576 - 7)))
    assert_output ''
    run -0 ds-index < <(long above $((12 * 1048576)))
    assert_output --partial 'takes only 12 MiB'
    assert_hits lastly at
}

@test "a first fill that failed is not passed off as whole" {
    start_faults
    echo '_bulk bad-item' >faults
    run -2 ds-index < <(rows 2)
    run -1 ds-query -q n1
    assert_output --partial 'may be partial'
}

@test "a login and a private authority are used, and the password is kept nowhere" {
    make_certificates
    echo 'ann:{PLAIN}p@ss/word' >users
    LISTEN=ssl start_relay "ssl_certificate $PWD/server.pem; ssl_certificate_key $PWD/server.key;
        auth_basic r; auth_basic_user_file $PWD/users;"
    # shellcheck disable=SC2016  # ds expands it
    use_cluster 'opensearch+https://ann:${env:SECRET}@'"127.0.0.1:$PORT/$INDEX?ca=ca.pem"
    export SECRET=p@ss/word
    record a word | ds-index
    unset DS_OPTIONS
    assert_hits word a
    SECRET=wrong run -2 ds-query word
    assert_output --partial 'does not accept the login'
    run -2 ds-query -d "opensearch+https://127.0.0.1:$PORT/$INDEX" word
    assert_output --partial 'ca=FILE'

    record b word | ds-index -o "DBAddr opensearch+https://ann:p%40ss%2Fword@127.0.0.1:$PORT/$INDEX?ca=ca.pem"
    ds-dump >dump
    run -1 grep -r 'ss/word\|ss%2Fword' .ds dump
}

@test "with the cluster down, a run exits 75, sends no confirm, and catches up next time" {
    leaves 3
    start_mock
    put bridge $'#!/bin/sh\necho "$1" >>asked\n[ -z "$2" ] || cp feed "$2"'
    chmod +x bridge
    printf "+$URL/p%s.html\x0120300131000000 \n" 1 2 3 >feed
    printf '%s\n' "Realm $URL/*" 'Bridge news ./bridge' >ds.conf
    PORT=$(free_port)
    use_cluster "opensearch://127.0.0.1:$PORT/$INDEX"

    run -75 ds-run -c ds.conf
    assert_output --partial 'is unavailable'
    run -1 grep confirm asked
    run -75 ds-query leaf
    start_relay
    ds-run -c ds.conf
    grep confirm asked
    assert_count leaf 3
}

@test "two workers fill one index at once, and each deletes only its own documents" {
    leaves 2
    PORT=$(free_port)
    start_nginx "$(printf "listen 127.0.0.%s:$PORT; " {2..12})"
    printf "Server http://127.0.0.%s:$PORT/\n" {1..12} >ds.conf
    use_cluster
    count() { ds-query -d "$ADDRESS" --count "$@" || true; }
    parallel ds-run -c ds.conf -d 'w{}' --shard '{}/2' ::: 1 2
    assert_equal "$(count leaf)" 24
    second=$(ds-list -d w2 --stored | jq -r .url | grep -c p1.html)
    assert [ "$second" -gt 0 -a "$second" -lt 12 ]

    run -2 ds-run -c ds.conf -d alone
    assert_output --partial 'filled with --shard K/2'

    rm site/p1.html
    ds-run -c ds.conf -d w1 --shard 1/2
    assert_equal "$(count number1)" "$second"
    ds-index -d w1 --domain default@1of2 --rebuild
    assert_equal "$(count number2)" 12
    ds-run -c ds.conf -d w1 --shard 1/2 -Cw
    assert_equal "$(count leaf)" $((2 * second))
}

@test "workers that have never written are named by searches and by --check" {
    use_cluster
    record a word | ds-index --domain default@2of3
    run -0 ds-query -q -d "$ADDRESS" --count word
    assert_line --partial 'never been written to by the workers 1/3 and 3/3, so the results are partial'
    run -0 ds-index --domain default@2of3 --check
    assert_output --partial 'by the workers 1/3 and 3/3'

    # A worker that has no host has written, too.
    ds-index -d idle --domain default@1of3 </dev/null
    serve -d "$ADDRESS"
    run -0 curl -s "${URL}api/search?q=word"
    assert_json .warning 'the index has never been written to by the worker 3/3, so the results are partial'
    record b word | ds-index -d third --domain default@3of3
    run -0 ds-query -d "$ADDRESS" --count word
    assert_output 2
    run -0 ds-index --domain default@2of3 --check
    refute_output --partial worker
}

@test "a domain that differs from another only in letter case gets nothing of its index" {
    echo "DBAddr opensearch://$NODES/$INDEX?replicas=0" >ds.conf
    export DS_CONFIG=ds.conf
    refused() {
        run -2 "$@" < <(record other word)
        assert_output --partial "$INDEX-hr belongs to the domain \"HR\", and a cluster cannot tell \"hr\" from \"HR\""
    }
    record own word | ds-index --domain HR
    for store in .ds second; do
        refused ds-index -d "$store" --domain hr
        refused ds-index -d "$store" --domain hr --rebuild
        refused ds-index -d "$store" --domain hr@1of2
        refused ds-query -d "$store" --domain hr word
    done
    DS_CONFIG='' run -0 ds-query --domain HR --format url word
    assert_output own

    # An index of release 0.1.0 has no note of its domain, until the next write.
    ask "$INDEX-hr/_mapping" -X PUT -d '{"_meta": {"ds_format": 1}}'
    run -0 ds-index --domain HR </dev/null
    assert_output ''
    refused ds-index -d second --domain hr --rebuild
}
