#include "cli/embed/embed_stage.hpp"

#include "base/log.hpp"
#include "base/utf8.hpp"
#include "cli/stage.hpp"
#include "embed/embedder.hpp"
#include "ingest/index_feed.hpp"
#include "ingest/record_vectors.hpp"
#include "search/passages.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

using namespace std::chrono_literals;

// Copies, and pages with a common notice, share passages. This many are remembered.
constexpr size_t most_remembered_codes = 20'000;
constexpr size_t most_waiting_records = 256;

class EmbedStage : public Stage {
public:
    EmbedStage(const Store& store, EmbedServer server, const std::optional<Secret>& key,
               bool is_within_run)
        : embedder_(std::move(server), key), is_within_run_(is_within_run) {
        if (std::filesystem::exists(store.ledger())) {
            ledger_.emplace(store.ledger(), Ledger::Access::read);
        }
    }

    bool has_failed() const { return has_failed_; }

private:
    struct Waiting {
        Record record;
        std::optional<std::vector<uint64_t>> keys;  // none if the record has no document
    };

    // Records keep their order, so those without text wait too.
    void take(Record& record, std::string_view line) override {
        const bool has_text =
            record.op == Op::put && record.fields && record.kind != PageKind::control;
        if (has_failed_ || (!has_text && waiting_.empty())) {
            return forward(line);
        }
        Waiting& waiting = waiting_.emplace_back(Waiting{std::move(record)});
        if (has_text) {
            attempt([&] { want_vectors(waiting); });
        }
        if (has_failed_ || wanted_.size() >= batch_texts ||
            waiting_.size() >= most_waiting_records) {
            send_waiting();
        }
    }

    void idle(const LineReader& input) override {
        if (!waiting_.empty() && !input.readable(20ms)) {
            send_waiting();
        } else if (waiting_.empty()) {
            Stage::idle(input);
        }
    }

    void finish() override { send_waiting(); }

    void attempt(const std::function<void()>& step) {
        try {
            step();
        } catch (const Error& error) {
            if (error.exit() != Exit::incomplete) {
                throw;
            }
            log_error(fmt::format("{}; {}", error.what(),
                                  is_within_run_ ? "the next run goes on from here"
                                                 : "the other records pass on without vectors"));
            has_failed_ = true;
        }
    }

    void want_vectors(Waiting& waiting) {
        const std::string url = identity_of(waiting.record.url);
        const std::string packed = pack_document(waiting.record);
        std::vector<std::string> texts = embedded_texts(unpack_document(packed), url);
        const std::vector<uint64_t>& keys = waiting.keys.emplace(passage_keys(texts));

        const Vectors old = Vectors::unpack(ledger_ ? VectorLog(*ledger_).latest(url) : "");
        for (size_t i = 0, count = old.model.is_same_as(embedder_.model()) ? old.keys.size() : 0;
             i < count; ++i) {
            codes_[old.keys[i]] = old.code(i);
        }
        for (size_t i = 0; i < keys.size(); ++i) {
            if (codes_.try_emplace(keys[i]).second) {
                wanted_.push_back(std::move(texts[i]));
            }
        }
    }

    // A passage that the server refuses gets a vector that is close to nothing.
    void fetch_wanted() {
        const std::vector<UnitVector> vectors = embedder_.embed(wanted_);
        const std::vector<uint64_t> keys = passage_keys(wanted_);
        for (size_t i = 0; i < keys.size(); ++i) {
            if (vectors[i].empty()) {
                warn(
                    "the model server refuses the passage that starts with \"{}\", so only its "
                    "words find it",
                    utf8_prefix(wanted_[i], 60));
            }
            codes_[keys[i]] = vectors[i].empty() ? std::string(embedder_.model().dimensions, '\0')
                                                 : quantised(vectors[i]);
        }
    }

    void send_waiting() {
        if (!has_failed_) {
            attempt([&] { fetch_wanted(); });
        }
        for (auto& [record, keys] : waiting_) {
            if (keys && !has_failed_) {
                Vectors vectors{embedder_.model(), std::move(*keys)};
                std::ranges::for_each(vectors.keys,
                                      [&](uint64_t key) { vectors.codes += codes_[key]; });
                set_vectors(record, vectors);
            }
            emit(record);
        }
        flush();
        waiting_.clear();
        wanted_.clear();
        if (codes_.size() > most_remembered_codes) {
            codes_.clear();
        }
    }

    Embedder embedder_;
    bool is_within_run_;
    std::optional<Ledger> ledger_;
    std::vector<Waiting> waiting_;
    std::vector<std::string> wanted_;
    std::unordered_map<uint64_t, std::string> codes_;  // by the passage's key
    bool has_failed_ = false;
};

}  // namespace

Exit embed_records(const Context& context) {
    const Config config = context.load_config();
    const EmbedServer server = embed_server_for(context.store, config);
    if (server.url.empty()) {
        fail(
            "name the model server with an Embed line, as in -o 'Embed http://127.0.0.1:8081 "
            "MODEL'");
    }
    EmbedStage stage(
        context.store, server,
        config.embed_key ? config.embed_key : remembered_embed_key(context.store, server.url),
        context.within_run);
    const Exit exit = stage.run();
    return worse_of(exit, stage.has_failed() ? Exit::incomplete : Exit::done);
}

}  // namespace ds
