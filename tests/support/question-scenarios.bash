# What loose searches, copies, translations and passages must do in every kind of index.

# in_language LANG URL TEXT
in_language() {
    jq -cn --arg lang "$1" --arg url "$2" --arg text "$3" '{url: $url, lang: $lang, fields: {body: $text}}'
}

office() {
    {
        in_language en reset 'Reset your password on the account page.'
        in_language en wifi 'The guest Wi-Fi password hangs at the reception desk.'
        in_language en printer 'The Kyocera printer is on the second floor. The table beside it has paper.'
        in_language en rooms 'Book a table or a room. Each table has access to the timezone clock.'
        in_language da tabel 'En tabel over priser'
        in_language es ayuda 'How do I? How do I? Preguntas sobre la impresora'
        in_language de reise 'Die Reisekostenabrechnung geht an die Geschäftsführung. Die Größe der Gruppe zählt.'
        in_language ja saikidou 'Apache サーバの再起動について説明します。データベースは停止します。'
        in_language ko jaesijak '아파치 중단과 재시작'
        in_language zh xuni '虚拟主机的配置'
        jq -cn '{url: "limits", lang: "en", fields: {body: "Raise max_connections in the configuration group.",
                                                    margin: "Imprint and switchboard 4711"}}'
    } | ds-index
}

# assert_first QUERY NAME [FLAG]...: in a loose search.
assert_first() {
    assert_equal "$1 => $(ds-query -q --loose -n 1 --format url "${@:3}" -- "$1" | sed 's|.*/||')" "$1 => $2"
}

# assert_says QUERY TEXT
assert_says() {
    run ds-query --loose --format url -- "$1"
    assert_output --partial "$2"
}

finds_words_however_typed() {
    {
        record joined 'e-mail over Wi-Fi with Node.js, TCP/IP and a Wi-Max-Router'
        record name "O'Brien sets max_size to 1250.50 for 10-15 guests"
        record plain 'email over wifi with nodejs and tcpip'
        record code 'The ZT9020 costs 1,250,000 in version 3.11'
        record apart 'The ZT 7030 costs 2750000 for order 2024-0017'
        in_language de umlaut 'Die Prüfung in Koeln, die Reisekostenabrechnung'
        record short $'Reise\u00adantrag Urlaubsantragsformular'
        in_language fa persian 'کتاب یک ۱۳۹۹'
        in_language ar arabic 'كبير 2001'
        in_language he hebrew 'הספר בבית'
        in_language ja kana 'サーバの再起動'
        in_language ko hangul '재시작'
        in_language pt acao 'as configurações, uma ação, os papéis, informacoes'
        in_language es accion 'la información que pedíamos, unos camiones'
    } | ds-index
    assert_table <<'END'
email wifi nodejs tcpip => joined plain
e-mail Wi-Fi Node.js TCP/IP => joined plain
wimax => joined
"e-mail" => joined
9020 => code
ZT 9020 => code
ZT-9020 => code
ZT7030 => apart
1250000 => code
1.250.000 => code
2,750,000 => apart
20240017 => apart
311 =>
obrien maxsize 1,250.50 => name
1015 =>
Reisekosten -Reisekosten =>
Pruefung => umlaut
Köln => umlaut
Reisekosten => umlaut
"Reisekosten" =>
Antrag => short
Reiseantrag => short
Urlaubsantrag => short
كتاب يك 1399 => persian
کبیر ۲۰۰۱ => arabic
ספר => hebrew
בית => hebrew
サーバーの再起動 => kana
재시작하기 => hangul
재시작합니다 => hangul
configuracao acoes papel informação => acao
informaciones pediamos camion => accion
END
}

