#include "embed/query_meanings.hpp"

#include <mutex>

#include "base/utf8.hpp"
#include "embed/client.hpp"
#include "record/record.hpp"

namespace ds {
namespace {

using namespace std::chrono_literals;

// After a time-out, searches do not wait for the server for this long.
constexpr auto rest_after_timeout = 3s;
constexpr size_t longest_embedded_query = 1000;

// The first is also the probe, and all but the first get the prefix for documents.
constexpr auto decoys = std::to_array<std::string_view>(
    {probe_text, "asdf qwerty zxcv", "blorf snargle wibbet flumph", "lorem ipsum dolor sit amet"});

class QueryMeanings : public MeaningSource {
public:
    QueryMeanings(const Config& config, std::span<const SearchedStore> stores)
        : own_(config.tuning.embed),
          key_(config.embed_key),
          stores_(stores.begin(), stores.end()) {}

    std::optional<QueryMeaning> meaning_of(std::string_view text,
                                           const EmbedServer& kept) override {
        const EmbedServer& server = own_.url.empty() ? kept : own_;
        if (server.url.empty()) {
            return std::nullopt;
        }
        Connection connection = take_connection(server);
        QueryMeaning meaning = ask(connection, text);
        const std::lock_guard lock(mutex_);
        idle_.push_back(std::move(connection));
        return meaning;
    }

private:
    struct Connection {
        EmbedClient client;
        std::vector<UnitVector> decoys;
    };

    Connection take_connection(const EmbedServer& server) {
        const std::lock_guard lock(mutex_);
        if (Clock::now() < resting_until_) {
            throw Error(last_timeout_, Exit::incomplete);
        }
        std::erase_if(idle_, [&](const Connection& one) { return one.client.server() != server; });
        if (idle_.empty()) {
            return {{server, key_for(server)}};
        }
        Connection connection = std::move(idle_.back());
        idle_.pop_back();
        return connection;
    }

    std::optional<Secret> key_for(const EmbedServer& server) const {
        std::optional<Secret> key = own_.url.empty() ? std::nullopt : key_;
        for (const SearchedStore& searched : stores_) {
            key = key ? key : remembered_embed_key(searched.store, server.url);
        }
        return key;
    }

    // The probe goes with every query, because the server may have another model at any time.
    QueryMeaning ask(Connection& connection, std::string_view text) {
        EmbedClient& client = connection.client;
        const EmbedServer& server = client.server();
        std::vector<std::string> inputs{
            server.query_prefix + std::string(utf8_prefix(text, longest_embedded_query)),
            std::string(probe_text)};
        for (const std::string_view decoy :
             std::span(decoys).subspan(connection.decoys.empty() ? 1 : decoys.size())) {
            inputs.push_back(server.document_prefix + std::string(decoy));
        }

        std::vector<UnitVector> vectors;
        try {
            vectors = client.ask(inputs, server.query_timeout);
        } catch (const EmbedFailure& failure) {
            const std::lock_guard lock(mutex_);
            last_timeout_ = failure.what();
            resting_until_ =
                Clock::now() + (failure.status == status::timed_out ? rest_after_timeout : 0s);
            throw;
        }
        QueryMeaning meaning{client.model_with(vectors[1]), std::move(vectors[0]), -1};
        if (connection.decoys.empty()) {
            connection.decoys.assign(vectors.begin() + 1, vectors.end());
        } else if (!client.model_with(connection.decoys.front()).is_same_as(meaning.model)) {
            connection.decoys.clear();
            return ask(connection, text);
        }
        for (const UnitVector& decoy : connection.decoys) {
            meaning.chance = std::max(meaning.chance, cosine(meaning.vector, decoy));
        }
        return meaning;
    }

    EmbedServer own_;
    std::optional<Secret> key_;
    std::vector<SearchedStore> stores_;

    std::mutex mutex_;
    std::vector<Connection> idle_;
    Clock::time_point resting_until_;
    std::string last_timeout_;
};

}  // namespace

std::unique_ptr<MeaningSource> open_meanings(const Config& config,
                                             std::span<const SearchedStore> stores) {
    return std::make_unique<QueryMeanings>(config, stores);
}

}  // namespace ds
