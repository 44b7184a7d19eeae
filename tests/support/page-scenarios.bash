# An index that has something for every state of the search page.

# Documents in many types and languages that all have the word "report", and a site of file names.
varied() {
    jq -cn '["en", "de", "fr", "es", "it", "nl", "sv", "da", "fi", "pt", "ja", null] as $languages |
        ["application/msword", "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
         "application/vnd.ms-excel", "application/vnd.oasis.opendocument.spreadsheet", "application/pdf", null] as $types |
        (range(36) | {url: "https://wiki.example/team\(. % 2)/item\(.)", lang: $languages[. % 12], type: $types[. % 6],
                      modified: "20\(20 + . % 5)-03-15T12:00:00Z", size: (1500 * (. + 1)),
                      fields: {title: "Item \(.)", body: "Yearly report number \(.)", cost_centre: "c\(.)"}}),
        ({url: "https://wiki.example/en/leave", lang: "en", fields: {title: "Leave", body: "The leave policy: carry over five days."}},
         {url: "https://wiki.example/de/leave", lang: "de", fields: {title: "Urlaub", body: "Die leave policy: fünf Tage."}},
         {url: "https://wiki.example/he/report", lang: "he", fields: {title: "דוח שנתי (2023)", body: "זהו report שנתי, מוכן."}},
         {url: "https://wiki.example/ja/saikidou", lang: "ja", fields: {title: "再起動", body: "サーバの再起動について"}} |
         .type = "text/html")' | ds-index "$@"
    put share/forms/travel.txt 'Travel policy and the form for it'
    put share/old/travel.txt 'Travel policy and the form for it'
    ds-run -q "$@" share
}

# ftp_names [FLAG]...: 203 names end in .tgz.
ftp_names() {
    {
        printf '%s\n' '.:' 'drwxr-xr-x 2 ftp ftp 512 Feb  1  2021 a1' 'lrwxrwxrwx 1 ftp ftp 19 Feb  1  2021 latest -> a1/base.tgz' \
            '-rw-r--r-- 1 ftp ftp 4700000000 Feb  1  2021 disk.iso' '-rw-r--r-- 1 ftp ftp 5 Feb  1  2021 base.tgz' '' ./a1:
        printf -- '-rw-r--r-- 1 ftp ftp 500 Jan  5  2020 %s.tgz\n' base p{1..201}
    } >listing
    ds-sites "$@" add ftp.example.invalid --listing listing
}

# in_chromium SCENE [ARGUMENT]...
in_chromium() {
    AXE=${DS_BUILD:-$ROOT/build}/npm/node_modules/axe-core/axe.min.js \
        /usr/bin/python3 "$ROOT/tests/support/browser.py" "${URL%/}/" "$@"
}
