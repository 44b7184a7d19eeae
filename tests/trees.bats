#!/usr/bin/env bats
# Crawling folders.

load support/common

files() {
    local number
    for ((number = 1; number <= $2; number++)); do
        put "$1/f$number.txt" "word $1 number$number"
    done
}

@test "unchanged files are not even given to the fetcher" {
    files docs 3
    ds-run --pipe 'tee -a asked | ds-fetch | ds-parse' docs
    rm asked
    put docs/f1.txt changed
    ds-run --pipe 'tee -a asked | ds-fetch | ds-parse'
    assert_equal "$(jq -r .url asked)" "file://$PWD/docs/"$'\n'"file://$PWD/docs/f1.txt"
}

@test "a run that finds no changed file starts no stage" {
    files docs 3
    files docs/deep/er 2
    ds-run docs
    ds-why docs/deep/ | grep -v '[0-9]:[0-9]' >before
    mkdir alone
    cp "$DS_BUILD/bin/ds-run" alone
    rm docs/f1.txt
    run -0 alone/ds-run --json docs
    assert_equal "$(jq -c '[.unchanged, .removed]' <<<"$output")" '[4,1]'
    ds-why docs/deep/ | grep -v '[0-9]:[0-9]' | diff - before

    put docs/deep/er/f2.txt changed
    run ! alone/ds-run docs
    assert_output --partial ds-list
    ds-run docs
    assert_hits changed docs/deep/er/f2.txt
}

@test "a run without a changed file still leaves the rebuilding of an index to ds-index" {
    files docs 3
    ds-run docs
    mkdir alone
    cp "$DS_BUILD/bin/ds-run" alone
    run ! alone/ds-run -o 'Stemming no' docs
    assert_output --partial ds-list
}

@test "every changed file is seen, whatever the order of the names and of their URLs" {
    local name names=(a.txt 'a b.txt' a/b.txt a-b.txt 'a[1].txt' aé.txt az.txt b.txt)
    for name in "${names[@]}"; do
        put "docs/$name" "first $name"
    done
    ds-run docs
    for name in "${names[@]}"; do
        put "docs/$name" "second $name"
        assert_equal "$(ds-run --json docs | jq -c '[.changed, .unchanged]')" '[1,7]'
    done
    assert_count second 8
}

@test "an edit that keeps size and modification time is seen" {
    put docs/a.txt first
    ds-run docs
    touch -r docs/a.txt stamp
    echo other >docs/a.txt
    touch -r stamp docs/a.txt
    ds-run docs
    assert_hits other docs/a.txt
}

@test "a renamed folder gives one hit, under its new name" {
    put docs/draft/plan.txt plan
    files docs/draft 20
    ds-run docs
    mv docs/draft docs/final
    ds-run docs
    assert_hits plan docs/final/plan.txt
    assert_count word 20
}

