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

# pack_release_1 FILE: a package with the name, version and maintainer scripts (none) of 0.1.0.
pack_release_1() {
    mkdir -p old/DEBIAN old/usr/bin
    touch old/usr/bin/ds-run
    printf '%s\n' 'Package: ds' 'Version: 0.1.0' 'Architecture: all' 'Maintainer: ds' 'Description: ds' >old/DEBIAN/control
    dpkg-deb -b old "$1"
}

# install_into ROOT DEB
install_into() {
    mkdir -p "$1"/{etc,var/lib/dpkg,var/log}
    touch "$1"/etc/{passwd,group,shadow,gshadow}
    dpkg --root "$PWD/$1" --log /dev/null --force-depends,script-chrootless -i "$2" </dev/null
}

@test "the package is a service that is off, passes lintian and systemd's checks, and keeps what 0.1.0 had" {
    ! is_sanitized || skip "nobody packages a build with sanitizers"
    ((EUID == 0)) || skip "only root can install a package"
    cpack --config "$BUILD/CPackConfig.cmake" -B .
    lintian --fail-on error,warning ds_*.deb

    install_into fresh ds_*.deb
    grep -q '^ds:.*:/var/lib/ds:/usr/sbin/nologin' fresh/etc/passwd
    assert_equal "$(stat -c %a fresh/var/lib/ds)" 750
    assert_equal "$(find fresh -name '*.wants')" ''
    # Every commented example is a valid line.
    sed -E 's/^#([A-Z])/\1/; /^Synonym/d' fresh/etc/ds.conf >examples.conf
    ds-run -c examples.conf --print

    cp -rn /lib/systemd/system/. fresh/lib/systemd/system
    cp /usr/bin/make fresh/usr/bin
    units=(ds-reindex.service ds-serve.service ds-watch.service)
    run -0 systemd-analyze verify --man=no --root fresh "${units[@]}" ds-reindex.timer
    assert_output ''
    systemd-analyze security --offline yes --threshold 25 --root fresh "${units[@]}" >/dev/null

    pack_release_1 old.deb
    install_into upgraded old.deb
    echo 'Server /srv/own/' >upgraded/etc/ds.conf
    record a memo | ds-index -d upgraded/var/lib/ds
    install_into upgraded ds_*.deb
    assert_equal "$(<upgraded/etc/ds.conf)" 'Server /srv/own/'
    dpkg --root "$PWD/upgraded" --log /dev/null --force-script-chrootless --purge ds
    ds-query -d upgraded/var/lib/ds memo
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
