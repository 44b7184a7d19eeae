#!/usr/bin/env bats
# Loose searches, ranking, copies, translations and passages.

load support/common
load support/servers
load support/search-scenarios
load support/question-scenarios

spread() { export DS_OPTIONS=$'DBAddr a\nDBAddr b\nDBAddr c'; }

@test "a word is found however its punctuation, letters and digits are typed" { finds_words_however_typed; }
@test "a loose search answers questions, and never loosens syntax" { answers_questions; }
@test "a loose search says what it did" { says_what_it_did; }
@test "completions are real words, as they are written" { office && serve && completes_real_words; }
@test "copies are one hit, chosen at search time" { folds_copies; }
@test "translations are one hit, in the reader's language" { folds_translations; }
@test "passages are whole blocks under their heading" { gives_passages; }
@test "link text and definitions count" { ranks_by_links_and_definitions; }

@test "three indexes: questions" { spread && answers_questions; }
@test "three indexes: copies" { spread && folds_copies; }
@test "three indexes: translations" { spread && folds_translations; }

@test "a terminal gets the loose search, and --strict the released one" {
    office
    run -0 script -qec 'ds-query forgot my guest password' /dev/null
    assert_output --partial 'Missing: forgot, guest'
    run -1 script -qec 'ds-query --strict forgot my guest password' /dev/null
    run -2 ds-query --loose --strict word
    run -2 ds-query --prefer-lang 12 word
    run -2 ds-query --passages 101 word
}

@test "a short query is topped up with partial matches only in a large index" {
    { rows 200; record both 'red apple'; record one 'red car'; } | ds-index
    assert_table --loose <<<'red apple => both one'
}

@test "a page with the words in one passage beats a page that scatters them" {
    local filler
    filler=$(printf 'other words fill the page %.0s' {1..60})
    {
        record scattered "backup backup $filler tape tape $filler weekly weekly $filler"
        record together "$filler $filler $filler backup is a b c d e f g h i tape is a b c d e f g h i weekly"
    } | ds-index
    run -0 ds-query --explain backup tape weekly
    assert_json .url $'together\nscattered'
    assert_json '[.explain[].kind] | index("passage") != null' $'true\ntrue'
}

@test "a word that documents repeat counts for more than an equally rare word that they do not" {
    { record a 'quota quota quota quota'; record b 'show'; record quota 'quota x'; record show 'show x'; } | ds-index
    assert_equal "$(ds-query --any --format url show quota | grep -v '^.$')" $'quota\nshow'
}

@test "the explanation of a folded hit with links and a definition adds up" {
    leaflet site/en/leave.html en '<h2>Urlaub</h2>Many other words stand beside it'
    leaflet site/de/leave.html de '<h2>Urlaub</h2>Urlaub Urlaub'
    put site/index.html '<p>See the <a href=en/leave.html>rules</a> for more on this.'
    index site
    run -0 ds-query --loose --prefer-lang en --explain urlaub
    assert_json '[.explain[].kind]' '["word","definition","links","translation"]'
    assert_json '([.explain[].score] | add) - .score | fabs < 0.0001' true
}

@test "link text follows redirects, and survives a dump and a rebuild" {
    put site/index.html '<p>Please read the <a href=old.html>expenses handbook</a> before you travel.'
    put site/old.html '<meta http-equiv=refresh content="0;url=new.html">'
    put site/new.html '<p>Keep each receipt'
    ds-run -q site
    assert_hits 'handbook receipt' site/new.html
    run -0 ds-why site/new.html handbook
    assert_output --partial '"handbook" is in linktext'
    ds-query expenses >before
    ds-dump | ds-index -d restored --restore
    ds-query -d restored expenses | cmp - before
    ds-index --rebuild
    ds-query expenses | cmp - before
}

@test "ds-why tells what a loose search does for a page, and which copy is shown" {
    put share/a.txt 'Reset your password'
    put share/longer.txt 'Reset your password'
    ds-run -q share
    run -0 ds-why share/a.txt 'forgot my pasword'
    assert_output --partial 'a loose search finds it, at rank 1 of 1 (showing results for: forgot my password'
    run -0 ds-why share/longer.txt reset
    assert_output --partial "found, at rank 1 of 1, as a copy of file://$PWD/share/a.txt"
}

@test "the page is loose and the API strict, unless loose= says otherwise" {
    office
    leaflet site/en/leave.html en 'Urlaub means leave'
    leaflet site/de/leave.html de 'Urlaub für alle'
    index site
    serve
    run -0 curl -sf "$URL?q=pasword+<b>"
    assert_output --partial 'Showing results for: password &#60;b&#62;'
    assert_output --partial 'loose=0">Search instead for'
    run -0 curl -sf "$URL?q=pasword&loose=0"
    assert_output --partial 'Nothing matches'
    run -0 curl -sf "${URL}api/search?q=pasword"
    assert_json '[.total, .did_you_mean, .loose]' '[0,"password",null]'
    run -0 curl -sf "${URL}api/search?q=pasword&loose=1&passages=1"
    assert_json '[.total, .loose.corrected, .hits[0].missing, (.hits[0].passages | length)]' '[2,"password",[],1]'
    run -0 curl -sf -H 'Accept-Language: en;q=0.5, de-CH' "${URL}api/search?q=urlaub&loose=1"
    assert_json '[.total, .hits[0].lang]' '[1,"de"]'
}

@test "a template that knows nothing of loose searches shows the statement as a warning" {
    office
    put old.html '{{warning}}|{{total}}'
    serve --template old.html
    run -0 curl -sf "$URL?q=pasword"
    assert_output 'Showing results for: password|2'
}
