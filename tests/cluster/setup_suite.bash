# Three real OpenSearch nodes on loopback, for all suites here. $NODES lists them.

# start_node NUMBER HTTP_PORT TRANSPORT_PORT SEEDS
start_node() {
    local home=$CLUSTER_HOME/node$1 prefix=$CLUSTER_HOME/prefix account=()
    mkdir -p "$home/tmp"
    cp -rL "$prefix/libexec/opensearch/config" "$home/config"
    sed -i '/-Xlog:gc\|HeapDump\|ErrorFile/d' "$home/config/jvm.options"
    printf '%s\n' "node.name: node$1" "path.data: $home/data" "path.logs: $home/logs" 'network.host: 127.0.0.1' \
        "http.port: $2" "transport.port: $3" "discovery.seed_hosts: [$4]" \
        'cluster.initial_cluster_manager_nodes: [node1, node2, node3]' \
        'cluster.routing.allocation.disk.threshold_enabled: false' >"$home/config/opensearch.yml"
    if ((EUID == 0)); then
        chown -R nobody "$home"
        account=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)
    fi
    OPENSEARCH_JAVA_HOME=$prefix/lib/jvm OPENSEARCH_PATH_CONF=$home/config OPENSEARCH_TMPDIR=$home/tmp \
        OPENSEARCH_JAVA_OPTS='-Xms512m -Xmx512m -XX:TieredStopAtLevel=1' \
        env -C "$home" "${account[@]}" "$prefix/libexec/opensearch/bin/opensearch" &>"$home/log" 3>&- &
    echo $! >"$CLUSTER_HOME/pid$1"
    disown
}

setup_suite() {
    local ports node
    # OpenSearch does not run as root, and the checkout may be closed to others.
    CLUSTER_HOME=$(mktemp -d)
    chmod 755 "$CLUSTER_HOME"
    cp -al "${OPENSEARCH:?make test-cluster sets it}" "$CLUSTER_HOME/prefix" 2>/dev/null ||
        cp -aT "$OPENSEARCH" "$CLUSTER_HOME/prefix"
    mkdir -p "$CLUSTER_HOME/prefix/libexec/opensearch/plugins"

    read -ra ports < <(python3 -c 'import socket
print(*[one.getsockname()[1] for one in [socket.create_server(("127.0.0.1", 0)) for _ in range(6)]])')
    for node in 1 2 3; do
        start_node "$node" "${ports[node - 1]}" "${ports[node + 2]}" "$(printf '"127.0.0.1:%s",' "${ports[@]:3}")"
    done
    export CLUSTER_HOME NODES=127.0.0.1:${ports[0]},127.0.0.1:${ports[1]},127.0.0.1:${ports[2]}
    for node in ${NODES//,/ }; do
        if ! curl -sfo /dev/null --noproxy '*' --retry 150 --retry-delay 2 --retry-max-time 300 --retry-all-errors \
            "$node/_cluster/health?wait_for_nodes=3"; then
            tail -n 20 "$CLUSTER_HOME"/node*/log >&2
            return 1
        fi
    done
}

teardown_suite() {
    cat "$CLUSTER_HOME"/pid* | xargs kill -9 2>/dev/null
    rm -rf "$CLUSTER_HOME"
}
