#!/usr/bin/env bats
# MP3 tags, and how little of a file is transferred for them.

load support/common
load support/servers

# song FILE TITLE ARTIST [PADDING]: an ID3v2.3 tag, 10 MB of frames, and an ID3v1 tag with the album.
song() {
    mkdir -p "$(dirname "$1")"
    python3 - "$@" <<'END'
import sys
path, title, artist, *padding = sys.argv[1:]
def frame(name, data):
    return name + len(data).to_bytes(4, "big") + b"\0\0" + data
tag = frame(b"PRIV", b"x\0" + bytes(int(*padding)))
tag += frame(b"TIT2", b"\1" + title.encode("utf-16")) + frame(b"TPE1", b"\0" + artist.encode("latin-1"))
size = bytes(len(tag) >> shift & 127 for shift in (21, 14, 7, 0))
old = b"TAG" + b"cut".ljust(60, b"\0") + b"Abbey".ljust(30, b"\0") + b"1965".ljust(35, b"\0")
open(path, "wb").write(b"ID3\3\0\0" + size + tag + b"\xff\xfb\x90\0".ljust(417, b"\0") * 25000 + old)
END
}

assert_tags() {
    assert_json '.fields | [."mp3.song", ."mp3.artist", ."mp3.album", ."mp3.year"]' '["Help","Beatles","Abbey","1965"]'
}

fetch_tags() {
    ds-list "$1" | ds-fetch -o 'CheckMP3 *' | ds-parse
}

count_bytes() {
    start_nginx "access_log $PWD/sent sizes; ${1:-}"
}

@test "the public sample files give their expected tags" {
    data=${DS_TEST_DATA:-}/mp3
    [[ -d $data ]] || skip "DS_TEST_DATA has no mp3 folder"
    for name in $(jq -r 'keys[]' "$data/expected.json"); do
        expected=$(jq -c --arg name "$name" '.[$name] as $tags | [("song", "artist", "album", "year") |
            ($tags.v2[.] | select(length > 0)) // $tags.v1[.] // []]' "$data/expected.json")
        for rule in Allow CheckMP3; do
            run -0 ds-parse < <(ds-list "$data/$name" | ds-fetch -o "$rule *")
            assert_json '[.fields[("mp3." + ("song", "artist", "album", "year"))] | [. // []] | flatten]' "$expected"
        done
    done
}

@test "over HTTP a 10 MB file costs under 64 KB, and nothing when it is unchanged" {
    song site/a.mp3 Help Beatles
    count_bytes
    run -0 fetch_tags "$URL/a.mp3"
    assert_tags
    (($(paste -sd+ sent) < 64000))
    ds-run -o 'CheckMP3 *.mp3' "$URL/a.mp3"
    : >sent
    ds-run -o 'CheckMP3 *.mp3'
    (($(paste -sd+ sent) < 1000))
    assert_hits help a.mp3
}

@test "over FTP it costs under 64 KB too" {
    song site/a.mp3 Help Beatles
    start_vsftpd
    run -0 fetch_tags "$URL/a.mp3"
    assert_tags
    eventually assert_requests DOWNLOAD 2
    (($(requests | grep -oE '[0-9]+ bytes,' | cut -d' ' -f1 | paste -sd+) < 64000))
    start_pyftpdlib
    run -0 fetch_tags "$URL/a.mp3"
    assert_tags
}

@test "a long tag is read to its end, from a server and from a file" {
    song site/a.mp3 Help Beatles 300000
    count_bytes
    for place in "$URL" site; do
        run -0 fetch_tags "$place/a.mp3"
        assert_tags
        assert_json '.size < 310000' true
    done
    (($(paste -sd+ sent) < 310000))
}

@test "a server that ignores ranges still works" {
    song site/a.mp3 Help Beatles
    count_bytes 'max_ranges 0;'
    run -0 fetch_tags "$URL/a.mp3"
    assert_tags
    assert_equal "$(wc -l <sent)" 1
}

@test "without tags, CheckMP3 reads the whole file and CheckMP3Only stops" {
    put site/long.txt "$(seq 9000) finale"
    put site/short.txt brief
    : >site/empty.txt
    for start in start_nginx start_vsftpd; do
        unset PORT
        $start
        export DS_OPTIONS='CheckMP3 *'
        index "$URL"/{long,short,empty}.txt
        assert_hits "(finale OR brief OR empty) url:$URL/" empty.txt long.txt short.txt
        export DS_OPTIONS='CheckMP3Only *'
        index "$URL"/{long,short,empty}.txt
        assert_count 'finale OR brief OR empty' 0
        assert_why long.txt 'it has no MP3 tags'
    done
}

@test "sections and wf work as in indexer.conf" {
    song site/a.mp3 Help Beatles
    song site/b.mp3 Beatles Help
    page site/index.html help a.mp3 b.mp3
    start_nginx
    printf '%s\n' 'Section MP3.Song 21 128' 'Section MP3.Album 22 128' 'Section MP3.Artist 23 128' \
        'Section MP3.Year 24 128' 'CheckMP3 *.mp3' 'Hrefonly *' "Server $URL/" >ds.conf
    ds-run -c ds.conf
    assert_hits 'Song: help Author:Beatles' a.mp3
    assert_equal "$(ds-query --format url --wf 000100000000000000000000 help)" "$URL/a.mp3"
    assert_equal "$(ds-query --format url --wf 010000000000000000000000 help)" "$URL/b.mp3"
    assert_equal "$(ds-query --count --wf 111100000000000000000000 help)" 2
    assert_equal "$(ds-query --count --wf 100000000000000000000000 1965)" 2
    run -1 ds-query --wf 001000000000000000000000 help
}
