#!/usr/bin/env bats
# This leaves the cluster a node short, so it comes last.

load ../support/common
load ../support/cluster

has_documents() {
    [[ $(ask "$INDEX/_stats/indexing" | jq ._all.primaries.indexing.index_total) -gt $1 ]]
}

@test "nothing is lost when the node in use is killed in mid-load" {
    use_cluster "opensearch://$NODES/$INDEX?shards=3&replicas=1"
    ds-index </dev/null
    ask "_cluster/health/$INDEX?wait_for_status=green"
    rows 40000 >records
    spawn ds-index <records
    eventually has_documents 3000
    kill -9 "$(<"$CLUSTER_HOME/pid1")"
    kill -0 "$pid"
    wait "$pid"
    assert_equal "$(ds-query -n 0 --no-snippet --format url row | sort)" "$(jq -r .url records | sort)"
    ds-index --check
}
