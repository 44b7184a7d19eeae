# For the suites in cluster/. Each test has an index of its own.

INDEX=test$BATS_SUITE_TEST_NUMBER
LAST_NODE=${NODES##*,}

# use_cluster [ADDRESS]
use_cluster() {
    ADDRESS=${1:-opensearch://$NODES/$INDEX?shards=2&replicas=0}
    export DS_OPTIONS="DBAddr $ADDRESS"
}

# ask PATH [CURL_FLAG]...
ask() {
    curl -sf -H 'Content-Type: application/json' "${@:2}" "http://$LAST_NODE/$1"
}

# start_relay [DIRECTIVES]: nginx before the cluster, at $PORT.
start_relay() {
    start_nginx "client_max_body_size 0; location / { proxy_pass http://$LAST_NODE; } ${1:-}"
}

# start_faults: faulty_relay.py before the cluster, which is then used through it.
start_faults() {
    spawn python3 "$ROOT/tests/support/faulty_relay.py" "$LAST_NODE" port
    eventually test -s port
    use_cluster "opensearch://127.0.0.1:$(<port)/$INDEX?replicas=0&timeout=${1:-30s}"
}
