#!/usr/bin/env bats
# Files as people save them, and other locales and time zones, give the clean result.

load support/common
load support/servers

# in_every_form FILE COMMAND...: the command reads the file, which is saved anew each time.
in_every_form() {
    local expected form
    cp "$1" clean
    expected=$("${@:2}")
    assert [ -n "$expected" ]
    for form in '1s/^/\xef\xbb\xbf/' 's/$/\r/' G '1s/^/\n/' '1s/^/\xef\xbb\xbf/; s/$/\r\n\r/'; do
        sed "$form" clean >"$1"
        assert_equal "$form: $("${@:2}")" "$form: $expected"
        truncate -s -1 "$1"
        assert_equal "$form, cut: $("${@:2}")" "$form, cut: $expected"
    done
}

@test "a configuration" {
    printf '%s\n' '# A comment' 'Server http://h/' 'Disallow *.tmp' 'Data fn=filter-by-prefix src=path deny=/private' >ds.conf
    verdicts() { ds-list http://h/{a,b.tmp,private} http://other/ | ds-filter -c ds.conf --mark | jq -c '[.url, .reason.code]'; }
    expected=$(verdicts)
    in_every_form ds.conf verdicts
    sed 's/^[A-Z][a-z]*/\t \U&/; s/$/ /' clean >ds.conf
    assert_equal "$(verdicts)" "$expected"
}

@test "a list of URLs" {
    printf '%s\n' http://h/a 'https://h/b?c' >list
    listed() { ds-list - <list; }
    in_every_form list listed
    assert_equal "$(ds-list - <<<$' HTTP://H:80/a \nHttps://h/b?c')" "$(ds-list - <clean)"
}

@test "a feed" {
    printf '%s\x0120300131080000 \n' +http://h/a -http://h/b >feed
    entries() { ds-bridge --parse <feed; }
    in_every_form feed entries
}

@test "records, and a dump" {
    rows 3 >records
    indexed() { rm -rf .ds && ds-index "$@" <records && ds-query row; }
    in_every_form records indexed
    ds-dump >records
    in_every_form records indexed --restore
}

@test "a page, a robots.txt and a list of synonyms" {
    mkdir site
    printf '%s\n' '<!DOCTYPE html>' '<title>Tide' 'tables</title>' '<h1>High</h1>' '<p>water <a href="b.html">next</a>' >site/a.html
    fields() { ds-list site/a.html | ds-fetch | ds-parse | jq -c '[.fields, .links]'; }
    expected=$(fields)
    in_every_form site/a.html fields
    sed -E 's/<\/?[a-z1]+|href/\U&/g' clean >site/a.html
    assert_equal "$(fields)" "$expected"

    printf '%s\n' 'User-agent: *' 'Disallow: /a.html' >site/robots.txt
    start_nginx
    denial() { ds-list "$URL/a.html" | ds-fetch -o "Server $URL/" | jq -r '.reason.code // empty'; }
    in_every_form site/robots.txt denial

    record a leave | ds-index
    echo 'holiday, leave' >words
    in_every_form words ds-query --synonyms words holiday
}

@test "Turkish and German locales, and far time zones, change nothing" {
    mkdir locales
    put docs/a.HTML '<TITLE>INDEX Straße</TITLE> 1.5'
    results() {
        rm -rf .ds
        ds-run -o 'DISALLOW *.tmp' -o 'PERIOD 1d' docs
        ds-query --explain --weight TITLE=2.5 index date:2023-11-14
        printf '+http://h/\x0120300131233000\n' | ds-bridge --parse
    }
    expected=$(LC_ALL=C TZ=UTC results)
    for place in tr_TR:Pacific/Kiritimati de_DE:America/Adak; do
        localedef -i "${place%:*}" -f UTF-8 "locales/${place%:*}.UTF-8"
        assert_equal "$(LOCPATH=$PWD/locales LC_ALL=${place%:*}.UTF-8 TZ=${place#*:} results 2>/dev/null)" "$expected"
    done
}
