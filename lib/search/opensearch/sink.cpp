#include "search/opensearch/sink.hpp"

#include "base/log.hpp"
#include "record/record.hpp"
#include "search/opensearch/document.hpp"
#include "search/opensearch/outline.hpp"
#include "search/workers.hpp"

namespace ds {
namespace {

constexpr size_t bulk_bytes = size_t{4} << 20;
constexpr size_t bulk_items = 5000;
constexpr int64_t version_conflict = 409;
// A document's version has the generation in its high bits and the change's number in its low bits,
// so that a delayed request cannot replace a newer document.
constexpr unsigned change_bits = 40;

class ClusterSink : public IndexSink {
public:
    ClusterSink(const ClusterAddress& address, std::string worker)
        : client_(address, address.timeout), state_{std::move(worker)} {}

    std::optional<Manifest> manifest() override {
        exists_ = index_exists(client_);
        if (!exists_) {
            return std::nullopt;
        }
        const ClusterReply reply = read_state();
        if (!reply.is_success()) {
            return std::nullopt;
        }
        note_version(reply.json);
        state_.generation = static_cast<uint64_t>(reply.json["_source"]["generation"].integer());
        return decode_state(reply.json["_source"]).manifest;
    }

    uint64_t verify() override {
        // Only warn: a missing worker is not this worker's fault, and no rebuild would help.
        if (const auto absent =
                absent_workers_of(count_by_worker().json["aggregations"]["workers"]);
            !absent.empty()) {
            warn("{} has never been written to by {}; run ds-run with each missing --shard",
                 client_.address().name, name_workers(absent));
        }
        const ClusterReply reply = client_.require("POST", "/_count", own_documents("null"));
        require_all_shards(reply);
        return static_cast<uint64_t>(reply.json["count"].integer());
    }

    void start(Manifest manifest) override {
        if (!exists_) {
            create_index(client_);
        } else if (state_.generation == 0) {
            require_same_division();
        }
        update_mapping(client_);
        encoder_ = std::make_unique<DocumentEncoder>(manifest.settings);
        state_.manifest = std::move(manifest);
        rebuilds_ = state_.manifest.watermark == 0;
        if (rebuilds_) {
            ++state_.generation;
            state_.filling = true;
            write_state();
        }
    }

    void apply(uint64_t change, std::string url, std::string blob,
               const Provenance& provenance) override {
        std::string lines =
            fmt::format(R"({{"{}":{{"_id":"{}{}","version":{},"version_type":"external_gte"}}}})"
                        "\n",
                        blob.empty() ? "delete" : "index", state_.worker, digest_of(url),
                        state_.generation << change_bits | change);
        if (!blob.empty()) {
            JsonWriter json(lines);
            json.begin_object().member("worker", state_.worker);
            encoder_->encode(url, blob, provenance, json.member("generation", state_.generation));
            json.end_object();
            lines += '\n';
        }
        bytes_ += lines.size();
        items_.push_back({std::move(url), std::move(lines)});
        if (bytes_ >= bulk_bytes || items_.size() >= bulk_items) {
            send_items();
        }
    }

    void prepare() override {
        send_items();
        refresh();
        if (rebuilds_) {
            delete_older_generations();
            rebuilds_ = false;
        }
    }

    void commit(uint64_t watermark) override {
        state_.manifest.watermark = watermark;
        state_.filling = false;
        write_state();
    }

    // A cluster keeps a deleted document until all its replicas are known to have the deletion,
    // which it checks twice a minute.
    void compact() override {
        constexpr Seconds longest_wait{120};
        const auto deleted = [&] {
            return client_.require("GET", "/_stats/docs")
                .json["_all"]["total"]["docs"]["deleted"]
                .integer();
        };
        client_.require("PUT", "/_settings", R"({"index.merge.policy.expunge_deletes_allowed":0})");
        BackOff back_off(longest_wait);
        do {
            client_.require("POST", "/_flush?force=true");
            require_all_shards(client_.require("POST", "/_forcemerge?only_expunge_deletes=true"));
            refresh();
            if (deleted() == 0) {
                client_.require("POST", "/_flush?force=true");
                return;
            }
        } while (back_off.wait());
        client_.outage("it still keeps deleted documents on its disks");
    }

private:
    struct Item {
        std::string url;
        std::string lines;
    };

    ClusterReply count_by_worker() {
        return search_whole(
            client_, "/_search",
            R"("size":0,"aggs":{"workers":{"terms":{"field":"worker","size":4096}}})");
    }

    void require_same_division() {
        const ClusterReply reply = count_by_worker();
        StringSet others = divisions_of(reply.json["aggregations"]["workers"]);
        others.erase(std::string(cut(state_.worker, 'f').second));
        if (!others.empty()) {
            fail("{} was filled {}, so its documents would be there twice; use another index",
                 client_.address().name,
                 others.begin()->empty() ? "without --shard" : "with --shard K/" + *others.begin());
        }
    }

    std::string state_path() const { return "/_doc/state" + state_.worker; }

    ClusterReply read_state() {
        ClusterReply reply = client_.ask("GET", state_path() + "?preference=_primary_first");
        if (!reply.is_success() && reply.status != status::not_found) {
            client_.refused(reply);
        }
        return reply;
    }

    void note_version(const JsonValue& reply) {
        condition_ = fmt::format("if_seq_no={}&if_primary_term={}", reply["_seq_no"].integer(),
                                 reply["_primary_term"].integer());
    }

