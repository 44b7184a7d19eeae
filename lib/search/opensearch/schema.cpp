#include "search/opensearch/schema.hpp"

#include "base/base64.hpp"
#include "base/hash.hpp"
#include "base/json_writer.hpp"
#include "base/utf8.hpp"
#include "query/weights.hpp"
#include "record/record.hpp"

namespace ds {
namespace {

constexpr size_t longest_keyword = 8192;
constexpr size_t tag_digits = 8;

constexpr std::string_view analysis_settings = R"raw({
    "tokenizer": {"spaces": {"type": "whitespace", "max_token_length": 65536}},
    "filter": {"places": {"type": "pattern_capture", "patterns": ["([^|]+)"],
                          "preserve_original": false}},
    "analyzer": {"plain": {"tokenizer": "spaces"},
                 "placed": {"tokenizer": "spaces", "filter": ["places"]}}})raw";

constexpr std::string_view zone_mapping = R"({"properties": {
    "stems": {"type": "text", "analyzer": "placed", "search_analyzer": "plain"},
    "parts": {"type": "text", "analyzer": "plain"},
    "words": {"type": "text", "analyzer": "plain", "index_options": "docs", "norms": false}}})";

void write_meta(JsonWriter& json, const ClusterAddress& address) {
    json.key("_meta").begin_object().member("ds_format", cluster_format);
    json.optional("ds_domain", address.domain).end_object();
}

ClusterReply read_meta(ClusterClient& client) {
    return client.ask("GET", "/_mapping?filter_path=*.mappings._meta");
}

JsonValue meta_in(const ClusterReply& reply) {
    const std::vector<JsonValue> indexes = reply.json.members();
    return indexes.empty() ? JsonValue() : indexes.front()["mappings"]["_meta"];
}

void require_same_spelling(const JsonValue& meta, const ClusterAddress& address) {
    const std::string_view owner = meta["ds_domain"].view();
    if (owner != address.domain && equals_nocase(owner, address.domain)) {
        fail(
            "{0} belongs to the domain \"{1}\", and a cluster cannot tell \"{2}\" from \"{1}\"; "
            "give "
            "\"{2}\" another name or its own DBAddr",
            address.name, owner, address.domain);
    }
}

void write_mappings(JsonWriter& json, const ClusterAddress& address) {
    json.begin_object().member("dynamic", "strict");
    write_meta(json, address);
    // A hit's text comes from "stored".
    json.key("_source").begin_object().key("excludes").begin_array();
    for (const std::string_view zone : zone_names.words) {
        json.value(zone);
    }
    json.value("key").value("sections").value("limits").value("senses");
    json.value("vocabulary").value("rights").value("rights_key").end_array().end_object();

    json.key("properties").begin_object();
    for (const std::string_view zone : zone_names.words) {
        json.key(zone).raw(zone_mapping);
    }
    for (const char* name : {"key", "worker", "stemmed", "sections", "senses", "site", "type",
                             "lang", "source", "vocabulary", "kin", "kinships", "strict_group",
                             "loose_group", "role", "rights", "rights_key"}) {
        json.key(name).raw(R"({"type": "keyword"})");
    }
    json.key("limits").raw(R"({"type": "keyword", "doc_values": false})");
    json.key("coded").raw(R"({"type": "boolean"})").key("prior").raw(R"({"type": "float"})");
    json.key("file_rights").raw(R"({"type": "boolean"})");
    json.key("url").raw(R"({"type": "text", "index": false})");
    for (const char* name : {"generation", "modified", "watermark"}) {
        json.key(name).raw(R"({"type": "long"})");
    }
    for (const char* name : {"stored", "vectors", "manifest"}) {
        json.key(name).raw(R"({"type": "binary"})");
    }
    json.end_object().end_object();
}

}  // namespace

Zone zone_of(std::string_view section) {
    return section == "title"      ? Zone::title
           : section == "headings" ? Zone::headings
           : section == "body"     ? Zone::body
                                   : Zone::named;
}

