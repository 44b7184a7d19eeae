#!/usr/bin/env bats
# The search page: its filters, its words, its file search and its deployment.

load support/common
load support/servers
load support/page-scenarios
load support/rights-scenarios

# view PATH [CURL_FLAG]...: sets $output to the page's text.
view() {
    html=$(curl -s "${@:2}" "$URL$1")
    output=$(sed -e 's/<[^>]*>//g' -e 's/&#34;/"/g' <<<"$html" | tr -s ' \n' ' ')
}

@test "every language has the same phrases, with the same places for values" {
    keys() { sed -nE '/^#/d; s/ = .*//p' "$1"; }
    for file in "$ROOT"/lib/serve/words/*.txt; do
        assert_equal "$(keys "$file")" "$(keys "$ROOT/lib/serve/words/en.txt")"
        assert_equal "$(grep '^[^#].*{}' "$file" | cut -d' ' -f1)" "$(grep '^[^#].*{}' "$ROOT/lib/serve/words/en.txt" | cut -d' ' -f1)"
    done
    while read -r key; do
        grep -q "^$key = " "$ROOT/lib/serve/words/en.txt" || fail "$key"
    done < <(grep -oP '\{\{words\.\K[^}]*' "$ROOT/lib/serve/page.html")
}

@test "the page speaks the browser's language, also in dates, sizes and failures" {
    varied
    serve
    for case in 'en|1 result.*Word 15 Mar 2021 3.0 kB' 'de-CH|1 Ergebnis.*15. März 2021 3,0 kB' 'pl, fr;q=0.5|1 résultat.*3,0 ko' \
        'es|1 resultado' 'ja|1 件の結果.*2021年3月15日' 'pl|1 result '; do
        view '?q=cost_centre:c1' -H "Accept-Language: ${case%%|*}"
        assert_output --regexp "${case#*|}"
    done
    view nowhere -H 'Accept-Language: de'
    assert_output --partial 'diese Seite gibt es nicht'
    assert_regex "$html" '<html lang="de">'
}

@test "every value of a facet can be chosen, and the counts add up" {
    varied
    serve
    view '?q=report'
    assert_output --partial '37 results'
    assert_output --regexp 'Type Word 12 Spreadsheet 12 PDF 6 Web page 1 Unknown 6 Language'
    counts=$(sed -E 's/.* Language (.*) Date.*/\1/' <<<"$output" | grep -oE '[0-9]+' | paste -sd+)
    assert_equal "$((counts))" 37
    refute_output --partial application/
    for case in lang=unknown:3 type=unknown:6 lang=ja:3 type=word:12 type=application/msword:6; do
        view "?q=report&${case%:*}"
        assert_output --partial " ${case#*:} results"
    done
}

@test "the name of a kind works when it is typed, in any language of the page" {
    varied
    assert_count 'report type:word' 12
    assert_count 'report type:Spreadsheet -type:ods' 12
    assert_count 'report -type:excel -type:"web page"' 24
    serve
    view '?q=report+type:Tabelle'
    assert_output --partial '12 results'
}

@test "dates narrow a search by a control or when typed, and a date that is not understood is named" {
    varied
    record fresh report | jq -c '.modified = (now | todate)' | ds-index
    serve
    for case in 'q=report+after:15.03.2023|15' 'q=report+after:15/03/2023|15' 'q=report+after:03/15/2023|15' \
        'q=report+date:03.2024|7' 'q=report&after=2021-01-01&before=2022-01-01|7' 'q=report&age=week|1'; do
        view "?${case%|*}"
        assert_output --partial " ${case#*|} result"
    done
    view '?q=report+after:03/04/2023'
    assert_output --partial 'after:03/04/2023 is not a date. Write the year first, as in after:2023-03-15.'
}

@test "a filter that hides every match is named, and no correct word is respelled" {
    varied
    record other 'the title has poly' | jq -c '.fields.title = "police"' | ds-index
    serve
    view '?q=travel&lang=de&sort=date'
    assert_output --partial 'A filter hides every match. Search without “Language: German” (1 result)'
    view '?q=policy&in=title'
    assert_output --partial 'Search without “Part: Titles”'
    refute_output --partial police
    view '?q=travel&in=gone'
    assert_output --partial 'Search without “Part: Gone”'
    view '?q=travel+type:pdf'
    assert_output --partial 'Search without “type:pdf”'
    view '?q=travel&type=pdf&lang=de'
    assert_output --partial 'Search without any filter'
    view '?q=zzzzz&lang=de'
    assert_output --partial 'Nothing matches zzzzz'
}