answers_questions() {
    office
    assert_first 'forgot my password' reset
    assert_first 'what is the guest wifi password' wifi
    assert_first 'how do I use the printer' printer
    assert_first 'which time zone' rooms
    assert_first kyoc printer
    assert_first 'pass word account' reset
    assert_first Geschaeftsf reise
    assert_first 'tabel papre' printer
    assert_first 'kyocera pri' printer
    assert_first 'acess clock' rooms
    assert_first tabel rooms
    assert_first tabel tabel --prefer-lang da
    assert_first max_conections limits
    assert_first 'Copy of printer.docx' printer
    assert_first Abrechnung reise
    assert_first 'Wie bekomme ich meine Reisekosten' reise
    assert_first Apacheを再起動するにはどうすればいいですか saikidou
    assert_first 再起働 saikidou
    assert_first '아파치를 어떻게 재시작하나요' jaesijak
    assert_first 请问我怎么配置虚拟主机 xuni
    assert_first switchboard limits
    assert_table --loose <<'END'
how do I use the printer => printer
guest password => wifi
guest password desk => wifi
guest password page => reset wifi
password switchboard => reset wifi
xqzzy flurb =>
switchb => limits
switchboard -imprint =>
"guest pasword" =>
+pasword =>
+zebra password =>
"reception desk" forgot password => wifi
forgot password -guest => reset
forgot password lang:de =>
END
    { record all 'red green blue pink'; record half 'red green'; record one pink; } | ds-index
    assert_table --loose <<<'red green blue pink => all half'
    assert_table <<'END'
forgot my password =>
kyoc =>
switchboard =>
END
}

says_what_it_did() {
    office
    assert_says Geschäftsfürung 'showing results for: Geschäftsführung (--strict'
    assert_says kyoc 'showing words that start with "kyoc"'
    assert_says Abrechnung 'showing words that end with "Abrechnung"'
    assert_says 'forgot my password' 'no document has all the words'
    assert_says 'imprint' 'the menus and footers of pages were searched'
    assert_says 'password -guest' 'that have "guest"; to find those instead, search for: password "-guest"'
    run -0 ds-query --loose --format url guest password
    assert_output wifi
    run -0 ds-query -q --loose Forgot my guest password
    assert_json '[.url, .missing]' $'["wifi",["Forgot"]]\n["reset",["Forgot","guest"]]'
    run -0 ds-query guest
    assert_json 'has("missing")' false
    run -1 ds-query pasword
    assert_output --partial 'did you mean: password'
    run -1 ds-query Copy of Reisekosten.docx
    refute_output --partial 'did you mean'
}

# The server at $URL must search the office.
completes_real_words() {
    local typed wanted
    while read -r typed wanted; do
        assert_equal "$(curl -sfG --data-urlencode "q=$typed" "${URL%/}/api/suggest" | jq -r '.[1] | join(" ")')" "$wanted"
    done <<'END'
Grö Größe
gro Größe group
max_con max_connections
max_ max_connections
_con
Gesch Geschäftsführung
kyo Kyocera
switch
データベ データベース
サーバの再起 サーバの再起動
재시 재시작
虚拟 虚拟主机
END
}

# leaflet FILE LANG TEXT [HEAD]
leaflet() {
    put "$1" "<html lang=$2><title>Leave</title>${4:-}<p>$3"
}

folds_copies() {
    put share/a/rules.txt 'Parking is free'
    put share/b/old/regulations.txt 'Parking is free'
    put share/c.txt 'Parking costs money, and parking is scarce'
    put other/twin.txt 'Parking is free'
    ds-run -q share other
    assert_hits parking share/a/rules.txt share/c.txt other/twin.txt
    assert_count parking 3
    assert_hits regulations share/b/old/regulations.txt
    assert_hits 'free OR regulations' share/b/old/regulations.txt other/twin.txt
    assert_hits "parking url:$PWD/share/b/" share/b/old/regulations.txt
    run -0 ds-query "free source:$PWD/share"
    assert_json .copies "[\"file://$PWD/share/b/old/regulations.txt\"]"
    run -0 ds-query --loose free
    assert_json '.copies | length' 2
    assert_equal "$(ds-query --loose --count parking)" 2
    assert_equal "$(ds-query --offset 2 --format url parking)" "$(ds-query --format url parking | tail -1)"

    put share/a/rules.txt 'Parking is forbidden'
    ds-run -q share other
    run -0 ds-query "free source:$PWD/share"
    assert_json '[(.url | endswith("regulations.txt")), .copies]' '[true,null]'
    ds-index --check
}