bool is_in_other(std::string_view section) {
    return zone_of(section) == Zone::named && default_weight(section) >= 1;
}

std::string tag_of(std::string_view section) {
    return zone_of(section) == Zone::named ? digest_of(as_keyword(section)).substr(0, tag_digits)
                                           : "";
}

std::string_view as_keyword(std::string_view text) {
    return utf8_prefix(text, longest_keyword);
}

std::string limit_keyword(Facet facet, std::string_view value) {
    value = facet == Facet::source ? value.substr(0, value.find_last_not_of('/') + 1) : value;
    return fmt::format("{}:{}", facet_names[facet], as_keyword(value));
}

bool index_exists(ClusterClient& client) {
    const ClusterReply reply = read_meta(client);
    if (reply.status == status::not_found && reply.json) {
        return false;
    }
    if (!reply.is_success()) {
        client.refused(reply);
    }
    const int64_t format = meta_in(reply)["ds_format"].integer();
    if (format == 0) {
        fail("{} is not an index of ds; give another name, or delete it", client.address().name);
    }
    if (format > cluster_format) {
        fail<OtherVersion>("{} has format {}, and this ds reads formats up to {}; use a newer ds",
                           client.address().name, format, cluster_format);
    }
    require_same_spelling(meta_in(reply), client.address());
    return true;
}

// A login that may only search cannot read the mapping, so the check is skipped for it.
void require_own_domain(ClusterClient& client) {
    if (!client.address().domain.empty()) {
        require_same_spelling(meta_in(read_meta(client)), client.address());
    }
}

// The name of the domain is only a safeguard, so a login that may not add it goes on without it.
void update_mapping(ClusterClient& client) {
    const ClusterReply reply = read_meta(client);
    const JsonValue meta = meta_in(reply);
    ClusterAddress address = client.address();
    if (meta["ds_format"].integer() == cluster_format &&
        (address.domain.empty() || meta["ds_domain"])) {
        return;
    }
    address.domain = meta["ds_domain"] ? meta["ds_domain"].string() : address.domain;
    std::string body;
    JsonWriter json(body);
    write_mappings(json, address);
    if (const ClusterReply put = client.ask("PUT", "/_mapping", body);
        !put.is_success() && meta["ds_format"].integer() < cluster_format) {
        fail(
            "{} needs new fields, but its mapping cannot be changed ({}); run ds once with a login "
            "that may change it",
            address.name, describe_cluster_error(put.json["error"]));
    }
}

void create_index(ClusterClient& client) {
    const ClusterAddress& address = client.address();
    std::string body;
    JsonWriter json(body);
    json.begin_object().key("settings").begin_object();
    json.member("number_of_shards", address.shards)
        .optional("number_of_replicas", address.replicas);
    if (!address.replicas) {
        json.member("auto_expand_replicas", "0-1");
    }
    json.key("analysis").raw(analysis_settings).end_object();
    write_mappings(json.key("mappings"), address);
    json.end_object();

    // Another worker may have been quicker.
    const ClusterReply reply = client.ask("PUT", "", body);
    if (!reply.is_success() && !index_exists(client)) {
        client.refused(reply);
    }
}

std::string encode_state(const ClusterState& state) {
    std::string body;
    JsonWriter json(body);
    json.begin_object().member("worker", state.worker).member("generation", state.generation);
    json.member("watermark", state.filling ? -1 : static_cast<int64_t>(state.manifest.watermark));
    json.key("manifest").base64(pack_manifest(state.manifest)).end_object();
    return body;
}

ClusterState decode_state(const JsonValue& source) {
    return {source["worker"].string(), static_cast<uint64_t>(source["generation"].integer()),
            unpack_manifest(decode_base64(source["manifest"].view()).value_or("")),
            source["watermark"].integer() < 0};
}

}  // namespace ds
