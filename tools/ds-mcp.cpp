// ds-mcp: offer search to an assistant, over standard input and output.
#include "base/deadline.hpp"
#include "base/stream.hpp"
#include "cli/reader_option.hpp"
#include "cli/search/ranking_options.hpp"
#include "cli/search/searched.hpp"
#include "embed/query_meanings.hpp"
#include "index/format/lost_pages.hpp"
#include "search/opensearch/engine.hpp"
#include "serve/mcp/protocol.hpp"

namespace ds {
namespace {

constexpr Seconds time_limit{20};

Exit mcp_tool(const Context& context, const RankingOptions& ranking, const ReaderOption& as) {
    survive_lost_pages();
    const Config config = context.load_config();
    SearchService service(searched_stores(context, config, context.domains),
                          ranking.fresh_synonyms(context, config), open_cluster);
    const auto meanings = open_meanings(config, service.stores());

    LineReader input(STDIN_FILENO, '\n', longest_body);
    Output output;
    while (const auto line = input.next()) {
        if (trim(line->text).empty() && !line->too_long) {
            continue;
        }
        // The session may be long, and the reader may leave a group meanwhile.
        const std::optional<ReaderIdentity> reader = as.look_up();
        const Library library{service,
                              reader ? &*reader : nullptr,
                              {.weights = ranking.weights(), .meanings = meanings.get()}};
        const Deadline deadline(time_limit);
        if (const McpReply reply = answer_mcp(library, line->text, nullptr); !reply.json.empty()) {
            output.line(reply.json);
            output.flush();
        }
    }
    return Exit::done;
}

}  // namespace
}  // namespace ds

int main(int argc, char** argv) {
    ds::CommandLine line("ds-mcp", "",
                         "Offer search to an assistant, over standard input and output.");
    ds::RankingOptions ranking;
    ranking.add_to(line);
    ds::ReaderOption reader;
    reader.add_to(line);
    line.allow_several_domains();
    line.allow_index_addresses();

    return line.run(argc, argv,
                    [&](ds::Context& context) { return ds::mcp_tool(context, ranking, reader); });
}
