#!/usr/bin/env bats
# A kill, a full disk and a failed sync, at each write, sync and rename in turn.

load support/common
load support/servers
((BATS_TEST_TIMEOUT *= 8))

# at_each_step FAULT CHECK COMMAND...: each time, disk/ starts as it is now. CHECK gets the status.
at_each_step() {
    local step=0 code
    mkdir -p disk
    cp -a disk saved
    export DS_STORE=disk/store
    while ((++step)); do
        rm -rf disk
        cp -a saved disk
        : >count
        code=0
        env FAULT="$1" FAULT_AT="$step" FAULT_FOLDER="$PWD/disk" FAULT_COUNT="$PWD/count" \
            LD_PRELOAD="${DS_BUILD:-$ROOT/build}/tests/libfault.so" "${@:3}" 2>errors || code=$?
        (($(stat -c %s count) >= step)) || break
        echo "$1 at step $step: status $code, $(<errors)"
        [[ $1 == kill ]] || ((code == 0)) || grep -qE 'No space|disk is full|I/O error|Input/output' errors
        "$2" "$code"
    done
    assert_equal "$code" 0
    ((step > 1))
}

seen() {
    ds-query -d "${1:-disk/store}" -n 0 word | jq -r '"\(.url) \(.snippet)"' | sort
}

# Success means the new state, and failure one of the two. Doing it again gives the new one.
is_old_or_new() {
    local now
    now=$(seen 2>/dev/null) || [[ -z $old ]]
    [[ $now == "$new" || ($1 != 0 && $now == "$old") ]] || fail "half a state: $now"
    sh -c "$again"
    assert_equal "$(seen)" "$new"
    ds-index --check
}

first_write() {
    { record a 'word one'; record b 'word two'; } >records
    old='' new=$'a word one\nb word two' again='exec ds-index <records'
    at_each_step "$1" is_old_or_new sh -c "$again"
}

# The index has seven segments, so this write merges them.
later_write() {
    for name in a b c d e f g; do
        { record "$name" 'word old'; record "$name$name" other; } | ds-index -d disk/store
    done
    { record a 'word new'; record h 'word new'; echo '{"url": "b", "op": "delete"}'; } >records
    old=$(seen) again='exec ds-index <records'
    new=$(printf '%s\n' 'a word new' {c..g}' word old' 'h word new')
    at_each_step "$1" is_old_or_new sh -c "$again"
}

# The first write to a store of the oldest release migrates its ledger.
migration() {
    mkdir -p disk/store
    cp -r "$ROOT/tests/fixtures/releases/0.1.0/store/default" disk/store
    ds-list -d disk/store --stored --fields >stored
    record a 'word new' >records
    old=$(seen || true) new='a word new' again='exec ds-index <records'
    at_each_step "$1" has_migrated sh -c "$again"
}

has_migrated() {
    ds-list --stored --fields | grep -v '^{"url":"a"' | cmp - stored
    is_old_or_new "$1"
    assert_count pager 1
}

restore() {
    { record a 'word new'; record c 'word new'; } | ds-index -d source
    ds-dump -d source >dump
    { record a 'word old'; record b 'word old'; } | ds-index -d disk/store
    old=$(seen) new=$'a word new\nb word old\nc word new' again='exec ds-index --restore <dump'
    at_each_step "$1" is_old_or_new sh -c "$again"
}

is_whole_or_refused() {
    rm -rf copy
    run ds-index -d copy --restore <disk/dump
    if (($1 == 0 || status == 0)); then
        ds-dump -d copy | cmp - whole
    fi
}

dump() {
    rows 12000 | ds-index
    ds-dump >whole
    at_each_step "$1" is_whole_or_refused sh -c 'exec ds-dump -d .ds >disk/dump'
}

# A run commits as it goes, so each document is in one of its two states.
has_crawled() {
    local now file
    now=$(seen)
    (($1 != 0)) || assert_equal "$now" "$new"
    assert_equal "$(grep -vxF "$old"$'\n'"$new" <<<"$now")" ''
    assert_equal "$(grep -c 'home\|edited' <<<"$now")" 2
    for file in disk/mirror/http/*/edited.html.body; do
        cmp -s "$file" site/edited.html || cmp "$file" "saved/${file#disk/}"
    done
    ds-run -q
    assert_equal "$(seen)" "$new"
    cmp disk/mirror/http/*/edited.html.body site/edited.html
}

crawl() {
    page site/index.html 'word home' edited.html gone.html added.html
    page site/edited.html 'word old'
    page site/gone.html 'word gone'
    start_nginx
    export DS_OPTIONS=$'MirrorRoot disk/mirror\nMirrorHeadersRoot disk/headers'
    ds-run -d disk/store "$URL/"
    old=$(seen)
    page site/edited.html 'word new'
    page site/added.html 'word added'
    rm site/gone.html
    DS_OPTIONS='' ds-run -d fresh "$URL/"
    new=$(seen fresh)
    at_each_step "$1" has_crawled ds-run
}

@test "a crawl with a mirror: killed" { crawl kill; }
@test "a crawl with a mirror: the disk fills" { crawl full; }
@test "a crawl with a mirror: a sync fails" { crawl sync; }
@test "the first write: killed" { first_write kill; }
@test "the first write: the disk fills" { first_write full; }
@test "the first write: a sync fails" { first_write sync; }
@test "a write that merges: killed" { later_write kill; }
@test "a write that merges: the disk fills" { later_write full; }
@test "a write that merges: a sync fails" { later_write sync; }
@test "a migration: killed" { migration kill; }
@test "a migration: the disk fills" { migration full; }
@test "a migration: a sync fails" { migration sync; }
@test "a restore: killed" { restore kill; }
@test "a restore: the disk fills" { restore full; }
@test "a restore: a sync fails" { restore sync; }
@test "a dump: killed" { dump kill; }
@test "a dump: the disk fills" { dump full; }

@test "a second run is told that the store is busy, and the first is unharmed" {
    leaves 2
    echo /p1.html >hang
    start_mock
    spawn ds-run "$URL/"
    eventually grep -qs '^/ ' "$BATS_TEST_TMPDIR/requests"
    run -75 ds-run "$URL/"
    assert_output --regexp '\.ds/default is locked: another ds-run'
    rm hang
    wait "$pid"
    assert_count leaf 2
}

# Once the list has the URL, no search shows it. Giving the command again always finishes the work.
is_hidden_or_untouched() {
    if [[ $1 == 0 || -e disk/store/default/erased ]]; then
        assert_equal "$(seen)" 'b word two'
    fi
    (($1 == 0)) || ds-erase -q a
    assert_equal "$(seen)" 'b word two'
    assert_equal "$(traces disk)" ''
    ds-index --check
}

@test "an erasure that is killed at any step hides the document, and leaves no text when it is repeated" {
    load support/operation-scenarios
    mkdir disk
    { record a "word $SECRET"; record b 'word two'; } | ds-index -d disk/store
    at_each_step kill is_hidden_or_untouched ds-erase -q a
}
