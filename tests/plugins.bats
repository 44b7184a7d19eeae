#!/usr/bin/env bats
# Plug-ins, compiled outside the tree against an installed header.

load support/common

setup_file() {
    cmake --install "${DS_BUILD:-$ROOT/build}" --prefix "$BATS_FILE_TMPDIR/prefix" >/dev/null
    export PKG_CONFIG_PATH=$BATS_FILE_TMPDIR/prefix/share/pkgconfig PLUGINS=$BATS_FILE_TMPDIR/plugins
    cp -r "$BATS_FILE_TMPDIR/prefix/share/ds/pipelines/plugins" "$PLUGINS"
    MAKEFLAGS='' make -s -C "$PLUGINS" CFLAGS='-ansi -pedantic -Wall -Wextra -Werror'
    # shellcheck disable=SC2046  # several words
    c++ -o "$PLUGINS/probe.so" "$ROOT/tests/support/probe_plugin.cpp" $(pkg-config --cflags --libs ds-robotapi)
}

probe() {
    printf '%s\n' "Init fn=load-modules shlib=$PLUGINS/probe.so funcs=\"obey, announce,blocks\"" "$@" >filter.conf
}

@test "what the examples set can be searched" {
    put docs/a.html '<meta name=topic content=Tides><meta name=topic content=Ports><p>one two three'
    ds-run -c "$PLUGINS/filter.conf" docs
    assert_hits 'word-count:3 classification:tides classification:ports' docs/a.html
}

@test "a function's answer decides the record" {
    probe 'Data fn=obey'
    run -0 ds-filter --mark -c filter.conf < <(for word in proceed deny abort restart loop; do record "$word" "$word"; done)
    assert_json '[.op, .fields.seen, .reason.code]' '[null,"yes",null]
["delete",null,"content"]
["keep",null,"plugin"]
[null,"yes",null]
["keep",null,"plugin"]'
    run -75 --separate-stderr ds-filter -c filter.conf < <(for word in proceed quit proceed; do record "$word" "$word"; done)
    assert_json .url proceed
    # shellcheck disable=SC2154  # run sets it
    [[ $stderr == *'quit: the plug-in obey'*'ends the session'* ]]
}

@test "a plug-in that crashes, exits or hangs deletes nothing, and the run names it and the URL" {
    export {A,T,UB}SAN_OPTIONS=handle_segv=0
    probe 'Data fn=obey' 'ParserTimeOut 2'
    for name in a b c d; do put "docs/$name.txt" "proceed $name"; done
    ds-run -c filter.conf docs
    put docs/a.txt crash
    put docs/b.txt exit
    put docs/c.txt hang
    put docs/d.txt 'proceed anew'
    run -75 ds-run -c filter.conf
    assert_line --regexp 'docs/a.txt: the plug-in obey of .*probe.so \(.*filter.conf:2\) crashed: it was killed by SIGSEGV'
    assert_line --regexp 'docs/b.txt: the plug-in obey'
    assert_line --regexp 'docs/c.txt: .* took longer than ParserTimeOut'
    assert_count proceed 4
    assert_hits anew docs/d.txt
    run -75 ds-filter -c filter.conf < <(record u crash)
}

@test "Setup and Shutdown are called once, and messages obey the log level" {
    probe 'Setup fn=announce text=up level=1' 'Data fn=announce text=chatter level=2' 'Shutdown fn=announce text=down level=1'
    run -0 --separate-stderr ds-filter -c filter.conf < <(record a x && record b x)
    assert_json .url $'a\nb'
    assert_equal "$(grep -oE 'ERROR: .*' <<<"$stderr")" $'ERROR: up\nERROR: down'
    run -0 ds-filter -c filter.conf -o 'LogLevel 2' < <(record a x)
    assert_output --partial 'ERROR: chatter'
}

@test "parameter blocks hold, find and give up their pairs" {
    probe 'Generate fn=blocks'
    run -0 ds-filter -c filter.conf < <(record http://h/p x)
    assert_json .fields '{"pairs":"n=\"7\" b=\"two words\"","from":"h"}'
}

@test "a missing library or function is an error with its line" {
    echo 'Init fn=load-modules shlib=none.so funcs=a' >filter.conf
    run -2 ds-filter -c filter.conf </dev/null
    assert_output --partial 'filter.conf:1: cannot load'
    echo "Init fn=load-modules shlib=$PLUGINS/probe.so funcs=absent" >filter.conf
    run -2 ds-filter -c filter.conf </dev/null
    assert_output --partial 'has no function absent'
}

@test "a run calls Setup and Shutdown once, unless a MetaData line calls a plug-in" {
    put docs/a.txt word
    put docs/private/b.txt word
    phases=('Setup fn=announce text=up level=1' 'Shutdown fn=announce text=down level=1')
    probe "${phases[@]}" 'MetaData fn=filter-by-regex src=path deny=/private/' 'Data fn=obey'
    run -0 ds-run -c filter.conf docs
    assert_equal "$(grep -oE 'ERROR: .*' <<<"$output")" $'ERROR: up\nERROR: down'
    assert_hits seen:yes docs/a.txt

    probe "${phases[@]}" 'MetaData fn=announce text=early level=2'
    run -0 ds-run -c filter.conf docs
    assert_equal "$(grep -c 'ERROR: up' <<<"$output") $(grep -c 'ERROR: down' <<<"$output")" '2 2'
}

@test "a plug-in may include each header of the robot, and its messages reach robot.log" {
    read -ra flags < <(pkg-config --cflags ds-robotapi)
    for header in {cscinfo,csmem,filterrules,robotapi}.h base/systems.h libcs/{adt,cs,csidcf,getopt,log,pblock}.h; do
        printf '#include "%s"\n' "$header" | tee -a complain.c | cc "${flags[@]}" -ansi -pedantic -Werror -fsyntax-only -x c -
    done
    cat >>complain.c <<'END'
#include <stdlib.h>
int complain(pblock* pb, CSFilter* csf, CSResource* csr) {
    char* line = NULL;
    cslog_error(1, 1, ("<URL:%s>: %s\n", csr->url, (line = cslog_linestr("two\r\nlines\n"))));
    free(line);
    return REQ_PROCEED;
}
END
    cc "${flags[@]}" -ansi -pedantic -Werror -shared -o complain.so complain.c
    printf '%s\n' 'Init fn=load-modules shlib=complain.so funcs=complain' 'Data fn=complain' >filter.conf
    put docs/a.txt word
    ds-run -c filter.conf docs
    assert_regex "$(<.ds/robot.log)" '^\[.*\] ERROR: <URL:file:.*/a.txt>: two lines$'
}
