#!/usr/bin/env bats
# The installation, the Debian package and completion.

load support/common

BUILD=${DS_BUILD:-$ROOT/build}

# works_from PREFIX: as an ordinary user, with nothing of the checkout.
works_from() {
    local main account=()
    for main in "$ROOT"/tools/ds-*.cpp; do
        main=$(basename "$main" .cpp)
        assert [ -x "$1/bin/$main" -a -f "$1/share/bash-completion/completions/$main" ]
        compgen -G "$1/share/man/man1/$main.1*"
        grep -qw "^#compdef.* $main" "$1"/share/zsh/*/_ds
    done
    ((EUID != 0)) || account=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)
    run -0 "${account[@]}" env -i -C "$place" PATH="$1/bin:/usr/bin:/bin" sh -ec "
        make -f $1/share/ds/pipelines/reindex.mk STORE=store SOURCES=$1/share/ds/pipelines/sample
        ds-query -d store --count pager"
    assert_output 1
    run -75 "$1/bin/ds-query" -d opensearch://127.0.0.1:1/index word
}

# bats' own folders are closed to others.
open_place() {
    place=$(mktemp -d)
    chmod 777 "$place"
}

teardown() {
    rm -rf "${place:-}"
}

@test "an installation has every tool with its manual and completion, and does the main job" {
    open_place
    DESTDIR=$place cmake --install "$BUILD" --prefix /opt/ds
    works_from "$place/opt/ds"
}

@test "so does the Debian package, which depends on the libraries that are loaded late" {
    open_place
    cpack --config "$BUILD/CPackConfig.cmake" -B .
    dpkg-deb -x ds_*.deb "$place/files"
    works_from "$place/files/usr"
    grep -q ' /usr/share/ds/pipelines/reindex.mk' "$place/files/usr/share/ds/pipelines/ds-reindex.service"
    assert [ -x "$place/files/usr/share/ds/pipelines/curl.sh" ]
    run -0 dpkg-deb -f ds_*.deb Depends
    for library in libcurl4 libarchive13 libgmime-3.0-0 libicu libpq5; do
        assert_output --partial "$library"
    done
}

bash_completes() {
    # shellcheck disable=SC2016  # the inner shell expands it
    bash -c 'source "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _ds "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}"' \
        "$ROOT/tools/completion/ds.bash" "$@"
}

@test "bash and zsh complete flags, their values, commands and domains" {
    record a word | ds-index -d store --domain people
    for case in 'ds-run --dry|--dry-run' 'ds-run --lost s|skip' 'ds-query --format so|soif' 'ds-dump --sql p|pgsql' \
        'ds-sites up|update' 'ds-why -d store --domain p|people' 'ds-serve --print|--print-template'; do
        typed=${case%|*}
        # shellcheck disable=SC2086  # one word for each
        assert_equal "$(bash_completes $typed)" "${case#*|}"
        assert_equal "$(zsh "$ROOT/tests/support/zsh-complete" "$ROOT/tools/completion" "$typed")" "${typed% *} ${case#*|} "
    done
}
