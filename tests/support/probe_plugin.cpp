// A plug-in in C++ that does what a record's text or its parameters say.
#include <libcs/log.h>
#include <robotapi.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

extern "C" int obey(pblock* /*pb*/, CSFilter* /*csf*/, CSResource* csr) {
    static bool restarted = false;
    const std::string text = SOIF_Findval(csr->rd, "body");
    const auto says = [&](const char* word) { return text.rfind(word, 0) == 0; };
    if (says("crash")) {
        std::raise(SIGSEGV);
    } else if (says("exit")) {
        std::exit(0);
    } else if (says("hang")) {
        pause();
    } else if (says("loop") || (says("restart") && !restarted)) {
        restarted = true;
        return REQ_RESTART;
    }
    libcs_pblock_nvinsert("seen", "yes", csr->sources);
    return says("deny")    ? REQ_DENY
           : says("abort") ? REQ_ABORTED
           : says("quit")  ? REQ_EXIT
                           : REQ_PROCEED;
}

extern "C" int announce(pblock* pb, CSFilter* /*csf*/, CSResource* /*csr*/) {
    std::puts("this must not get among the records");
    cslog_error(1, std::atoi(libcs_pblock_findval("level", pb)),
                ("%s\n", libcs_pblock_findval("text", pb)));
    return REQ_NOACTION;
}

extern "C" int blocks(pblock* /*pb*/, CSFilter* /*csf*/, CSResource* csr) {
    pblock* own = libcs_pblock_create(4);
    libcs_pblock_str2pblock("a=1 b=\"two words\"", own);
    libcs_pblock_nninsert("n", 7, own);
    libcs_param_free(libcs_pblock_remove("A", own));
    char* pairs = libcs_pblock_pblock2str(own, nullptr);
    SOIF_InsertStr(csr->rd, "pairs", pairs);
    std::free(pairs);
    libcs_pblock_free(own);

    SOIF_InsertStr(csr->rd, "from", libcs_pblock_findval("host", csr->sources));
    SOIF_Remove(csr->rd, "body");
    return REQ_PROCEED;
}
