// Turns a document of the ledger into one for the cluster.
#pragma once

#include <set>

#include "base/json_writer.hpp"
#include "index/write/indexed.hpp"
#include "search/opensearch/schema.hpp"
#include "text/aliases.hpp"

namespace ds {

// A request to a cluster may have 100 MB, and a word can take several times its own bytes there.
constexpr size_t most_cluster_text = size_t{12} << 20;

class DocumentEncoder {
public:
    explicit DocumentEncoder(IndexSettings settings) : settings_(std::move(settings)) {}

    // Writes the document as members of a JSON object that the caller has begun.
    void encode(const std::string& url, std::string_view blob, const Provenance& provenance,
                JsonWriter& json);

private:
    // The values of a zone's fields.
    struct Text {
        std::vector<std::string> stems;
        std::vector<std::string> parts;
        StringSet words;
    };

    const Analysis& analyse(std::string_view spelling);
    void add(const Passage& passage);
    void add(std::string_view text, const std::string& tag, Text& zone);
    void write_text(JsonWriter& json) const;

    IndexSettings settings_;
    Aliases aliases_;
    std::map<Language, StringMap<Analysis>> known_;
    std::string buffer_;

    // The state of the current document.
    Language language_ = Language::none;
    std::array<Text, zone_count> zones_;
    StringSet sections_;
    StringSet senses_;
    StringSet vocabulary_;
    TermSpace space_ = TermSpace::main;  // of the current section
};

// Returns a value for the field "senses", which records the stems that a word has in the documents.
std::string sense_keyword(Language language, std::string_view word, std::string_view stem);

}  // namespace ds
