// ds-ole: print what the Word, Excel, PowerPoint or Outlook file on standard input holds.
//
// extract/office/ole_entries.hpp describes the output. Exit status 1 means that the file is
// damaged.
#include <cstdio>

#include <glib.h>

#include "base/error.hpp"
#include "base/file.hpp"
#include "extract/ole/documents.hpp"

int main() {
    // libgsf's own complaints are meant for programmers.
    g_log_set_default_handler([](auto...) {}, nullptr);
    try {
        ds::print_document(ds::MappedFile("/dev/stdin").bytes());
        return 0;
    } catch (const ds::Damaged&) {
        std::fputs("a record reaches beyond the end of its stream\n", stderr);
    } catch (const ds::Error& error) {
        std::fprintf(stderr, "%s\n", error.what());
    }
    return 1;
}
