#!/usr/bin/env bats
# The flags and formats. unit/search_test.cpp has the query language.

load support/common

sample() {
    cp -r "$ROOT/pipelines/sample/." .
    index .
}

@test "a hit has url, score, title, snippet and marks that jq can slice by" {
    page a.html 'The &lt;dialog&gt; élément 😀 works'
    index a.html
    run -0 ds-query works element
    assert_json 'keys_unsorted' '["url","score","title","snippet","marks","link","type","modified"]'
    assert_json .title 'The <dialog> élément 😀 works'
    assert_json '[.marks[] as [$from, $to] | .snippet[$from:$to]]' '["élément","works"]'
    run -0 ds-query --no-snippet works
    assert_json 'keys_unsorted' '["url","score","title","type","modified"]'
}

@test "no match is exit 1, and no index is exit 2" {
    run -2 ds-query word
    assert_output --partial 'no index'
    assert [ ! -e .ds ]
    sample
    run -1 ds-query zebra
    assert_output ''
    run -1 ds-query --count zebra
    assert_output 0
}

@test "-n and --offset page through one ranking" {
    sample
    all=$(ds-query --any log backup leave)
    assert_equal "$(ds-query --any -n 2 log backup leave; ds-query --any --offset 2 log backup leave)" "$all"
    assert_equal "$(ds-query --any --count log backup leave)" "$(wc -l <<<"$all")"
    run -2 ds-query -n -1 log
}

@test "--batch adds each query's line number" {
    sample
    run -0 ds-query --batch -n 1 <<<$'pager\n\nzebra\r\n"point in time"'
    assert_json '[.query, .title]' $'[1,"Taking leave"]\n[4,"Backup and recovery"]'
}

@test "the formats are json, text, url and soif" {
    sample
    run -0 ds-query --format url pager
    assert_output "file://$PWD/leave.html"
    run -0 ds-query --format text pager
    assert_line --index 0 ' 1. Taking leave'
    run -0 ds-query --format soif pager
    assert_line $'title{12}:\tTaking leave'
    run -2 ds-query --format xml pager
}

@test "a hit links to the nearest heading, however the page names it" {
    put a.html '<nav><h2 id=menu>Menu</h2></nav><p id=lead>preface</p><h1>Top</h1> untitled
        <section id=outer><h2>A</h2> apple</section> <span id=old></span><h2 id=own>B</h2> banana
        <h3><a name="inner é"></a>C</h3> cherry <h3>Unnamed</h3> damson'
    index a.html
    run -0 ds-query --batch <<<$'preface\nuntitled\napple\nbanana\ncherry\ndamson'
    assert_json '.link | split("/")[-1]' \
        "$(printf 'a.html%s\n' '' '' '#outer' '#own' '#inner%20%C3%A9' '#inner%20%C3%A9')"
}

@test "a miss gets a labelled suggestion on standard error, and no hit" {
    record a 'zebra crossing' | ds-index
    run -1 --separate-stderr ds-query zebranav
    assert_output ''
    # shellcheck disable=SC2154  # run sets it
    assert_equal "$stderr" 'ds-query: nothing matched; did you mean: zebra'
    run -1 ds-query -q zebranav
    assert_output ''
}

@test "--explain gives parts that add up to the score" {
    sample
    run -0 ds-query -n 1 --explain write logs
    assert_json '[.explain[] | [.kind, .text, .share]]' \
        '[["word","write",1],["word","logs",0.8],["near","write logs",0.3]]'
    assert_json '([.explain[].score] | add) - .score | fabs < 0.0001' true
    run -0 ds-query -n 1 --explain --format text write logs
    assert_line --regexp 'word "write": idf .*; 1 in title of 4 words, weight 3'
}

@test "limits, facets and the order by date follow a crawl and its changes" {
    page tree/old.html 'common first'
    put tree/new.txt 'common second'
    ds-run tree
    assert_hits 'common type:html source:tree' tree/old.html
    run -0 ds-query --facets common
    assert_json 'select(.facet == "type") | [.value, .count]' $'["text/html",1]\n["text/plain",1]'
    run -0 ds-query --sort date -n 1 common
    assert_json .title new.txt

    touch -d 2031-05-06 tree/old.html
    ds-run
    run -0 ds-query --sort date -n 1 common
    assert_json .title 'common first'
    assert_hits 'common date:2031' tree/old.html
    run -2 ds-query --sort size common
}

