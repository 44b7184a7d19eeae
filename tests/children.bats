#!/usr/bin/env bats
# However a tool ends, the programs that it started end too, and so do theirs.

load support/common

# The program leaves the ids of itself, a child, an orphan and a child in another process group.
family() {
    cat >family <<END
#!/bin/bash
cd '$PWD'
sleep 600 &
(sleep 600 & echo \$! >orphan)
timeout 600 sh -c 'echo \$PPID \$\$ '"\$\$ \$! \$(<orphan)"' >ids.new; mv ids.new ids; exec sleep 600' &
wait
END
    chmod +x family
    put docs/a.txt word
}

assert_family_ends() {
    local members
    read -ra members <ids
    assert_equal "${#members[@]}" 5
    background+=("${members[@]}")
    eventually are_gone "${members[@]}"
    background=()
    rm ids
}

# ends_with_tool INPUT COMMAND...
ends_with_tool() {
    local signal
    for signal in TERM KILL; do
        spawn "${@:2}" <"$1"
        eventually test -e ids
        kill -"$signal" "$pid"
        wait "$pid" || true
        assert_family_ends
    done
}

is_empty() {
    [[ -z $(ls -A "$1") ]]
}

@test "a converter ends with ds-parse and with ds-run, and its copy of the document goes" {
    family
    mkdir scratch
    echo "Mime text/plain text/html \"./family \$1\"" >ds.conf
    ds-list docs/a.txt | ds-fetch >fetched
    TMPDIR=$PWD/scratch ends_with_tool fetched ds-parse -c ds.conf
    eventually is_empty scratch
    ends_with_tool /dev/null ds-run -c ds.conf docs
    ends_with_tool /dev/null ds-run -c ds.conf docs --pipe 'ds-fetch | ds-parse'
}

@test "a converter ends when the whole process group of its tool is killed" {
    family
    ds-list docs/a.txt | ds-fetch >fetched
    spawn setsid ds-parse -o 'Mime text/plain text/html ./family' <fetched
    eventually test -e ids
    kill -KILL -- "-$pid"
    assert_family_ends
}

@test "a converter that takes too long is ended with all that it started" {
    family
    run -0 ds-parse -o 'Mime text/plain text/html ./family' -o 'ParserTimeOut 2' < <(ds-list docs/a.txt | ds-fetch)
    assert_json .reason.code timeout
    assert_family_ends
}

@test "an exec: or cgi: program ends with ds-exec" {
    family
    for scheme in exec cgi; do
        ds-list "$scheme:$PWD/family" >listed
        ends_with_tool listed ds-exec --allow .
    done
}

@test "a bridge's program ends with ds-run" {
    family
    ends_with_tool /dev/null ds-run -o "Bridge board $PWD/family"
}

@test "a hook, an Indexer and the --pipe command end with ds-run" {
    family
    ends_with_tool /dev/null ds-run -d hooked -o "cmdHook $PWD/family" docs
    ends_with_tool /dev/null ds-run -d hosted -o "Indexer $PWD/family" -o 'Server docs'
    ends_with_tool /dev/null ds-run -d piped --pipe './family | cat' docs
}

@test "what a plug-in starts ends with ds-filter" {
    family
    echo 'int system(const char*); int start(void) { return system("./family"); }' | cc -shared -fPIC -o start.so -x c -
    printf '%s\n' 'Init fn=load-modules shlib=start.so funcs=start' 'Data fn=start' >filter.conf
    record a word >records
    ends_with_tool records ds-filter -c filter.conf
}
