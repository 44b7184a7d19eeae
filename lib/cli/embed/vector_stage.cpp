#include "cli/embed/vector_stage.hpp"

#include <thread>

#include "cli/stage.hpp"
#include "ingest/index_feed.hpp"
#include "ingest/record_vectors.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

using namespace std::chrono_literals;

constexpr size_t most_unstored_bytes = size_t{32} << 20;
constexpr auto least_visit_interval = 1s;

// Storing takes at most a tenth of the time.
constexpr int visit_share = 10;

class VectorStage : public Stage {
public:
    explicit VectorStage(const Store& store)
        : store_(store), ledger_(store.ledger(), Ledger::Access::write) {}

private:
    void take(Record& record, std::string_view /*line*/) override {
        if (std::optional<Vectors> vectors = vectors_in(record.unknown)) {
            bytes_ += record.url.size() + vectors->codes.size();
            unstored_.emplace_back(identity_of(record.url), std::move(*vectors));
        }
        if (bytes_ >= most_unstored_bytes || Clock::now() >= due_) {
            finish();
        }
    }

    void idle(const LineReader& input) override {
        if (unstored_.empty()) {
            Stage::idle(input);
        } else if (!input.readable(std::chrono::ceil<std::chrono::milliseconds>(
                       std::max<Clock::duration>(due_ - Clock::now(), 0s)))) {
            finish();
        }
    }

    void finish() override {
        while (!unstored_.empty() && !try_visit(store_, [&] { store_all(); })) {
            std::this_thread::sleep_for(100ms);
        }
    }

    // The indexes keep their settings, because a later run may have changed them meanwhile.
    void store_all() {
        const auto start = Clock::now();
        IndexFeed feed(ledger_, store_, Config(), IndexFeed::Start::as_it_is);
        ledger_.begin();
        for (auto& [url, vectors] : std::exchange(unstored_, {})) {
            store_vectors(ledger_, url, std::move(vectors));
        }
        ledger_.commit();
        feed.publish().require_current();
        bytes_ = 0;
        due_ = Clock::now() + std::max<Clock::duration>(least_visit_interval,
                                                        visit_share * (Clock::now() - start));
    }

    Store store_;
    Ledger ledger_;
    std::vector<std::pair<std::string, Vectors>> unstored_;
    size_t bytes_ = 0;
    Clock::time_point due_ = Clock::now() + least_visit_interval;
};

}  // namespace

Exit index_vectors(const Context& context) {
    return VectorStage(context.store).run();
}

}  // namespace ds
