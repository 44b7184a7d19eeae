#!/usr/bin/env bats
# Main content and margin, names, snippets and the links of hits.

load support/common
load support/servers

# divide HTML [OPTION]...: prints the body, a bar and the margin.
divide() {
    jq -cn --arg body "$1" '{url: "http://h/", type: "text/html", $body}' | ds-parse "${@:2}" |
        jq -r '"\(.fields.body)|\(.fields.margin // "")"'
}

sentences() {
    printf 'Sentence %s of this page says nothing that anybody would search for. ' $(seq "$1")
}

@test "Content and IgnoreContent overrule the automatic choice, and a page without a match keeps it" {
    page='<nav id=menu>Home <b class="ad big">Buy</b></nav><div lang=de><p>Text <i>one</i></div><p>Two <i>three</i>'
    assert_equal "$(divide "$page")" 'Text one Two three|Home Buy'
    assert_equal "$(divide "$page" -o 'Content #menu # a comment')" 'Home Buy|Text one Two three'
    assert_equal "$(divide "$page" -o 'Content NAV, div[lang="de"] i' -o 'IgnoreContent b.big.ad')" 'Home one|Buy Text Two three'
    assert_equal "$(divide "$page" -o 'IgnoreContent "[lang^=d] i"')" 'Text Two three|Home Buy one'
    assert_equal "$(divide "$page" -o 'Content .absent')" 'Text one Two three|Home Buy'
}

@test "a selector that ds cannot read is refused with its place" {
    for selector in 'div > p' 'a:hover' 'p,' '[lang' '[a="b]' '.'; do
        run -2 ds-parse -o "Content $selector" </dev/null
        assert_output --regexp '^ds-parse: -o:1: the selector (ends too soon|cannot be read at)'
    done
}

@test "a new Content line makes the next run read the pages of its source again" {
    put site/a.html '<div class=left>lemon</div><div class=right>raisin</div>'
    put other/b.html '<div class=left>lemon</div><div class=right>rhubarb</div>'
    printf '%s\n' 'Server other/' 'Server site/' >ds.conf
    ds-run -c ds.conf
    printf '%s\n' 'Server other/' 'Content .right' 'Server site/' >ds.conf
    run -0 ds-run --json
    assert_json '[.changed, .unchanged]' '[1,1]'
    assert_hits lemon other/b.html
    assert_hits margin:lemon site/a.html
}

@test "a change in the margin alone is stored, but is no change, and links in the margin are followed" {
    put site/index.html '<nav><a href=a.html>Monday</a></nav><p>Welcome'
    page site/a.html apple
    start_nginx
    ds-run "$URL/"
    assert_hits apple a.html
    put site/index.html '<nav><a href=a.html>Tuesday</a></nav><p>Welcome'
    run -0 ds-run --json
    assert_json '[.changed, .unchanged]' '[0,2]'
    assert_count margin:tuesday 1
    assert_count margin:monday 0
    ds-index --check
    ds-dump | ds-index -d copy --restore
    assert_equal "$(ds-show -d copy --format json "$URL/")" "$(ds-show --format json "$URL/")"
}

@test "an unedited DokuWiki has no changed pages, and its menus are in no snippet" {
    start_dokuwiki
    echo '* @ALL 1' >wiki/conf/acl.auth.php
    for number in {1..6}; do
        put "wiki/data/pages/p$number.txt" "Genuine subject$number. See [[p$((number % 6 + 1))]]."
    done
    put wiki/data/pages/start.txt 'Genuine start. See [[p1]], [[p3]] and [[p5]].'
    printf '%s\n' 'Disallow *do=* */lib/* */feed.php*' "Server $URL/doku.php?id=start" >ds.conf
    ds-run -q -c ds.conf
    run -0 ds-run -m --json
    assert_json .changed 0
    assert_equal "$(ds-query subject2 | jq -r .snippet)" 'Genuine subject2. See p3.'
    assert_count '"recent changes"' 0
}

