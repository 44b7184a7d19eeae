// ds-show: print stored documents.
#include "cli/reader_option.hpp"
#include "cli/show/documents.hpp"
#include "index/format/lost_pages.hpp"
#include "search/opensearch/engine.hpp"

int main(int argc, char** argv) {
    ds::CommandLine line("ds-show", "URL|PATH...", "Print stored documents.");
    std::string format;
    line.option("--format", "markdown|text|json", format, "The output format (default: markdown)");
    ds::ReaderOption reader;
    reader.add_to(line);
    line.allow_several_domains();
    line.allow_index_addresses();
    return line.run(argc, argv, [&](ds::Context& context) {
        ds::survive_lost_pages();
        return ds::show_documents(context, format, reader.look_up(), ds::open_cluster);
    });
}