    // The write succeeds only if the state is still the one that was read, so that ds notices if
    // the index was replaced meanwhile.
    void write_state() {
        const std::string body = encode_state(state_);
        ClusterReply reply =
            client_.ask("PUT", fmt::format("{}?refresh=true&{}", state_path(), condition_), body);
        if (reply.status == version_conflict) {
            // An earlier attempt may have succeeded although its answer was lost.
            reply = read_state();
            if (!reply.is_success() || encode_state(decode_state(reply.json["_source"])) != body) {
                client_.outage("somebody else has changed the index meanwhile");
            }
        } else if (!reply.is_success()) {
            client_.refused(reply);
        }
        note_version(reply.json);
    }

    void require_all_shards(const ClusterReply& reply) const {
        if (reply.json["_shards"]["failed"].integer() > 0) {
            client_.outage("not all of its shards answer");
        }
    }

    // The cluster stops using a replica that fails, so a retry soon succeeds.
    void refresh() {
        BackOff back_off(client_.address().timeout);
        ClusterReply reply;
        do {
            reply = client_.require("POST", "/_refresh");
        } while (reply.json["_shards"]["failed"].integer() > 0 && back_off.wait());
        require_all_shards(reply);
    }

    std::string own_documents(std::string_view below_generation) const {
        return fmt::format(R"({{"query":{{"bool":{{"filter":[{{"term":{{"worker":"{}"}}}},
            {{"exists":{{"field":"stemmed"}}}},{{"range":{{"generation":{{"lt":{}}}}}}}]}}}}}})",
                           state_.worker, below_generation);
    }

    void delete_older_generations() {
        constexpr int64_t at_once = 50'000;
        const std::string query = own_documents(std::to_string(state_.generation));
        BackOff back_off(client_.address().timeout);
        while (state_.generation > 1) {
            const ClusterReply reply = client_.require(
                "POST",
                fmt::format("/_delete_by_query?conflicts=proceed&refresh=true&max_docs={}",
                            at_once),
                query);
            const bool whole =
                reply.json["failures"].items().empty() && !reply.json["timed_out"].boolean();
            if (whole && reply.json["total"].integer() == 0) {
                return;
            }
            if (reply.json["deleted"].integer() == 0 && !back_off.wait()) {
                client_.outage("the documents from before the rebuild could not be deleted");
            }
        }
    }

    // Posts as many of the first items as fit in one request, and returns their number with the
    // reply. A proxy often allows smaller requests than the cluster does.
    std::pair<size_t, ClusterReply> post_items() {
        constexpr long too_large = 413;
        while (true) {
            std::string body;
            size_t count = 0;
            do {
                body += items_[count++].lines;
            } while (count < items_.size() && body.size() + items_[count].lines.size() <= room_);
            ClusterReply reply =
                client_.ask("POST", "/_bulk?filter_path=items.*.status,items.*.error", body);
            if (reply.is_success()) {
                return {count, std::move(reply)};
            }
            if (reply.status != too_large) {
                client_.refused(reply);
            }
            if (count == 1) {
                fail(
                    "{} refuses a request of {} bytes, which {} needs; raise the size limit of the "
                    "cluster or its proxy",
                    client_.address().name, body.size(), items_.front().url);
            }
            room_ = body.size() / 2;
        }
    }

    // Sends one request. Keeps the items that are unsent or failed temporarily, and returns the
    // cause of the last such failure.
    std::string try_items() {
        const auto [count, reply] = post_items();
        const std::vector<JsonValue> results = reply.json["items"].items();
        if (results.size() != count) {
            client_.outage(fmt::format("its answer covers only {} of {}", results.size(),
                                       counted(count, "document")));
        }

        std::vector<Item> again;
        std::string cause;
        for (size_t i = 0; i < results.size(); ++i) {
            const JsonValue result =
                results[i]["index"] ? results[i]["index"] : results[i]["delete"];
            const int64_t status = result["status"].integer();
            if (!result["error"] || status == version_conflict) {
                continue;
            }
            cause = fmt::format("status {} {}", status, describe_cluster_error(result["error"]));
            if (!may_pass(status)) {
                fail("{} refused {}: {}", client_.address().name, items_[i].url, cause);
            }
            again.push_back(std::move(items_[i]));
        }
        std::ranges::move(std::span(items_).subspan(count), std::back_inserter(again));
        items_ = std::move(again);
        return cause;
    }

    void send_items() {
        BackOff back_off(client_.address().timeout);
        while (!items_.empty()) {
            const std::string cause = try_items();
            if (!cause.empty() && !back_off.wait()) {
                client_.outage(cause);
            }
        }
        bytes_ = 0;
    }

    ClusterClient client_;
    ClusterState state_;
    std::string condition_ = "op_type=create";
    bool exists_ = false;
    bool rebuilds_ = false;
    std::unique_ptr<DocumentEncoder> encoder_;
    std::vector<Item> items_;
    size_t bytes_ = 0;
    size_t room_ = 2 * bulk_bytes;
};

}  // namespace

std::unique_ptr<IndexSink> cluster_sink(const IndexAddress& address, std::string worker,
                                        std::optional<Seconds> timeout) {
    ClusterAddress parsed = parse_cluster_address(address);
    parsed.timeout = timeout.value_or(parsed.timeout);
    return std::make_unique<ClusterSink>(parsed, std::move(worker));
}

}  // namespace ds