@test "NoIndexIf body also reads the margin" {
    put docs/a.html '<p>Plans<footer>Confidential</footer>'
    put docs/b.html '<p>Plans for all'
    DS_OPTIONS='NoIndexIf body *confidential*' index docs
    assert_hits plans docs/b.html
}

@test "a name counts for more than a folder, and identical files with other names are still copies" {
    put share/old/rotas/list.txt 'first'
    put share/rotas.txt 'second'
    put share/copy-of-it.txt 'second'
    run -0 ds-run --json share
    assert_json '[.documents, .duplicates]' '[2,1]'
    assert_equal "$(ds-query rotas | jq -r .title | xargs)" 'rotas.txt list.txt'
    assert_hits share
    assert_equal "$(ds-show share/copy-of-it.txt)" second
}

@test "a download is shown and found by the name that its server gives" {
    put site/get.txt 'Trains are preferred'
    put site/other.txt 'Hotels are booked centrally'
    start_nginx "location /get { add_header Content-Disposition 'attachment; filename=\"travel; policy.txt\"'; }
        location /other { add_header Content-Disposition \"inline; filename=a; filename*=UTF-8''C%3A%5C%C3%9Cbersicht.txt\"; }"
    index "$URL/get.txt?id=7" "$URL/other.txt"
    assert_equal "$(ds-query travel policy | jq -r .title)" 'travel; policy.txt'
    assert_equal "$(ds-query übersicht | jq -r .title)" Übersicht.txt
}

@test "a snippet is whole sentences of prose, and not the title or the table of contents" {
    put a.html "<title>Tape rotation - Handbook</title><h1>Tape rotation</h1>
        <ul><li><a href=#store>Storing old tapes</a></ul><p>$(sentences 9)
        <h2 id=store>Shelves</h2><p>$(sentences 3) We are storing old tapes with Dr. Who, e.g. in a box. $(sentences 3)"
    index a.html
    run -0 ds-query storing old tapes
    assert_json '.snippet | test("^(Sentence [^.]*[.] )*We are storing old tapes with Dr. Who, e.g. in a box.( Sentence [^.]*[.])*$")' true
    assert_json .link "file://$PWD/a.html#store"
    run -0 ds-query rotation
    assert_json '.snippet | test("^Sentence 1 .*[.]$")' true
}

@test "a link leads to the nearest id of any element, with a text fragment if that is far away" {
    put a.html "<p>$(sentences 20)<dl><dt id=term>Osprey<dd>A bird.</dl><p>$(sentences 20)<p>The well-known heron, a wader.<ul><li>Owls<li>Kites</ul>"
    index a.html
    assert_equal "$(ds-query kites | jq -r .link)" "file://$PWD/a.html#term:~:text=Owls-,Kites"
    assert_equal "$(ds-query osprey | jq -r .link)" "file://$PWD/a.html#term"
    assert_equal "$(ds-query heron | jq -r .link)" "file://$PWD/a.html#term:~:text=The%20well%2Dknown%20heron%2C%20a%20wader."
}

@test "labels side by side, a word in two styles, descriptions of images and embedded files are all found" {
    put site/index.html '<span class=tag>finance</span><span class=tag>legal</span> <b>W</b>ord <i>hand</i><b>book</b>
        CO<sub>2</sub> 1<sup>st</sup> 10<sup>3</sup> <ruby>漢<rt>kan</ruby> <img alt="evacuation route"><object data=plan.svg></object><embed src=menu.txt>'
    put site/plan.svg '<svg><title>Floor</title><style>.fill{}</style><text><tspan y="1">fire</tspan><tspan y="9">exit</tspan></text></svg>'
    put site/menu.txt soup
    start_nginx
    ds-run "$URL/"
    assert_count 'finance legal word handbook book co2 1st -103 kan "evacuation route"' 1
    assert_hits 'title:floor "fire exit" -fill' plan.svg
    assert_hits soup menu.txt
}
