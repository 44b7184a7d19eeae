#include "supervise/folder_check.hpp"

#include <atomic>
#include <deque>
#include <future>
#include <thread>

#include "base/owner.hpp"
#include "crawl/settle.hpp"
#include "crawl/tickets.hpp"
#include "erasure/erasures.hpp"
#include "process/worker.hpp"
#include "scope/rules.hpp"
#include "source/fetcher.hpp"

namespace ds {
namespace {

// Beyond this time the stages are faster, and only they show progress and react to SIGTERM.
constexpr Seconds longest_check{1};
constexpr size_t most_ahead = 32;

// Lists folders on a thread of its own, as ds-fetch would.
class FolderReader {
public:
    FolderReader(const Store& store, Config config)
        : config_(std::move(config)),
          scope_(config_),
          fetcher_({{std::filesystem::absolute(store.root), store.domain}},
                   [this](const Record& record) { keep(record); }) {}

    // The result is nothing unless the folder could be listed, and in one record.
    std::future<std::optional<Record>> list(Record ticket) {
        const auto task = std::make_shared<std::packaged_task<std::optional<Record>()>>(
            [this, ticket = std::move(ticket)] {
                try {
                    fetcher_.take(ticket, scope_);
                } catch (const NeedsStages&) {
                    listing_.reset();
                }
                --unfinished_;
                return std::exchange(listing_, std::nullopt);
            });
        auto result = task->get_future();
        ++unfinished_;
        worker_.submit([task] { (*task)(); });
        return result;
    }

    bool is_idle() const { return unfinished_ == 0; }

private:
    struct NeedsStages : std::exception {};

    void keep(const Record& record) {
        if (record.part || !record.reason || record.reason->code != code::listing) {
            throw NeedsStages();
        }
        listing_ = record;
        listing_->reason->stage = "ds-fetch";
    }

    Config config_;
    Scope scope_;
    Fetcher fetcher_;
    std::optional<Record> listing_;
    std::atomic<size_t> unfinished_ = 0;
    Worker worker_{most_ahead + 1};
};

// A listing may hang on a network file system, so the run does not wait for a busy reader.
void dismiss(FolderReader* reader) {
    std::unique_ptr<FolderReader> owned(reader);
    if (!owned->is_idle()) {
        std::thread([busy = std::move(owned)] {}).detach();
    }
}

void settle_folders(RunLog& log, const Store& store, Settler& settler) {
    const RunState run = log.state();
    const Erasures erasures = Erasures::of(store);
    const Owner<FolderReader, dismiss> reader(
        new FolderReader(store, settler.frontier().scope().config()));
    std::deque<std::pair<PageId, std::future<std::optional<Record>>>> ahead;
    int64_t asked = run.issued;
    for (const auto end = Clock::now() + longest_check; Clock::now() < end; ahead.pop_front()) {
        for (const auto& [place, id] : log.queued(asked, most_ahead - ahead.size())) {
            Page page = log.ledger().find(id);
            if (!page.url.ends_with('/') || !traits_of(page.url).is_mounted ||
                erasures.covers(page.url)) {
                break;
            }
            ahead.emplace_back(
                id, reader->list(ticket_record(run, std::move(page), log.visit(id).value())));
            asked = place;
        }
        if (ahead.empty() || ahead.front().second.wait_until(end) != std::future_status::ready) {
            break;
        }
        const std::optional<Record> listing = ahead.front().second.get();
        if (!listing) {
            break;
        }
        settler.settle(log.visit(ahead.front().first).value(), *listing);
    }
}

}  // namespace

bool has_only_plain_trees(const Config& config) {
    const auto is_plain_tree = [](const Source& source) {
        return is_file_tree(source) && traits_of(source.prefix).is_mounted && source.alias.empty();
    };
    return config.aliases.empty() && !needs_filtering(config) &&
           std::ranges::all_of(config.sources, is_plain_tree);
}

void check_folders(RunLog& log, const Store& store, const Config& config) {
    const Fd lock = lock_store(store, Role::writer);
    log.ledger().begin();
    Settler settler(log, config);
    settle_folders(log, store, settler);
    settler.wrap_up();
    log.ledger().commit();
}

}  // namespace ds
