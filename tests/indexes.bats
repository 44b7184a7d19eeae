#!/usr/bin/env bats
# DBAddr, several embedded indexes, and ds-run --shard. cluster/ has OpenSearch.

load support/common
load support/servers
load support/search-scenarios

spread() {
    printf 'DBAddr %s\n' "$@" >ds.conf
    export DS_CONFIG=ds.conf
}

ranking() {
    ds-query "$@" --batch -n 40 <<<$'row\nthird1 seventh2\nthird0 OR filler -seventh3\n"seventh4 filler"\nn1*' | jq -c 'del(.domain)'
    ds-query "$@" --facets row
}

@test "one index: the query language" { speaks_the_query_language; }
@test "one index: words" { matches_words; }
@test "one index: limits, facets and dates" { limits_and_counts; }
@test "one index: hits" { gives_whole_hits; }
@test "one index: margins, names and ds-show" { knows_margins_names_and_blocks; }
@test "three indexes: the query language" { spread a b c && speaks_the_query_language; }
@test "three indexes: words" { spread a b c && matches_words; }
@test "three indexes: limits, facets and dates" { spread a b c && limits_and_counts; }
@test "three indexes: hits" { spread a b c && gives_whole_hits; }
@test "three indexes: margins, names and ds-show" { spread a b c && knows_margins_names_and_blocks; }
@test "three indexes: changes and paging" { spread a b c && follows_changes_and_pages_through; }

@test "indexes that are added and removed fill from the ledger, and rank as one does" {
    rows 600 | ds-index
    expected=$(ranking)
    for folders in 'a b c' 'a b c d' 'd a' e; do
        # shellcheck disable=SC2086  # one word for each
        spread $folders
        ds-index </dev/null
        assert_equal "$(ranking)" "$expected"
        ds-index --check
    done
    assert_equal "$(ds-query -d e --count row)" 600
}

@test "each document is in the index that its seed names" {
    spread a b c
    rows 300 | ds-index
    number=0
    for folder in a b c; do
        assert_equal "$(ds-query -d "$folder" -n 0 --format url row | sort)" \
            "$(ds-dump | jq -r "select(.seed and (.seed * 3 / 256 | floor) == $number).url" | sort)"
        ((++number))
    done
    unset DS_CONFIG
    assert_equal "$(ranking -d a -d b -d c)" "$(ranking)"
}

@test "a search never passes off some of the indexes as all" {
    spread a b
    rows 50 | ds-index
    run -0 ds-query -q -d a row
    assert_output --partial partial
    assert_equal "$(ds-query -d .ds -d b --count row)" 50
    cp -r b copy
    run -0 ds-query -d .ds -d copy row
    assert_output --partial twice
    run -2 ds-query -d a --domain other row
    serve -d a
    run -0 curl -sf "${URL}api/search?q=row" "$URL?q=row"
    assert_equal "$(grep -c 'results are partial' <<<"$output")" 2

    rm -r b
    run -2 ds-query row
    assert_output --regexp 'no index in .*/b'
    run -2 ds-index --check
    ds-index </dev/null
    assert_count row 50
}

@test "a domain whose index is missing is named" {
    record a word | ds-index
    record b word | ds-index --domain other -o 'DBAddr far'
    rm -r far-other
    run -0 ds-query -q word
    assert_line --partial 'the domain other has no index'
}

@test "an address of -o outlasts a file that names none" {
    put docs/a.txt word
    echo 'Server docs/' >old.conf
    ds-run -d old -c old.conf
    ds-dump -d old | ds-index -o 'DBAddr moved' --restore
    put docs/b.txt "word again"
    ds-run
    assert_equal "$(ds-query -d moved --count word)" 2
}

@test "the store remembers its addresses, and a file without any takes them back" {
    spread a b
    rows 20 | ds-index
    unset DS_CONFIG
    rows 5 21 | ds-index
    assert_count row 25
    assert [ ! -e .ds/default/index ]
    run -0 ds-index -c /dev/null </dev/null
    assert_output --partial 'is no longer kept up to date'
    rm -r a b
    assert_count row 25
}

@test "an index of another ledger, or a folder of other files, is left alone" {
    spread shared
    record a mine | ds-index
    run -2 ds-index -d other < <(record b theirs)
    assert_output --partial 'built from another ledger'
    assert_hits 'mine OR theirs' a

    put papers/1.seg precious
    put papers/notes.tmp precious
    record c word | ds-index -d third -c /dev/null -o 'DBAddr papers'
    assert_equal "$(cat papers/{1.seg,notes.tmp})" $'precious\nprecious'
}

@test "a wrong address is refused with its line" {
    for address in opensearch://127.0.0.1 opensearch://127.0.0.1:1/Upper 'opensearch://127.0.0.1:1/a?shard=2' solr://127.0.0.1/a \
        opensearch:/u:secret@127.0.0.1/a opensearch//u:secret@127.0.0.1/a u:secret@127.0.0.1/a 127.0.0.1:1/a \~/a; do
        spread "$address"
        run -2 ds-index </dev/null
        assert_output --partial 'ds.conf:1:'
        refute_output --partial secret
    done
    spread a ./a/
    run -2 ds-index </dev/null
    assert_output --partial 'ds.conf:2:'
}

@test "an SQL address holds no index" {
    spread mysql://user@127.0.0.1:1/search/?dbmode=blob
    record a word | ds-index
    assert_equal "$(ds-query -d .ds/default/index --format url word)" a
}

@test "ds-query links no libcurl" {
    run ldd "$(command -v ds-query)"
    refute_output --partial curl
    run -1 grep -c curl_easy_init "$(command -v ds-query)"
}

@test "ds-serve searches all indexes of a store" {
    spread a b
    rows 30 | ds-index
    serve
    run -0 curl -sf "${URL}api/search?q=row"
    assert_json .total 30
}

@test "workers share the sources by host, and each asks only its own" {
    leaves 2
    PORT=$(free_port)
    start_nginx "$(printf "listen 127.0.0.%s:$PORT; " {2..12})"
    printf "Server http://127.0.0.%s:$PORT/\n" {1..12} >ds.conf
    for worker in 1 2; do
        ds-run -c ds.conf -d "w$worker" --shard "$worker/2"
        ds-query -d "w$worker" -n 0 --format url home | cut -d/ -f3 >"hosts$worker"
    done
    assert_equal "$(sort -V hosts1 hosts2)" "$(printf "127.0.0.%s:$PORT\n" {1..12})"
    assert [ -s hosts1 -a -s hosts2 ]
    assert_requests '^/p1.html' 12
    assert_equal "$(ds-query -d w1 -d w2 --count leaf)" 24

    run -2 ds-run -c ds.conf -d w1
    assert_output --partial 'another --shard'

    # From two workers to one, and on to three, with nothing downloaded again.
    forget_requests
    { ds-dump -d w1 && ds-dump -d w2; } | ds-index -d one --restore --shard 1/1
    ds-run -d one
    for worker in 1 2 3; do
        ds-dump -d one | ds-index -c ds.conf -d three --restore --shard "$worker/3"
        ds-run -c ds.conf -d three --shard "$worker/3"
    done
    assert_requests ' 200 ' 0
    assert_requests '^/p1.html 304' 24
    assert_equal "$(ds-query -d one --count leaf) $(ds-query -d three --count leaf)" '24 24'

    for wrong in 0/2 3/2 2 a/b; do
        run -2 ds-run -c ds.conf --shard "$wrong"
    done
}
