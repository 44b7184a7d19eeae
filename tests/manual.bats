#!/usr/bin/env bats
# The examples of the README and the manual are run, and the manual is complete.

load support/common
load support/servers

# Runs the commands that follow "$ " in a text. The lines below one must occur in its output.
run_examples() {
    local line command='' output=''
    while IFS= read -r line; do
        if [[ $line == '$ '* || -n $command ]]; then
            command+=" ${line#'$ '}"
            [[ $command != *'|' ]] || continue
            output=$(bash -o pipefail -c "${command//https:\/\/intranet.example/$URL}" </dev/null) ||
                fail "$1: $command"
            command=''
            ((++examples))
        else
            assert_output --partial "$line"
        fi
    done
}

# Prints the blocks between the two patterns that start with a command.
blocks() {
    awk -v from="$1" -v to="$2" '
        inside && $0 ~ to { inside = 0; next }
        $0 ~ from { inside = 1; first = 1; next }
        inside && first { wanted = /^\$ /; first = 0 }
        inside && wanted' "$3"
}

@test "every example works as shown" {
    cp -r "$ROOT/pipelines/sample" site
    start_nginx
    examples=0
    for file in "$ROOT"/man/* "$ROOT/README.md"; do
        mkdir "$(basename "$file")"
        (
            cd "$(basename "$file")"
            export HOME=$PWD
            cp -r "$ROOT/pipelines/sample" docs
            if [[ $file == *.md ]]; then
                run_examples "$file" < <(blocks '^```console' '^```' "$file")
            else
                run_examples "$file" < <(blocks '^\\.Bd' '^\\.Ed' "$file" | sed 's/\\e/\\/g; s/^\\&//')
            fi
            echo "$examples" >>../counts
        )
    done
    (($(paste -sd+ counts) >= 30))
}

@test "every flag is in its tool's manual page, or in the overview" {
    for main in "$ROOT"/tools/ds-*.cpp; do
        tool=$(basename "$main" .cpp)
        manual=$(mandoc -Tascii "$ROOT/man/$tool.1" "$ROOT/man/ds.7" | sed 's/.\x08//g')
        for flag in $("$tool" --help | grep -oE '^  -[^ ]+' | tr , ' '); do
            grep -qe "$flag\b" <<<"$manual" || fail "$tool $flag"
        done
    done
}

@test "each folder of lib/ uses only the rows above it in ds-design(7)" {
    above=' '
    while read -ra row; do
        for folder in "${row[@]}"; do
            while read -r used; do
                [[ $used == "$folder" || $above == *" $used "* ]] || fail "$folder uses $used"
            done < <(grep -rhoP '^#include "\K[a-z]+(?=/)' "$ROOT/lib/$folder" | sort -u)
        done
        above+="${row[*]} "
    done < <(sed -n '/^base$/,/^cli$/p' "$ROOT/man/ds-design.7")
    assert_equal "$(xargs -n 1 <<<"$above" | sort)" "$(find "$ROOT/lib" -mindepth 1 -maxdepth 1 -type d -printf '%f\n' | sort)"
}

# used_by PATH...: the targets whose headers these files include. Some subfolders are targets too.
used_by() {
    grep -hoP '^#include "\K(source/sql|search/opensearch|report/status|cli/(embed|erase|fetch|run|search|show)|[a-z]+)(?=/)' "$@" | sort -u
}

# declared FILE START: the lower-case words of the CMake call that starts so.
declared() {
    tr -s ' \n' ' ' <"$ROOT/$1" | grep -oP "$2\K [^)]*" | sed -E 's/ (LINKS|EXCEPT|APART) .*//' | grep -oP ' \K[a-z/]+' | sort
}

@test "CMake declares exactly the folders that each folder and each tool includes" {
    cd "$ROOT"
    mapfile -t targets < <(grep -oP '^ds_library\(\K[a-z/]+' lib/CMakeLists.txt)
    for target in "${targets[@]}"; do
        mapfile -t files < <(find "lib/$target" -name '*.?pp' | grep -vF -f <(printf 'lib/%s/\n' "${targets[@]}" | grep "^lib/$target/."; echo none/))
        assert_equal "$target: $(declared lib/CMakeLists.txt "ds_library\($target")" "$target: $(used_by "${files[@]}" | grep -vx "$target")"
    done
    for tool in tools/ds-*.cpp; do
        assert_equal "$(declared tools/CMakeLists.txt "ds_tool\($(basename "$tool" .cpp)")" "$(used_by "$tool")"
    done
}

@test "the crawler names no scheme and no format, and only the ledger sees its database" {
    cd "$ROOT/lib"
    run -1 grep -rnP 'Scheme::(?!other)|Protocol::|media::(?!binary)' scope ledger ingest guard crawl sweep report supervise
    run -1 grep -rnE 'ledger/database|\b(Database|Statement)\b' --exclude-dir=ledger --exclude-dir=sql --include='*.?pp' . ../tools
}

@test "every directive is in ds.conf(5)" {
    mapfile -t directives < <(sed -nE 's/^    \{"([-A-Za-z0-9]+)",.*/\1/p' "$ROOT/lib/config/directives.cpp")
    ((${#directives[@]} > 40))
    for directive in "${directives[@]}"; do
        grep -q "^\.It Cm $directive\b" "$ROOT/man/ds.conf.5" || fail "$directive"
    done
}
