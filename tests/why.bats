#!/usr/bin/env bats

load support/common
load support/servers

@test "each fate is told, with its details" {
    page site/docs/index.html home good.html gone.html moved /outside.html secret.bak
    page site/docs/good.html good
    start_nginx 'location /docs/moved { return 301 /docs/good.html; }'
    printf '%s\n' '# rules' 'Disallow *.bak' "Server $URL/docs/" >ds.conf
    ds-run -c ds.conf

    run -0 ds-why --json "$URL/docs/good.html"
    assert_json '[.fate, .via, (.indexed | test("^20.*Z$"))]' "[\"indexed\",\"$URL/docs/\",true]"
    run -0 ds-why --json "$URL/docs/gone.html"
    assert_json '[.fate, .status, has("failing_since")]' '["failed","404",true]'
    assert_why docs/moved "redirected: it redirects to $URL/docs/good.html"
    assert_why docs/secret.bak "denied: $PWD/ds.conf:2:"
    assert_why outside.html 'out of scope'
    assert_line --regexp "via +$URL/docs/"
    run -1 ds-why "$URL/docs/unknown.html"
    assert_line --partial 'never discovered'
}

@test "reading the store is right enough" {
    put docs/a.txt a
    ds-run docs
    chmod -R a-w .ds
    run unprivileged bash -c 'ds-why docs/a.txt && ds-list --stored'
    chmod -R u+w .ds
    assert_success
    assert_line '  indexed'
}

@test "a file is explained by the folder that keeps it out" {
    put docs/a.txt a
    put docs/private/b.txt b
    ds-run -o 'Disallow */private/' docs
    run -1 ds-why docs/private/b.txt
    assert_line --regexp 'docs/private/: .*Disallow'
}

@test "a file that was indexed is explained by the rule that now denies a folder above it" {
    put docs/private/deep/b.txt b
    ds-run docs
    ds-run --force -o 'Disallow */private/' docs
    run -0 ds-why docs/private/deep/b.txt
    assert_line --regexp 'above it .*docs/private/: .*Disallow'
}

@test "with a word, it tells why that finds the document or does not" {
    put a.html '<title>Running</title><meta name=note content=aside><nav>Payroll</nav>checkpoints'
    DS_OPTIONS='Section meta.note 0 0' index a.html
    run -0 ds-why a.html runs
    assert_line --partial 'found, at rank 1 of 1; "runs" is in title, as running'
    run -0 ds-why a.html aside
    assert_line --partial 'not found; "aside" is only in meta.note'
    run -0 ds-why a.html point
    assert_line --partial 'only as part of checkpoints'
    run -0 ds-why a.html payroll
    assert_line --partial '"payroll" is only in the margin'
    run -0 ds-why a.html html
    assert_line --partial '"html" is in url.file'
}

@test "a URL of another worker is not called denied" {
    leaves 1
    start_nginx
    echo "Server $URL/" >ds.conf
    for worker in 1 2; do
        ds-run -c ds.conf -d "w$worker" --shard "$worker/2"
        ds-why -d "w$worker" "$URL/p1.html" >>answers
    done
    run -0 cat answers
    assert_line '  indexed'
    assert_line --regexp '^  out of scope: it is crawled by worker [12] \(--shard [12]/2\)'
}