@test "--weight and --wf change the ranking without indexing again" {
    jq -cn '{url: "t", fields: {title: "word", body: "x"}}, {url: "b", fields: {title: "x", body: "word"}}' |
        ds-index
    assert_equal "$(ds-query --format url word)" $'t\nb'
    assert_equal "$(ds-query --format url --weight body=4 --weight title=2 word)" $'b\nt'
    assert_equal "$(ds-query --format url --wf 01 word)" b
    run -0 ds-query --weight titel=4 word
    assert_line --partial 'no document has a section "titel"'
    run -2 ds-query --weight title word
}

@test "synonyms travel with the index, follow their file, and can be given for one search" {
    put conf/ds.conf 'Synonym words.txt'
    put conf/words.txt 'holiday, leave'
    { record a leave; record b vacation; } | ds-index -c conf/ds.conf
    assert_hits holiday a
    record c other | ds-index
    assert_hits holiday a

    put conf/words.txt 'holiday, vacation'
    ds-index -c conf/ds.conf </dev/null
    assert_hits holiday b
    put mine.txt 'holiday => other'
    assert_equal "$(ds-query --format url --synonyms mine.txt holiday)" c

    put conf/words.txt $'# fine\nalone'
    run -2 ds-index -c conf/ds.conf </dev/null
    assert_output --partial 'words.txt:2: a line needs at least two synonyms'
    assert_hits holiday b
}

@test "a terminal gets text, and no control character from a document" {
    record a $'danger \e]0;title\a \xc2\x9b2J' | ds-index
    NO_COLOR=1 run -0 script -qec 'ds-query danger' /dev/null
    assert_output --partial ' 1. a'
    refute_output --regexp $'\e|\a|\xc2\x9b'
}

@test "a copy of the index folder is searched without the right to write" {
    sample
    cp -r .ds/default/index copy
    chmod -R a-w copy
    run -0 unprivileged ds-query -d copy --count backup
    chmod -R u+w copy
    assert_output 1
}

@test "searches see whole commits while a writer merges" {
    pair() { record a "round$1 word"; record b "round$1 word"; record "c$1" filler; }
    pair 0 | ds-index
    write() { for round in {1..40}; do pair "$round" >records && ds-index <records; done; }
    spawn write
    while kill -0 "$pid" 2>/dev/null; do
        assert_equal "$(ds-query word | jq -r .snippet | uniq -c | awk '{ print $1 }')" 2
    done
    wait "$pid"
}

# start_batch: ds-query --batch on copy/, which has answered one query and reads more from $queries.
start_batch() {
    rm -rf copy queries hits
    cp -r .ds/default/index copy
    mkfifo queries
    ds-query -d copy --batch --format url <queries >hits 2>errors 3>&- &
    pid=$!
    exec {queries}>queries
    echo n1 >&"$queries"
    eventually grep -q row/1 hits
}

finish_batch() {
    echo n2999 >&"$queries"
    exec {queries}>&-
    status=0
    wait "$pid" || status=$?
}

@test "an index that is overwritten during a search is an error, and gives no wrong hit" {
    rows 3000 | ds-index
    rows 3000 | sed 's|"row/|"new/|' | ds-index -d new
    for harm in 'cp -r new/default/index/. copy' 'truncate -s 0 copy/*.seg' \
        'dd if=/dev/zero of=copy/00000001.seg bs=4k count=9 conv=notrunc status=none'; do
        start_batch
        eval "$harm"
        finish_batch
        assert_equal "$status $(grep -c . hits)" '75 1'
        grep -q 'copy/00000001.seg was overwritten' errors
    done
}

@test "a search goes on while its index is linked, protected, replaced by renaming or removed" {
    rows 3000 | ds-index
    for change in 'cp -al copy backup' 'chmod a-w copy/*' 'chmod u+r copy/*' \
        'echo other >file && mv file copy/*.seg' 'rm -r copy'; do
        start_batch
        eval "$change"
        finish_batch
        assert_equal "$status" 0
        grep -q row/2999 hits
    done
}