folds_translations() {
    leaflet site/en/leave.html en 'Urlaub means leave'
    leaflet site/de/leave.html de 'Urlaub für die Mitarbeiter, Urlaub'
    leaflet site/ja/leave.html ja 'Urlaub 休暇'
    leaflet site/da/leave.html en 'Urlaub means leave'
    leaflet site/hr/rules.html en 'Urlaub rules of personnel'
    leaflet site/it/rules.html en 'Urlaub rules of computing'
    leaflet site/pay.html en 'Urlaub pay' '<link rel=alternate hreflang=fr href=paie.html>'
    leaflet site/paie.html fr 'Urlaub paie' '<link rel=alternate hreflang=en href=pay.html>'
    index site
    assert_count urlaub 8
    shown() { ds-query -q --loose --format url "$@" | sed 's|.*/site/||' | sort | xargs; }
    assert_equal "$(shown urlaub)" 'en/leave.html hr/rules.html it/rules.html pay.html'
    assert_equal "$(shown --prefer-lang 'tr, ja, fr' urlaub)" 'hr/rules.html it/rules.html ja/leave.html paie.html'
    assert_equal "$(shown wie ist der Urlaub)" 'de/leave.html hr/rules.html it/rules.html pay.html'
    assert_equal "$(shown --prefer-lang ja urlaub lang:de)" de/leave.html
    assert_equal "$(ds-query --loose --count urlaub)" 4
    run -0 ds-query --loose --facets urlaub
    assert_json 'select(.facet == "lang") | "\(.value) \(.count)"' $'en 4\nde 1\nfr 1\nja 1'
    run -0 ds-query --loose means
    assert_json '[(.copies | length), [.translations[].lang]]' '[1,["de","ja"]]'
}

gives_passages() {
    local filler
    filler=$(printf 'Nothing of note is said here. %.0s' {1..40})
    put guide.html "<title>Guide</title><h1>Guide</h1><p>$filler
        <h2 id=carry>Carrying leave over</h2><p>You may carry five days of leave over.<ul><li>Ask first<li>Then go</ul>
        <h2 id=sick>Sickness</h2><p>$filler<p>$filler Sick days are no leave.<h2 id=long>Long</h2><p>$filler $filler"
    index guide.html
    run -0 ds-query -q --loose --passages 5 how many days of leave can I carry over
    assert_json '.passages | map(.heading)' '["Carrying leave over","Sickness"]'
    assert_json '.passages[0] | .text, (.link | sub(".*/"; ""))' \
        $'Carrying leave over\nYou may carry five days of leave over.\nAsk first\nThen go\nguide.html#carry'
    assert_json '.passages | .[0].score > .[1].score' true
    run -0 ds-query --passages 100 note
    assert_json '[.passages[].text | length <= 1510 and endswith(".")] | [length, all]' '[5,true]'
    record row 'A row has no blocks' | ds-index
    run -0 ds-query --passages 1 blocks
    assert_json '.passages[].text' 'A row has no blocks'
}

ranks_by_links_and_definitions() {
    put site/index.html '<title>Home</title><nav><a href=b.html>Canteen</a></nav>
        <main><p>Please read the <a href=a/>expenses handbook</a> before you travel anywhere.</main>'
    put site/a/index.html '<title>A</title><p>Keep each receipt'
    put site/b.html '<title>B</title><p>Keep each receipt. Set DocumentRoot, since DocumentRoot matters.'
    put site/core.html "<title>Core</title><p>$(printf 'Other settings. %.0s' {1..30})
        <dl><dt>DocumentRoot (path)<dd>Where the pages are.</dl>"
    index site
    assert_hits 'expenses receipt' site/a/index.html
    assert_hits canteen
    run -0 ds-query -n 1 documentroot
    assert_json '(.url | sub(".*/"; "")), .snippet' $'core.html\nDocumentRoot (path) Where the pages are.'

    put site/index.html '<title>Home</title><p>Please read the <a href=b.html>expenses handbook</a> before you travel.'
    index site
    assert_hits 'expenses receipt' site/b.html
    jq -cn --arg url "file://$PWD/site/index.html" '{url: $url, op: "delete"}' | ds-index
    assert_hits expenses
}
