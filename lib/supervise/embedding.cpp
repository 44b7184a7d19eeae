#include "supervise/embedding.hpp"

#include "base/log.hpp"
#include "embed/embedder.hpp"
#include "ingest/index_feed.hpp"
#include "ledger/vector_log.hpp"
#include "supervise/pipeline.hpp"

namespace ds {
namespace {

// No source is to blame for a model server.
constexpr SourceId no_source = -1;

void check_model(const Store& store, const EmbedServer& server, const Config& config,
                 Ledger& ledger) {
    const VectorModel model =
        Embedder(server,
                 config.embed_key ? config.embed_key : remembered_embed_key(store, server.url))
            .model();
    const auto adopt = [&] {
        IndexFeed feed(ledger, store, config, IndexFeed::Start::as_it_is);
        ledger.begin();
        VectorLog(ledger).adopt(model);
        ledger.commit();
        feed.publish().require_current();
    };
    if (!try_visit(store, adopt)) {
        throw Locked(fmt::format("another program is writing to {}; try again when it has ended",
                                 store.folder().string()));
    }
}

// One pass is not enough if documents change meanwhile, or if the first vectors show that the
// server has another model now.
std::optional<Stop> embed_all(const Store& store, const EmbedServer& server,
                              const Environment& environment, Ledger& ledger) {
    using namespace std::chrono_literals;
    const Stages stages = embedding_stages();
    const auto lacking = [&] { return VectorLog(ledger).lacking(server.model_name()); };

    std::string status;
    Clock::time_point next_count;
    const auto progress = [&] {
        if (const auto start = Clock::now(); start >= next_count) {
            status = fmt::format("embedding: {} to go", counted(lacking().size(), "document"));
            next_count = start + 20 * (Clock::now() - start);
        }
        return status;
    };

    SignalWatch signals;
    for (std::vector<PageId> before, left = lacking(); !left.empty() && left != before;
         before = std::exchange(left, lacking())) {
        if (std::optional<Stop> stop = run_stages(stages, environment, signals, progress)) {
            stop->message =
                fmt::format("{} in {} can be found only by words so far: {}",
                            counted(lacking().size(), "document"), store.domain, stop->message);
            return stop;
        }
    }
    return std::nullopt;
}

}  // namespace

void run_embedding(const Store& store, const Config& config, const RunOptions& options,
                   bool checks_model, Summary& summary) {
    try {
        const EmbedServer server = embed_server_for(store, config);
        if (server.url.empty()) {
            return checks_model ? fail("--embed needs an Embed line in the configuration") : void();
        }
        Ledger ledger(store.ledger(), Ledger::Access::write);
        const std::optional<Fd> lock = try_lock(lock_path(store, Role::embedder));
        if (!lock) {
            return note("another ds-run is embedding the documents of {}", store.folder().string());
        }
        if (checks_model) {
            check_model(store, server, config, ledger);
        }
        if (const std::optional<Stop> stop =
                embed_all(store, server, environment_for(store, config, options), ledger)) {
            summary.add_problem(no_source, stop->message);
            summary.fatal = summary.fatal || stop->exit == Exit::fatal;
            summary.interrupted = stop->interrupted;
        }
    } catch (const Error& error) {
        summary.add_problem(no_source, error.what());
        summary.fatal = summary.fatal || error.exit() == Exit::fatal;
    }
}

Process start_embedding(const Store& store, const Config& config, const RunOptions& options) {
    return Process({.words = {own_folder() / "ds-run", "--embed", "-q"},
                    .environment = environment_for(store, config, options),
                    .inherits_environment = true});
}

}  // namespace ds
