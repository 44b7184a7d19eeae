#!/usr/bin/env bats
# Domains, their own indexers, receipts, and what follows a run.

load support/common
load support/servers

config() {
    printf '%s\n' "$@" >ds.conf
}

program() {
    put "$1" $'#!/usr/bin/env bash\n'"$2"
    chmod +x "$1"
}

two_folders() {
    put a/one.txt 'word apple'
    put b/two.txt 'word berry'
}

@test "a site is indexed once for each language" {
    put site/en/index.html 'welcome page'
    put site/de/index.html 'willkommen page'
    # shellcheck disable=SC2016  # nginx expands it
    start_nginx 'location = / { try_files /$cookie_lang/index.html =404; }'
    config 'MirrorRoot mirror' 'MirrorPeriod 1d' 'Domain en' "Server $URL/" 'LanguageCookie lang=en' \
        'Domain de' 'HTTPHeader "Cookie: a=b"' 'LanguageCookie lang de' "Server $URL/"
    run -0 ds-run --json -c ds.conf
    assert_json '[.domain, .added]' $'["en",1]\n["de",1]'
    run -0 ds-query page
    assert_json '[.domain, .snippet]' $'["de","willkommen page"]\n["en","welcome page"]'
    run -1 ds-query --domain en willkommen
    assert_equal "$(ds-query --count --domain en,de page)" 2
    run -2 ds-query --domain fr page
    assert_output --partial 'has no domain "fr", only de, en'
}

@test "several domains rank as one index would" {
    two_folders
    put b/three.txt 'word word apple and more'
    config 'Domain a' 'Server a' 'Domain b' 'Server b'
    ds-run -c ds.conf
    ds-run -d one a b
    assert_equal "$(ds-query word apple | jq -c '[.url, .score]')" "$(ds-query -d one word apple | jq -c '[.url, .score]')"
}

@test "a block inherits rules and settings, but no sources, and its own rules come first" {
    two_folders
    put c/three.txt 'word cherry'
    put a/skip.tmp word
    put b/keep.tmp 'word kept'
    config 'Disallow *.tmp' 'Server c' 'Domain a' 'Server a' 'Mime text/plain text/plain "tr p b"' 'Domain b' 'Allow *' 'Server b' EndDomain
    ds-run -c ds.conf
    run -0 ds-query --no-snippet word
    assert_equal "$(jq -r '[.domain, .title] | join(" ")' <<<"$output" | sort)" $'a one.txt\nb keep.tmp\nb two.txt\ndefault three.txt'
    assert_hits abble a/one.txt
    assert_why b/two.txt 'domain         b'
}

@test "a bare run refreshes every domain but those that are switched off" {
    two_folders
    config 'Domain a' 'Server a' 'Domain b' 'Server b'
    ds-run -c ds.conf
    put a/one.txt fresh
    put b/two.txt fresh
    echo 'EnableIndexing no' >>ds.conf
    ds-run
    assert_hits 'fresh OR berry' a/one.txt b/two.txt
    assert_hits fresh a/one.txt
    run -2 ds-run -c ds.conf --domain c
    assert_output --partial 'has no "Domain c", only a, b'
}

@test "two domains whose names differ only in letter case are refused" {
    two_folders
    config 'Domain HR' 'Server a' 'Domain hr' 'Server b'
    run -2 ds-run -c ds.conf
    assert_output --partial 'ds.conf:3: there is a "Domain HR" already'
}

@test "a failing domain does not stop a healthy one" {
    two_folders
    program broken 'exit 3'
    config 'Retries 0' 'Domain down' "Server http://127.0.0.1:$(free_port)/" 'Domain odd' 'Indexer broken' 'Domain fine' 'Server a'
    run -75 ds-run -c ds.conf
    assert_output --partial 'down: cannot read'
    assert_line --regexp 'odd: the indexer .*/broken failed with exit status 3'
    assert_hits word a/one.txt
}

@test "an indexer runs once with its configuration, domain and cookie, and is cleaned up after" {
    # shellcheck disable=SC2016  # the program expands it
    program mine 'echo "$1 $DS_DOMAIN ${DS_CONFIG##*/} $DS_LANGUAGE_COOKIE" >>calls; echo "$TMPDIR" >scratch; touch "$TMPDIR/litter"
sleep 100 & echo $! >child
echo "{\"url\": \"u\", \"fields\": {\"body\": \"mine\"}}" | ds-index
echo "{\"added\": 1, \"warnings\": [\"took a while\"]}" >"$DS_RESULT"'
    config 'Domain own' 'LanguageCookie lang=fr' 'Indexer mine first'
    run -0 --separate-stderr ds-run --json -c ds.conf
    assert_json '[.domain, .added, .documents, .warnings]' '["own",1,1,["took a while"]]'
    assert_equal "$(<calls)" 'first own ds.conf lang=fr'
    assert [ ! -e "$(<scratch)" ]
    eventually are_gone "$(<child)"
    assert_hits mine u
    ds-run -q
    assert_equal "$(wc -l <calls)" 2
}