@test "an empty or missing root deletes nothing until --force" {
    files docs 3
    ds-run docs
    rm docs/*
    run -75 ds-run docs
    assert_output --partial --force
    rmdir docs
    run -75 ds-run docs
    assert_count word 3
    run -0 ds-run --force docs
    assert_hits word
}

@test "a folder that was never readable stops no sweep" {
    files docs 2
    mkdir -m 000 docs/private
    run -75 unprivileged ds-run docs
    rm docs/f1.txt
    run -75 unprivileged ds-run
    assert_hits word docs/f2.txt
}

@test "a source keeps its configuration when it is named again, and a bare run does all" {
    files a 1
    files b 1
    put a/secret.key word
    printf 'Disallow *.key\nServer a\n' >ds.conf
    ds-run -c ds.conf
    ds-run a
    ds-run b
    put a/f2.txt 'word new'
    put b/f2.txt 'word new'
    ds-run
    assert_hits word {a,b}/f{1,2}.txt
}

@test "an unreadable folder hides what is under it, and keeps it even with --force" {
    files docs 2
    files docs/sub 2
    ds-run docs
    chmod 000 docs/sub
    rm docs/f1.txt
    run -75 unprivileged ds-run
    assert_hits word docs/f{1,2}.txt
    assert_why docs/sub/f1.txt 'its last good copy is stored'
    assert_why docs/f1.txt 'the sweep was skipped'
    run -75 unprivileged ds-run --force
    chmod 755 docs/sub
    assert_output --partial 'docs/sub/: Permission denied'
    assert_equal "$(ds-list --stored | jq -s 'map(select(.digest)) | length')" 3
    ds-run
    assert_count word 3
}

@test "more than MaxDelete is held back, while edits go through" {
    files docs 40
    ds-run docs
    rm docs/f{1..11}.txt
    put docs/f40.txt 'word edited'
    run -75 --separate-stderr ds-run --json
    assert_json '[.held, .changed, .complete]' '[11,1,false]'
    assert_count word 40
    assert_hits edited docs/f40.txt
    ds-run -o 'MaxDelete 50%'
    assert_count word 29
}

@test "a source sweeps only its own documents" {
    files a 2
    files b 2
    ds-run a
    ds-run b
    record "file://$PWD/a/by-hand" word | ds-index
    rm a/f1.txt b/f1.txt
    ds-run a
    assert_hits word a/f2.txt a/by-hand b/f1.txt b/f2.txt
    ds-run
    assert_hits word a/f2.txt a/by-hand b/f2.txt
}

@test "a source that leaves the configuration goes only with --force" {
    files a 2
    files b 2
    printf 'Server a\nServer b\n' >ds.conf
    ds-run -c ds.conf
    echo 'Server a' >other.conf
    ds-run -c other.conf
    echo 'Server a' >ds.conf
    run -75 ds-run -c ds.conf
    assert_output --partial 'is no longer in the configuration'
    assert_count word 4
    ds-run --force
    assert_hits word a/f1.txt a/f2.txt
    ds-run
}

@test "a file that turns into a link out of the root is not read" {
    files docs 2
    put secret.txt secret
    ds-run docs
    ln -sf ../secret.txt docs/f1.txt
    ds-run
    assert_hits 'word OR secret' docs/f2.txt

    ln -s .. docs/up
    run -0 ds-fetch -o 'Server docs' < <(printf '{"url":"file://%s"}\n' "$PWD"/docs/{f1.txt,up/secret.txt,%2e%2e/secret.txt,..%2Fsecret.txt})
    assert_json '[.op, .body]' "$(printf '["delete",null]\n%.0s' 1 2 3 4)"
}

@test "a path that does not exist is not remembered" {
    files docs 1
    ds-run docs
    run -75 ds-run typo
    ds-run
}

@test "a renamed configuration is followed, and a source that it has dropped is held" {
    files a 2
    files b 2
    files c 1
    printf 'Server a\nServer b\n' >old.conf
    ds-run -c old.conf
    ds-run c
    mv old.conf new.conf
    put c/new.txt word
    run -75 ds-run --force
    assert_output --partial 'old.conf is gone'
    assert_count word 6

    echo 'Server a' >new.conf
    run -75 ds-run -c new.conf
    assert_output --partial 'is no longer in the configuration'
    run -75 ds-run
    assert_count word 6
    ds-run --force
    assert_hits word a/f{1,2}.txt c/{f1,new}.txt
    ds-run
}

@test "a renamed root is no loss, but a disk that is not mounted is one even beside its backup" {
    files old 12
    echo 'Server old' >ds.conf
    ds-run -c ds.conf
    mv old new
    echo 'Server new' >ds.conf
    ds-run
    assert_count word 12

    export DS_STORE=arguments
    ds-run new
    mv new newer
    ds-run newer
    ds-run -q
    ds-run
    assert_count word 12

    cp -r newer backup
    ds-run backup
    rm newer/*
    run -75 ds-run
    assert_count word 24
}

@test "a folder that only looks like a Maildir is listed like any other" {
    mkdir -p docs/{cur,new}
    for file in report.txt tmp/draft.txt .git/x.txt; do put "docs/$file" "word $file"; done
    ds-run docs
    assert_hits word docs/report.txt docs/tmp/draft.txt
}

@test "a long folder goes through the pipeline in pieces, and is kept true" {
    mkdir docs
    (cd docs && seq 20500 | awk '{ print "word", $1 >$1; close($1) }')
    ds-run --pipe 'ds-fetch | tee -a fetched | ds-parse' docs
    assert_equal "$(jq -s 'map(.links | length) | max' fetched)" 10000
    rm docs/1???
    run -0 ds-run --json --pipe 'ds-fetch | tee -a fetched | ds-parse'
    assert_json '[.removed, .unchanged, .documents]' '[1000,19500,19500]'
}

@test "only the start is read of a file that no parser reads, unless a stage may want it" {
    mkdir docs
    truncate -s 100G docs/huge.mp4
    truncate -s 1M docs/clip.mp4
    ds-run docs
    assert_hits 'huge OR clip' docs/{huge,clip}.mp4
    run -0 ds-list --stored
    assert_json 'select(.size) | [.size, .truncated]' $'[1048576,true]\n[107374182400,true]'
    run -0 ds-fetch < <(ds-list docs/clip.mp4)
    assert_json '[.size, .truncated]' '[1048576,null]'
    ds-run -q -o 'Mime video/mp4 text/plain "wc -c"' -o 'Disallow *huge*' docs
    assert_hits 1048576 docs/clip.mp4
}

@test "a delete record may name a file by its path" {
    files docs 3
    index docs
    record "$PWD/docs/f3.txt" 'word key' | ds-index
    printf '{"op":"delete","url":"%s"}\n' docs/f1.txt "$PWD"/docs/f{2,3}.txt | ds-index
    assert_hits word docs/f3.txt
}
