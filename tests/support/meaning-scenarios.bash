# A real embedding server, and what a search by meaning must do in every kind of index.

MODEL=${DS_TEST_MODEL:-$UNPACKED/model}

# For setup_file and teardown_file.
start_model() {
    [[ -s $MODEL/minilm.gguf ]] || return 0
    MODEL_URL=http://127.0.0.1:$(free_port)
    "$MODEL/env/bin/llama-server" -m "$MODEL/minilm.gguf" --embeddings --host 127.0.0.1 --port "${MODEL_URL##*:}" \
        -ub 512 -t 1 &>/dev/null 3>&- &
    export MODEL_URL MODEL_PID=$!
    eventually curl -sfo /dev/null --noproxy '*' "$MODEL_URL/health"
}

stop_model() {
    stop ${MODEL_PID:+"$MODEL_PID"}
}

# A folder and a configuration whose Embed line leads through model_relay.py.
# shellcheck disable=SC2120  # some tests add lines
handbook() {
    [[ -n ${MODEL_URL:-} ]] || skip "there is no embedding model; make test fetches one"
    spawn python3 "$ROOT/tests/support/model_relay.py" "$MODEL_URL" relay-port
    relay=$pid
    eventually test -s relay-port
    put share/a.txt 'Salaries are transferred on the 25th of each month.'
    put share/b.txt 'The canteen serves lunch from noon to two. Vegetarian dishes are marked.'
    put share/c.txt 'Employees are entitled to 30 days of annual leave.'
    put share/d.txt 'To connect from home, install the VPN client and sign in with your badge number.'
    printf '%s\n' "Embed http://127.0.0.1:$(<relay-port) minilm" 'EmbedTimeOut 60' "$@" 'Server share/' >ds.conf
}

first_for() {
    ds-query -q --loose --format url -n 1 "$@" | sed 's|.*/||'
}

# Prints how many passages the server was sent since the last call.
sent_passages() {
    grep -vc '^"xqzv' inputs || true
    : >inputs
}

reranks_by_meaning() {
    handbook
    put share/e.txt 'Money box. The money box for the money for the coffee machine stands by the machine.'
    put share/f.txt 'Wages and salaries: the money reaches your bank account at the end of each month.'
    ds-run -c ds.conf
    assert_equal "$(ds-query --any --format url -n 1 when does my money arrive | sed 's|.*/||')" e.txt
    assert_equal "$(first_for when does my money arrive)" f.txt
    assert_equal "$(first_for -- when does my money arrive -bank)" e.txt
    run -1 ds-query --loose qwrtpsd fghjkl

    stop "$relay"
    ds-index --rebuild
    run -0 ds-query --loose when does my money arrive
    assert_output --partial 'only the words were searched'
}