@test "two indexers for one domain are an error, and nothing runs" {
    two_folders
    config 'Domain a' 'Server a' 'Domain b' 'Indexer x' 'Indexer y'
    run -2 ds-run -c ds.conf
    assert_output --partial 'ds.conf:5: a domain can have only one Indexer'
    assert [ ! -e .ds ]
}

@test "the shell crawl works as an indexer, with the guard and --force" {
    two_folders
    config 'Domain a' "Indexer $ROOT/pipelines/crawl" 'Server a'
    run -0 ds-run --json -c ds.conf
    assert_json '[.added, .complete]' '[1,true]'
    rm a/one.txt
    run -75 ds-run -c ds.conf
    assert_equal "$(grep -c 'held back' <<<"$output")" 1
    assert_count word 1
    ds-run -c ds.conf --force
    assert_count word 0
}

@test "an indexer that dies or hangs in mid-run sweeps nothing" {
    two_folders
    config 'Server a'
    ds-run -c ds.conf
    program half 'ds-run --start; ds-list --due >/dev/null; sleep 100'
    run -75 ds-run -c ds.conf -o 'Indexer half' -o 'IndexerTimeOut 1'
    assert_output --partial 'was stopped after 1 s'
    assert_count word 1
    ds-run -c ds.conf
}

@test "receipts give each page's events together and in order" {
    leaves 30
    page site/p1.html leaf gone.html
    start_nginx
    run -0 ds-run --pipe 'ds-fetch | ds-parse | ds-index --receipts' "$URL/"
    assert_equal "$(jq -r .url <<<"$output" | uniq | sort | uniq -d)" ''
    assert_json "select(.url == \"$URL/p1.html\") | .outcome // .event" $'queued\nresponse\nparsed\nlinks\nadded'
    assert_json 'select(.url | endswith("gone.html")) | .status // .outcome // empty' $'404\nbroken'
}

@test "the stored records tell what the last run made of each page, and a stage can enrich them" {
    page site/index.html home docs/a.html gone.html
    page site/docs/a.html first
    start_nginx
    ds-run --pipe "ds-fetch | ds-parse | $ROOT/pipelines/enrich" "$URL/"
    assert_hits 'area:docs minutes:1' docs/a.html
    page site/docs/a.html second
    ds-run --pipe "ds-fetch | ds-parse | $ROOT/pipelines/enrich"
    run -0 ds-list --stored
    assert_json .outcome $'unchanged\nchanged\nbroken'
}

@test "a hook gets the summaries, and its start and end are logged with times" {
    two_folders
    # shellcheck disable=SC2016  # the program expands it
    program hook 'echo "$1 $DS_STATUS" $(jq -r "[.domain, .added] | @tsv") $(ds-query --count word) >>calls'
    config 'cmdHook hook all' 'onCompletion=shutdown' 'Domain a' 'Server a' 'Domain b' 'Server b' 'cmd-hook = hook own'
    run -0 ds-run -c ds.conf
    assert_equal "$(<calls)" $'own 0 b 1 1\nall 0 a 1 b 1 2'
    assert_line --regexp '\[[-0-9]+T[:0-9]+Z\] Run cmd: .*/hook'
    assert_equal "$(grep -c '] Complete cmd: ' .ds/robot.log)" 2
    ds-run -c ds.conf --dry-run
    assert_equal "$(wc -l <calls)" 2
    run -75 ds-run -c ds.conf --domain a -o 'cmdHook /bin/false'
    assert_output --partial 'the hook /bin/false failed'
}

has_calls() {
    [[ -f calls ]] && (($(wc -l <calls) >= $1))
}

@test "loop runs again and again, and idle waits for SIGUSR1" {
    two_folders
    program hook 'echo >>calls'
    config 'cmdHook hook' 'LoopDelay 0' 'Server a'
    spawn ds-run -q -c ds.conf -o 'onCompletion loop'
    eventually has_calls 3
    kill "$pid"
    eventually are_gone "$pid"
    grep -q 'Restart Robot: loop 3' .ds/robot.log

    rm calls
    spawn ds-run -q -c ds.conf -o 'onCompletion idle'
    eventually grep -q 'Robot is idle' .ds/robot.log
    assert_equal "$(wc -l <calls)" 1
    kill -USR1 "$pid"
    eventually has_calls 2
}

@test "--list-hooks lists a folder's scripts with their descriptions" {
    printf '#!/bin/sh\r\n#description="Touch a file"\r\n' >cmdHook0
    put cmdHookBare '#!/bin/sh'
    cp /bin/true cmdHookBinary
    run -0 ds-run --list-hooks . "$ROOT/pipelines"
    assert_json '[(.path | split("/")[-1]), .description]' '["cmdHook0","Touch a file"]
["cmdHookBare",null]
["cmdHookMail","Mail the run'"'"'s summary to root"]'
}
