#!/usr/bin/env bats

load support/common

names() {
    ds-list "$@" | jq -r .url | sed "s|^file://$PWD/||"
}

@test "URLs are normalised" {
    run -0 names 'HTTP://Example.ORG:80/a/../fire drill.html#top' 'http://h/men%C3%BC.html' 'http://bücher.example'
    assert_output $'http://example.org/fire%20drill.html\nhttp://h/men%C3%BC.html\nhttp://xn--bcher-kva.example/'
}

@test "files with odd names are listed and fetched" {
    mkdir docs
    for name in 'a b' '100%' '%41' 'q?#' $'new\nline' $'latin\xe9' 'back\slash' '[x]' '-dash' 'ü'; do
        echo odd >"docs/$name"
    done
    index docs
    assert_count odd 10
    run -0 names 'docs/[x]' docs/$'latin\xe9'
    assert_output $'docs/[x]\ndocs/latin%E9'
}

@test "a walk ends at link loops and stays beneath its root" {
    put docs/sub/a.txt a
    put outside/secret.txt secret
    ln -s .. docs/sub/up
    ln -s self docs/self
    ln -s sub/a.txt docs/inside.txt
    ln -s ../outside docs/out
    ln -s ../outside/secret.txt docs/secret.txt
    mkfifo docs/pipe
    run -0 names docs
    assert_output $'docs/inside.txt\ndocs/sub/a.txt'
}

@test "hidden files are listed only on request, and the store never" {
    put .hidden a
    put shown a
    record a a | ds-index
    run -0 names .
    assert_output shown
    run -0 names -o 'HiddenFiles yes' .
    assert_output $'.hidden\nshown'
}

@test "lines from find are taken as they are" {
    put docs/a.txt a
    put docs/b.bak b
    put docs/$'c\n.txt' c
    run -0 names - < <(find docs -not -name '*.bak' -not -name 'c*')
    assert_output docs/a.txt
    run -0 names -0 - < <(find docs -name 'c*' -print0)
    assert_output docs/c%0A.txt
}

@test "a list of URLs may have a BOM, CRLF, blanks and comments, and a bad line costs only itself" {
    printf '\xef\xbb\xbfhttp://h/a\r\n\r\n# note\r\n  http://h/b \r\nhttp://[bad\r\nhttp://h/c' >list
    run -2 --separate-stderr names - <list
    assert_output $'http://h/a\nhttp://h/b\nhttp://h/c'
    assert_regex "${stderr?}" 'line 5: .* not a valid URL'
}

@test "a missing or unreadable path is reported, and the rest is listed" {
    put docs/a.txt a
    mkdir -m 000 docs/closed
    run -75 --separate-stderr unprivileged ds-list docs missing
    assert_json '.op // "put"' $'put\nkeep\nkeep'
    assert_regex "${stderr?}" 'docs/closed: Permission denied.*missing: No such file'
}

@test "a password in a URL is refused and not repeated" {
    run -2 ds-list http://ann:hunter2@h/
    refute_output --partial hunter2
}

@test "--stored tells each URL's state, and feeds a refresh or another store" {
    put a.txt one
    put b.txt two
    index a.txt b.txt
    rm b.txt
    output=$(ds-list --stored | ds-fetch | tee fetched)
    assert_json '[.status, .op]' $'[304,"keep"]\n[404,"delete"]'

    ds-index <fetched
    run -0 ds-list --stored
    assert_json '[.status, .op]' $'[200,"put"]\n[404,"delete"]'
    ds-list --stored --fields | ds-index -d copy
    DS_STORE=copy assert_hits 'one OR two' a.txt
}

@test "a list of URLs may have comments, titles and quotes, and a host without a scheme is named" {
    run -0 ds-list - <<<$'http://h/a # home\nhttp://h/b\tHome\n"http://h/c"\n<http://h/d> Home\nhttp://h/e#top'
    assert_json .url "$(printf 'http://h/%s\n' a b c d e)"
    run -0 ds-list - <<<'http://h/a Home'
    assert_line --partial 'line 1: the spaces'
    for line in www.example.org/a www.example.org example.org/a; do
        run -2 ds-list - <<<$'\n'"$line"
        assert_output --partial "line 2: \"$line\" is neither a URL nor a file"
    done
    run -0 ds-list - <<<deleted.txt
    assert_json .url "file://$PWD/deleted.txt"
}
