# What a search must find in every kind of index. Each suite runs these against its own.

library() {
    jq -cn '
        {url: "http://a.example/wal.html", type: "text/html", lang: "en", modified: "2023-05-01T00:00:00Z",
         fields: {title: "The write-ahead log", headings: ["Checkpoints", "Recovery"], "meta.author": "Ada",
                  body: "Point in time recovery replays logs. Set max_wal_size in version 1.2 with getUserName."}},
        {url: "http://docs.a.example/backup.pdf", type: "application/pdf", lang: "en", modified: "2024-07-01T00:00:00Z",
         fields: {title: "Backup", team: "operations", "meta.viewport": "width",
                  body: "A time to point at tapes, in C++ and replication. Version 1 2."}},
        {url: "http://b.example/de", type: "text/html", lang: "de", modified: "2025-01-01T00:00:00Z",
         fields: {title: "Häuser", body: "Die alten Häuser an der Straße, mit Backup"}},
        {url: "http://b.example/fr", lang: "fr", fields: {body: "Les élèves préféraient le café"}},
        {url: "http://b.example/ja", lang: "ja", fields: {body: "東京都の図書館で検索する"}},
        {url: "http://b.example/ko", lang: "ko", fields: {body: "데이터베이스를 백업합니다"}},
        {url: "note", fields: {body: ["first value ends", "second value in C"]}}' | ds-index
}

# Each line of the input is "QUERY => NAME...", with the last parts of the URLs in order.
assert_table() {
    local line found
    while IFS= read -r line; do
        found=$(ds-query -q -n 0 --format url "$@" -- "${line% =>*}") || (($? == 1))
        assert_equal "${line% =>*} =>$(awk -F/ 'NF { print " " $NF }' <<<"$found" | LC_ALL=C sort | tr -d '\n')" "$line"
    done
}

speaks_the_query_language() {
    library
    assert_table <<'END'
point time => backup.pdf wal.html
"point in time" => wal.html
"ends second" =>
write-ahead => wal.html
backup -tapes => de
backup NOT (tape OR straße) =>
checkpoint OR tapes => backup.pdf wal.html
(checkpoint OR tapes) replication => backup.pdf
repl* => backup.pdf wal.html
replic* => backup.pdf
title:backup => backup.pdf
title:"ahead log" => wal.html
title:(log OR haus) => de wal.html
author:ada => wal.html
team:operations => backup.pdf
operations => backup.pdf
team:ada =>
width =>
viewport:width => backup.pdf
zebra =>
END
    assert_table --any <<<'zebra tapes café => backup.pdf fr'
    assert_table --weight body=0 <<<'backup => backup.pdf'
    assert_table --weight team=0 <<<'operations OR ada => wal.html'
}

matches_words() {
    library
    assert_table <<'END'
REPLAYING => wal.html
haus => de
strasse => de
eleve => fr
preferer => fr
cafe => fr
図書館 => ja
京都 => ja
館図 =>
데이터베이스 => ko
max_wal_size => wal.html
"wal size" => wal.html
"set max wal size in" => wal.html
getusername => wal.html
user name => wal.html
c++ => backup.pdf
c => note
1.2 => wal.html
END
}

limits_and_counts() {
    library
    assert_table <<'END'
site:a.example => backup.pdf wal.html
backup site:b.example => de
backup -site:b.example => backup.pdf
url:b.example/f => fr
type:pdf => backup.pdf
type:html lang:de => de
lang:(ja OR ko) => ja ko
after:2024 => backup.pdf de
time before:2024 => wal.html
date:2023..2024-07 => backup.pdf wal.html
END
    assert_count 'backup OR log' 3
    run -0 ds-query --facets backup OR log
    assert_json 'select(.facet == "type" or .facet == "lang") | "\(.value) \(.count)"' \
        $'text/html 2\napplication/pdf 1\nen 2\nde 1'
    run -0 ds-query --sort date backup OR log OR value
    assert_json '.modified[:4]' $'2025\n2024\n2023\nnull'
}

gives_whole_hits() {
    library
    run -0 ds-query replaying
    assert_json 'del(.score, .snippet, .marks)' \
        '{"url":"http://a.example/wal.html","title":"The write-ahead log","link":"http://a.example/wal.html","type":"text/html","lang":"en","modified":"2023-05-01T00:00:00Z"}'
    assert_json '[.marks[] as [$from, $to] | .snippet[$from:$to]]' '["replays"]'
    jq -cn '{url: "in-body", fields: {title: "other", body: "zebra"}}, {url: "in-title", fields: {title: "zebra", body: "other"}},
        {url: "long", fields: {title: "other", body: ("zebra" + " other" * 50)}}' | ds-index
    assert_equal "$(ds-query --format url zebra)" $'in-title\nin-body\nlong'
}

follows_changes_and_pages_through() {
    rows 2500 | ds-index
    { record row/1 edited; echo '{"url": "row/2", "op": "delete"}'; } | ds-index
    assert_hits 'n1 OR n2 OR n3 OR edited' row/1 row/3
    assert_count row 2498
    ds-query -n 0 --format url row >all
    assert_equal "$(sort -u all | wc -l)" 2498
    assert_equal "$(ds-query --offset 1200 -n 3 --format url row)" "$(sed -n 1201,1203p all)"
    ds-index --check
}

knows_margins_names_and_blocks() {
    put share/team/rotas/holiday-rota.txt 'Who is away in August'
    put share/Budget2026_Q3.txt 'Figures'
    put share/rotas.txt 'Who is away in August, again'
    put share/parking.html '<title>Parking</title><nav><a href=x>Canteen menus</a></nav>
        <main><h1>Parking</h1><p>Parking is free.<ul><li>Cars<li>Bicycles</ul></main><footer>Built with Sphinx</footer>'
    index share
    assert_hits holiday-rota.txt share/team/rotas/holiday-rota.txt
    assert_hits 'budget 2026' share/Budget2026_Q3.txt
    assert_hits 'team august' share/team/rotas/holiday-rota.txt
    assert_hits 'share OR work'
    assert_hits 'sphinx OR cant*'
    assert_hits 'margin:"canteen menus" margin:sph* free' share/parking.html
    assert_equal "$(ds-query margin:sphinx | jq -r .snippet)" 'Canteen menus Built with Sphinx'
    assert_equal "$(ds-query parking | jq -r .snippet)" 'Parking is free. Cars Bicycles'
    assert_equal "$(ds-show share/parking.html)" $'# Parking\n\nParking is free.\n\n- Cars\n- Bicycles'
    run -1 ds-show share/parking
}
