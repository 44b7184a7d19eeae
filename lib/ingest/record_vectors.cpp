#include "ingest/record_vectors.hpp"

#include "base/base64.hpp"
#include "base/compress.hpp"
#include "base/hash.hpp"
#include "base/json_writer.hpp"
#include "record/json.hpp"
#include "record/json_value.hpp"
#include "search/passages.hpp"

namespace ds {
namespace {

constexpr std::string_view vectors_key = "vectors";

Vectors read_vectors(const JsonValue& json) {
    Vectors vectors{{json["model"].string(),
                     static_cast<uint32_t>(
                         std::clamp<int64_t>(json["dimensions"].integer(), 0, most_dimensions + 1)),
                     decode_base64(json["mark"].view()).value_or("")}};
    if (vectors.model.name.empty() || vectors.model.dimensions == 0 ||
        vectors.model.dimensions > most_dimensions) {
        fail("it needs a model, and from 1 to {} dimensions", most_dimensions);
    }
    for (const JsonValue& passage : json["passages"].items()) {
        const std::string code = decode_base64(passage["vector"].view()).value_or("");
        if (code.size() != vectors.model.dimensions) {
            fail("a vector does not have one byte for each dimension");
        }
        vectors.keys.push_back(to_number<uint64_t>(passage["key"].view()).value_or(0));
        vectors.codes += code;
    }
    return vectors;
}

}  // namespace

std::vector<uint64_t> passage_keys(std::span<const std::string> texts) {
    std::vector<uint64_t> keys(texts.size());
    std::ranges::transform(texts, keys.begin(), hash64);
    return keys;
}

void set_vectors(Record& record, const Vectors& vectors) {
    std::erase_if(record.unknown, [](const Unknown& one) { return one.key == vectors_key; });
    JsonWriter json(record.unknown.emplace_back(Unknown{std::string(vectors_key)}).json);
    json.begin_object()
        .member("model", vectors.model.name)
        .member("dimensions", vectors.model.dimensions);
    json.key("mark").base64(vectors.model.mark).key("passages").begin_array();
    for (size_t i = 0; i < vectors.keys.size(); ++i) {
        json.begin_object()
            .member("key", std::to_string(vectors.keys[i]))
            .key("vector")
            .base64(vectors.code(i))
            .end_object();
    }
    json.end_array().end_object();
}

// A script written for an earlier release may have a key of its own with this name.
std::optional<Vectors> vectors_in(std::span<const Unknown> members) {
    const auto found = std::ranges::find(members, vectors_key, &Unknown::key);
    if (found == members.end()) {
        return std::nullopt;
    }
    JsonReader reader;
    const JsonValue json = reader.read(found->json);
    try {
        return json.is_object() && json["mark"] ? std::optional(read_vectors(json)) : std::nullopt;
    } catch (const Error& error) {
        throw BadRecord(fmt::format("\"vectors\" is malformed: {}", error.what()));
    }
}

void store_vectors(Ledger& ledger, const std::string& url, Vectors vectors) {
    const Page page = ledger.find(url);
    if (!page.has_document() || !ledger.is_intact(page)) {
        return;
    }
    std::string buffer;
    const std::string blob = ledger.document(page);
    if (passage_keys(embedded_texts(unpack_document(from_blob(blob, buffer)), url)) ==
        vectors.keys) {
        VectorLog(ledger).save(page.id, std::move(vectors));
    }
}

}  // namespace ds
