// ds-erase: remove documents from every file of the store, and keep them out.
#include "cli/erase/erasing.hpp"

int main(int argc, char** argv) {
    ds::CommandLine line("ds-erase", "URL|PATH|PATTERN...",
                         "Remove documents from every file of the store, and keep them out.");
    bool undo = false;
    bool list = false;
    bool dont_ask = false;
    line.flag("--undo", undo, "Let later runs index these documents again");
    line.flag("--list", list, "List what is kept out");
    line.flag("-w,--yes", dont_ask, "Do not ask before erasing a folder or a pattern");
    line.allow_several_domains();

    return line.run(argc, argv, [&](ds::Context& context) {
        ds::require_exclusive({undo, list}, "--undo and --list");
        return undo   ? ds::undo_erasures(context)
               : list ? ds::list_erasures(context)
                      : ds::erase_documents(context, !dont_ask);
    });
}