@test "menus and sources have names that a colleague knows" {
    page site/index.html home a.html
    put site/a.html '<meta name=generator content=x><meta name=og:site content=x><h2>policy</h2><img alt=x>'
    start_nginx
    ds-run "$URL/"
    varied
    host=${URL#*//}
    serve
    view '?q=policy'
    assert_equal "$(grep -oP '<option[^>]*>\K[^<]+' <<<"$html" | sort | paste -sd,)" 'Cost centre,Everywhere,File names,Headings,Main text,Titles'
    assert_output --partial "Source share 1 $host 1 Unknown 1"
}

@test "several domains can be searched together, and every link keeps the choice" {
    record a 'word one' | ds-index --domain hr
    record b 'word two' | ds-index --domain manuals
    ftp_names --domain sites
    serve hr manuals sites
    view '?q=word&domain=*'
    assert_output --regexp 'All.*2 results.* hr .* manuals '
    assert_equal "$(grep -oP 'href="\K(\./|\?|doc|files|opensearch)[^"]*' <<<"$html" | grep -vc 'domain=\*')" 0
    run curl -s "${URL}api/search?q=word&domain=*"
    assert_json '[.hits[].domain]' '["hr","manuals"]'
    run curl -s "${URL}opensearch.xml?domain=manuals"
    assert_output --partial '?q={searchTerms}&#38;domain=manuals'
    view 'files?q=disk&domain=*'
    assert_output --partial disk.iso
    view '?q=disk&domain=sites'
    assert_output --partial disk.iso
}

@test "a store without a default domain says which it has, and one with only sites serves their names" {
    record a word | ds-index --domain hr
    serve
    assert_regex "$(<log)" 'to serve those, name them: ds-serve hr'
    ftp_names -d names
    serve -d names
    assert_equal "$(grep -vc listening log)" 0
    view '?q=disk' -f
    assert_output --partial disk.iso
}

@test "/files gives the true total and pages, and reads a pattern as it is meant" {
    record a word | ds-index
    serve --title Intranet
    view 'files?q=tgz'
    assert_output --partial 'There are no listings of FTP sites'
    ftp_names
    view ''
    assert_regex "$html" 'href="files"'
    for case in 'tgz|203 results' '*.tgz|203 results' 'P1?.TGZ|10 results' 'a1/base.tgz|1 result ' '+base.tgz+|2 results' \
        'tgz&sort=filename&page=9|203 results.* p98.tgz .*Previous' 'a1/*&type=exact|202 results' \
        'latest|ftp://ftp.example.invalid/latest Symbolic link 1 Feb 2021 $' 'disk|Intranet.*File 1 Feb 2021 4.7 GB'; do
        view "files?q=${case%|*}"
        assert_output --regexp "${case#*|}"
    done
    run curl -s "${URL}api/files?q=tgz&page=3"
    assert_json '[.total, .offset, (.hits | length)]' '[203,200,3]'
    view 'files?q=(&type=regex'
    assert_output --regexp 'Intranet.*That did not work'
}

@test "/files works in a read-only store that has no write-ahead log" {
    ftp_names
    rm .ds/default/ledger.db-wal
    chmod -R a-w .ds
    spawn "${without_privileges[@]}" ds-serve --listen 0 2>log
    eventually grep -q listening log
    run curl -s "$(sed -n 's/.*listening on //p' log)api/files?q=disk"
    chmod -R u+w .ds
    assert_json .total 1
}

@test "the template of 0.1.0 shows searches, file names and failures, in English" {
    varied
    ftp_names
    serve --template "$ROOT/tests/fixtures/page-0.1.0.html"
    view '?q=repotr&lang=de' -H 'Accept-Language: de'
    assert_output --regexp 'Showing results for: report.*3 results.*German'
    view 'files?q=base.tgz&in=exact'
    assert_output --regexp 'Whole name.*2 results.*ftp://ftp.example.invalid/a1/base.tgz'
    view '?q=report&n=0'
    assert_output --partial 'n must be a whole number'
    view 'doc?url=https://wiki.example/en/leave'
    assert_output --partial 'carry over five days'
}

@test "--static serves a logo and a style sheet that the page uses, and nothing outside" {
    record a word | ds-index
    put brand/logo.svg '<svg xmlns="http://www.w3.org/2000/svg"/>'
    put brand/style.css 'h1 { color: red }'
    put brand/.git/config secret
    put secret secret
    ln -s ../secret brand/out
    serve --static brand
    view ''
    assert_regex "$html" 'href="static/style.css".*<img src="static/logo.svg"'
    assert_equal "$(curl -s -w ' %{content_type}' "${URL}static/style.css")" $'h1 { color: red }\n text/css; charset=utf-8'
    for path in out .git/config ../secret %2e%2e/secret "/$PWD/secret" ''; do
        assert_equal "$path $(curl -s --path-as-is -o /dev/null -w '%{http_code}' "${URL}static/$path")" "$path 404"
    done
    run -2 ds-serve --static nowhere
    assert_output --partial nowhere
}

@test "an allowed origin gets public results, and private ones only if the operator asks" {
    accounts
    { record open memo && guarded closed memo '["user:ann"]'; } | ds-index
    serve --user-header X-User --allow-origin https://Portal.example:443/ --allow-private-origin https://hr.example
    run as ann 'api/search?q=memo' -i -H 'Origin: https://portal.example'
    assert_output --regexp 'Allow-Origin: https://portal.example.*"total":1'
    refute_output --partial Allow-Credentials
    run as ann 'api/doc?url=closed' -H 'Origin: https://portal.example'
    assert_json .error 'there is no such document'
    run as ann 'api/search?q=memo' -i -H 'Origin: https://hr.example'
    assert_output --regexp 'Allow-Credentials: true.*"total":2'
    run as ann 'api/search?q=memo' -i -H 'Origin: https://other.example'
    assert_output --partial 'Vary: Origin'
    refute_output --partial Access-Control
    for origin in portal.example https://portal.example/page '*'; do
        run -2 ds-serve --allow-private-origin "$origin"
    done
}

@test "a Unix socket serves a proxy, is trusted, and is taken over after a crash" {
    accounts
    guarded closed memo '["user:ann"]' | ds-index
    for _ in 1 2; do
        stop "${background[@]}"
        serve --listen unix:ds.sock --user-header X-User
    done
    assert_equal "$(stat -c %a ds.sock)" 660
    run -2 ds-serve --listen unix:ds.sock
    server=$pid
    start_nginx "location / { proxy_pass http://unix:$PWD/ds.sock:/; proxy_set_header X-User ann; }"
    run curl -s "$URL/api/search?q=memo"
    assert_json .total 1
    kill "$server"
    wait "$server"
    [[ ! -e ds.sock ]]
}

@test "each reason for status 503 has its own message" {
    fails_with() {
        run curl -s -w ' %{http_code}' "${URL}api/search?q=word"
        assert_output --regexp "$1.* 503$"
    }
    spawn "${without_privileges[@]}" ds-serve --listen 0 2>log
    eventually grep -q listening log
    URL=$(sed -n 's/.*listening on //p' log)
    fails_with 'nothing has been indexed here yet'
    record a word | ds-index
    chmod 0 .ds/default
    fails_with 'no permission to read the index'
    chmod 755 .ds/default
    rm .ds/default/index/*.seg
    fails_with 'incomplete or damaged'
    serve -d "opensearch://127.0.0.1:$(free_port)/index"
    fails_with 'do not answer'
}

@test "in Chromium, filters stay when the query is edited, and each statement has its link" {
    varied
    serve
    in_chromium everyday
}

@test "in Chromium behind nginx with TLS, whether or not the proxy keeps the prefix" {
    varied
    make_certificates
    serve --url https://127.0.0.1/kept/
    SCHEME=https LISTEN=ssl start_nginx "ssl_certificate $PWD/server.pem; ssl_certificate_key $PWD/server.key;
        location /kept { proxy_pass ${URL%/}; } location /cut/ { proxy_pass $URL; }"
    URL=$URL/cut in_chromium everyday
    URL=$URL/kept in_chromium everyday
    run curl -sk "$URL/kept?q=travel"
    assert_output --partial 'href="/kept/page.css"'
}

@test "in Chromium, no state violates WCAG, on a desk and on a phone in the dark" {
    [[ -d ${DS_BUILD:-$ROOT/build}/npm ]] || skip "axe-core is not installed; make test does that"
    varied
    ftp_names
    serve --originals
    in_chromium accessible
}

@test "in Chromium, the keyboard alone reaches the first hit at once" {
    varied
    serve
    in_chromium keyboard
}

@test "in Chromium, the guide's lines put a search box on another site" {
    varied
    PORT=$(free_port)
    serve --allow-origin "http://127.0.0.1:$PORT"
    mkdir site
    sed -n '/^<form action=/,/^<script/p' "$ROOT/man/ds-guide.7" | sed "s|https://search.example/|$URL|" >site/index.html
    start_nginx
    in_chromium embedded
}

@test "in Firefox, a query that an input method composes is completed and found" {
    varied
    serve
    python3 "$ROOT/tests/support/firefox.py" "$URL"
}
