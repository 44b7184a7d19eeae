#!/usr/bin/env bats
# ds-run --watch, which keeps local folders current.

load support/common
load support/servers
load support/rights-scenarios

# watch [ARGUMENT]...
watch() {
    spawn ds-run -v --watch "$@" 2>watch.log
    watcher=$pid
    eventually grep -q watching watch.log
}

has_hits() {
    [[ $(ds-query -n 0 --format url -- "$1" | sed "s#file://$PWD/##" | sort | xargs) == "${*:2}" ]]
}

has_count() {
    [[ $(ds-query --count "$@" memo) == "$expected" ]]
}

# await_count COUNT [FLAG]...
await_count() {
    expected=$1 eventually has_count "${@:2}"
}

memos() {
    local number
    for ((number = 1; number <= $2; number++)); do
        put "$1/$number.txt" "memo $1 number$number"
    done
}

# Waits until the watcher has taken in all earlier changes, and sleeps.
settle() {
    put share/mark.txt "mark$((++marks))"
    eventually has_hits "mark$marks" share/mark.txt
    eventually is_asleep
}

switches() {
    grep ctxt_switches "/proc/$watcher/status"
}

is_asleep() {
    local before
    before=$(switches) && sleep 1 && [[ $(switches) == "$before" ]]
}

@test "a new, changed, moved or removed file shows, and the end is that of a fresh run" {
    memos share/old 3
    watch share
    put share/a/b/new.txt walrus
    eventually has_hits walrus share/a/b/new.txt
    echo pelican >>share/a/b/new.txt
    eventually has_hits pelican share/a/b/new.txt
    mv share/a/b/new.txt share/old/moved.txt
    eventually has_hits walrus share/old/moved.txt

    # An editor writes another file, and renames it.
    put share/old/.moved.txt.swp heron && mv share/old/.moved.txt.swp share/old/moved.txt
    eventually has_hits 'heron -walrus' share/old/moved.txt
    (cd share/old && zip -q ../a/all.zip moved.txt) && rm share/old/{moved,1}.txt
    eventually has_hits heron 'share/a/all.zip#member=moved.txt'
    rm share/a/all.zip
    eventually has_hits heron ''

    kill "$watcher" && wait "$watcher"
    run ds-run --json share
    assert_json '[.added, .changed, .removed, .documents]' '[0,0,0,2]'
}

@test "a renamed folder keeps being watched, and one that is moved away is not" {
    memos share/a/deep 30
    memos outside 2
    watch share
    mv share/a share/b
    eventually has_hits number30 share/b/deep/30.txt
    put share/b/deep/new.txt walrus
    eventually has_hits walrus share/b/deep/new.txt
    mv outside share/inside
    await_count 32
    mv share/inside gone
    await_count 30
}

@test "a change of rights shows, for a file, a folder and a folder above the source" {
    share
    watch
    await_count 1 --as eve
    chmod 644 share/diary.txt
    await_count 2 --as eve
    setfacl -m u:eve:x share/hr
    await_count 3 --as eve
    chmod 700 .
    await_count 0 --as eve
}

@test "only the changed folder is read, no site is asked, and an idle watcher sleeps" {
    leaves 2
    start_nginx
    memos share/quiet 2
    put share/link.html "<a href=$URL/p1.html>link</a>"
    watch -o "Server $URL/" -o "Server $PWD/share/" --pipe 'tee -a asked | ds-fetch | ds-parse'
    settle
    forget_requests && rm asked
    put share/link.html "<a href=$URL/p2.html>walrus</a>"
    eventually has_hits title:walrus\ OR\ body:walrus share/link.html
    eventually is_asleep
    assert_equal "$(jq -r .url asked | sort -u | xargs)" "file://$PWD/share/ file://$PWD/share/link.html"
    assert_requests . 0
    assert_count 'leaf OR memo' 4
}

@test "the nightly run works beside a busy watcher" {
    memos share 3
    watch share
    spawn bash -c 'while :; do date +%N >>share/busy.txt; sleep 0.02; done'
    for _ in 1 2 3 4 5 6 7 8; do
        ds-run share
        sleep 0.2
    done
    stop "$pid"
    put share/last.txt walrus
    eventually has_hits walrus share/last.txt
}

@test "changes wait while a script has a run open" {
    memos share 1
    watch share
    settle
    ds-run --start share
    put share/new.txt walrus
    eventually grep -q 'changes wait until it is finished' watch.log
    run -75 ds-run --finish
    eventually has_hits walrus share/new.txt
}

@test "an overflow of events brings a rescan" {
    memos share/a 1
    watch share
    settle
    kill -STOP "$watcher"
    python3 -c 'import os, sys
for number in range(int(sys.argv[1])):
    os.symlink("x", "share/a/.busy"), os.unlink("share/a/.busy")' "$(</proc/sys/fs/inotify/max_queued_events)"
    put share/b/new.txt walrus
    kill -CONT "$watcher"
    eventually has_hits walrus share/b/new.txt
    grep -q 'more changes came at once' watch.log
}

@test "with too few watches, ds says so and rescans" {
    local limited=(unshare -Ur sh -c 'echo 2 >/proc/sys/user/max_inotify_watches && exec "$@"' sh)
    "${limited[@]}" true || skip "a user namespace with its own limits cannot be made here"
    memos share/a/b 1
    spawn "${limited[@]}" ds-run -v --watch share 2>watch.log
    eventually grep -q watching watch.log
    grep -q 'too few inotify watches.*rescans' watch.log
    for word in walrus pelican; do
        put share/a/b/new.txt "$word"
        eventually has_hits "$word" share/a/b/new.txt
    done
}

@test "an unmounted share loses nothing, and is watched again when it is back" {
    unshare -Urm mount --bind . . || skip "a mount namespace cannot be made here"
    memos disk 4
    mkdir share
    spawn unshare -Urm sh -c 'mount --bind disk share && exec ds-run -v --watch share' 2>watch.log
    local inside=(nsenter -t "$pid" -U -m --preserve-credentials)
    eventually grep -q watching watch.log
    "${inside[@]}" umount -l "$PWD/share"
    eventually grep -q 'held back' watch.log
    assert_count memo 4
    "${inside[@]}" mount --bind "$PWD/disk" "$PWD/share"
    put disk/new.txt 'memo again'
    await_count 5
}

@test "a source that is added to the configuration is watched too" {
    memos share 1
    memos more 2
    echo "Server $PWD/share/" >ds.conf
    watch -c ds.conf
    echo "Server $PWD/more/" >>ds.conf
    put share/new.txt 'memo new'
    await_count 4
}

@test "--watch refuses a configuration without a local folder" {
    run -2 ds-run --watch http://127.0.0.1:1/
    assert_output --partial 'needs a local folder'
}
