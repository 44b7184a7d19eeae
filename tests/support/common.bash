# What all suites share. Each test runs in an empty folder of its own.

bats_require_minimum_version 1.5.0
bats_load_library bats-support
bats_load_library bats-assert

ROOT=$(cd "${BASH_SOURCE[0]%/*}/../.." && pwd)
PATH=${DS_BUILD:-$ROOT/build}/bin:$PATH:/usr/sbin
export BATS_TEST_TIMEOUT=120 DOCUMENTS=$ROOT/tests/fixtures/documents

is_sanitized() { [[ ${DS_BUILD:-} == */@(address|thread) ]]; }
! is_sanitized || BATS_TEST_TIMEOUT=1200

setup() {
    unset DS_STORE DS_CONFIG DS_DOMAIN DS_OPTIONS http_proxy https_proxy all_proxy no_proxy
    unset HTTPS_PROXY ALL_PROXY NO_PROXY MAKEFLAGS MAKELEVEL
    set -o pipefail
    mkdir "$BATS_TEST_TMPDIR/work"
    cd "$BATS_TEST_TMPDIR/work" || return
    background=()
}

teardown() {
    stop "${background[@]}"
}

# Starts a command that teardown will stop, and sets $pid.
spawn() {
    "$@" <&0 3>&- &
    pid=$!
    background+=("$pid")
}

# A number with a minus stands for a process and its group.
stop() {
    local process
    for process in "$@"; do
        kill -9 -- "$process" 2>/dev/null || true
        wait "${process#-}" 2>/dev/null || true
    done
}

# Repeats a command until it succeeds.
eventually() {
    local attempt
    for ((attempt = 0; attempt < 600; attempt++)); do
        "$@" && return
        sleep 0.05
    done
    fail "never came true: $*"
}

are_gone() {
    [[ $(ps -o state= -p "$*") != *[RSD]* ]]
}

# Before a command, these make file permissions hold for it even as root.
without_privileges=()
((EUID != 0)) || without_privileges=(setpriv '--bounding-set=-dac_override,-dac_read_search' --inh-caps=-all)

unprivileged() {
    "${without_privileges[@]}" "$@"
}

# put FILE TEXT. Each write gets a later time, since web servers see only whole seconds.
put() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' "$2" >"$1"
    clock=$((${clock:-1700000000} + 1))
    touch -d "@$clock" "$1"
}

# page FILE TEXT [LINK]...
page() {
    local file=$1 html="<!DOCTYPE html><title>$2</title><p>$2" link
    shift 2
    for link in "$@"; do
        html+=" <a href=\"$link\">link</a>"
    done
    put "$file" "$html"
}

# A start page in site/ that links to so many pages, each with the word "leaf".
leaves() {
    local number links=()
    for ((number = 1; number <= $1; number++)); do
        page "site/p$number.html" "leaf number$number"
        links+=("p$number.html")
    done
    page site/index.html home "${links[@]}"
}

# record URL TEXT
record() {
    jq -cn --arg url "$1" --arg text "$2" '{url: $url, fields: {body: $text}}'
}

# rows COUNT [FIRST]: records that all have the word "row", and differ in length and other words.
rows() {
    jq -cn --argjson count "$1" --argjson first "${2:-1}" 'range($first; $first + $count) |
        {url: "row/\(.)", fields: {title: "row n\(.)", body: ("third\(. % 3) seventh\(. % 7) " + "filler " * (. % 5 + 1))}}'
}

index() {
    ds-list "$@" | ds-fetch | ds-parse | ds-filter | ds-index
}

# assert_hits QUERY [URL]...: exactly these, in any order. URLs lack $URL or the test's folder.
assert_hits() {
    local query=$1 found
    shift
    found=$(ds-query -n 0 --format url -- "$query") || (($? == 1)) || return
    assert_equal "$(sort <<<"${found//"${URL:-file://$PWD}/"/}")" "$(printf '%s\n' "$@" | sort)"
}

assert_count() {
    assert_equal "$(ds-query --count -- "$1")" "$2"
}

# assert_json FILTER VALUE: what jq makes of $output.
assert_json() {
    assert_equal "$(jq -cr "$1" <<<"$output")" "$2"
}

assert_why() {
    local url=$1
    [[ $url == *:* ]] || url=${URL:-$PWD}/$url
    run ds-why "$url"
    assert_output --partial "$2"
}
