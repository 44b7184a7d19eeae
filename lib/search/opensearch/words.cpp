#include "search/opensearch/words.hpp"

#include "base/json_writer.hpp"
#include "base/utf8.hpp"
#include "search/opensearch/outline.hpp"

namespace ds {
namespace {

constexpr size_t sample_size = 500;
constexpr size_t longest_split_word = 28;

// Returns the field's values that match the regular expression, with their counts.
Engine::SectionCounts values_like(ClusterClient& client, const RightsFilter& filter,
                                  std::string_view field, const std::string& expression) {
    std::string pattern;
    JsonWriter(pattern).value(expression);
    const ClusterReply reply = search_whole(
        client, "/_search",
        fmt::format(R"("size":0,"query":{4},
            "aggs":{{"some":{{"sampler":{{"shard_size":{2}}},"aggs":{{"words":{{"terms":
            {{"field":"{0}","include":{1},"execution_hint":"map","size":{3}}}}}}}}}}})",
                    field, pattern, sample_size, 4 * most_known_words,
                    filter.on(fmt::format(R"({{"regexp":{{"{}":{}}}}})", field, pattern))));
    return buckets_of(reply.json["aggregations"]["some"]["words"]);
}

// A word has no quotation marks, so it needs no escapes.
std::string exactly(std::string_view word) {
    return fmt::format("\"{}\"", word);
}

void add_near_words(ClusterClient& client, const std::string& word, std::vector<KnownWord>& words) {
    std::string text;
    JsonWriter(text).value(word);
    const ClusterReply reply = search_whole(
        client, "/_search",
        fmt::format(R"("size":0,"suggest":{{"near":{{"text":{},"term":{{"field":"vocabulary",
            "max_edits":{},"prefix_length":0,"min_word_length":3,"suggest_mode":"always",
            "max_term_freq":1000000000,"size":{}}}}}}})",
                    text, most_typing_errors(word), 4 * most_known_words));
    for (const JsonValue& token : reply.json["suggest"]["near"].items()) {
        for (const JsonValue& option : token["options"].items()) {
            words.push_back(
                {option["text"].string(), static_cast<uint64_t>(option["freq"].integer())});
        }
    }
}

// The cluster suggests near words from all documents, so they are counted again for the reader.
void recount(ClusterClient& client, const RightsFilter& filter, std::vector<KnownWord>& words) {
    std::string list;
    JsonWriter json(list);
    json.begin_array();
    std::ranges::for_each(words, [&](const KnownWord& known) { json.value(known.word); });
    json.end_array();
    const ClusterReply reply =
        search_whole(client, "/_search",
                     fmt::format(R"("size":0,"query":{},"aggs":{{"words":{{"terms":
            {{"field":"vocabulary","include":{},"size":{}}}}}}})",
                                 filter.on(fmt::format(R"({{"terms":{{"vocabulary":{}}}}})", list)),
                                 list, words.size()));
    words.clear();
    for (const auto& [word, docs] : buckets_of(reply.json["aggregations"]["words"])) {
        words.push_back({word, docs});
    }
}

std::string starts_and_ends_of(std::string_view word) {
    std::vector<std::string> halves;
    for (size_t size = 1; size < word.size(); ++size) {
        if (!is_continuation(word[size])) {
            halves.insert(halves.end(),
                          {exactly(word.substr(0, size)), exactly(word.substr(size))});
        }
    }
    return join(halves, "|");
}

// A value of "senses" is a word, the number of its language and its stem.
std::string compounds_ending(std::string_view word) {
    std::vector<std::string> numbers;
    for (size_t number = 0; number < language_names.words.size(); ++number) {
        if (makes_compounds(static_cast<Language>(number))) {
            numbers.push_back(std::to_string(number));
        }
    }
    return fmt::format("[^ ]+{} ({}) .*", exactly(word), join(numbers, "|"));
}

}  // namespace

std::vector<KnownWord> cluster_words(ClusterClient& client, const RightsFilter& filter,
                                     const WordPattern& pattern, uint64_t doc_count) {
    std::vector<KnownWord> words;
    const auto add = [&](std::string_view field, const std::string& expression) {
        for (const auto& [value, docs] : values_like(client, filter, field, expression)) {
            words.push_back({std::string(cut(value, ' ').first), docs, field == "senses"});
        }
    };
    switch (pattern.kind) {
    case WordPattern::Kind::starting:
        add("senses", exactly(pattern.text) + ".*");
        // These only tell which words may have accents.
        std::ranges::for_each(words, [](KnownWord& word) { word.docs = 0; });
        add("vocabulary", exactly(pattern.text) + ".*");
        break;
    case WordPattern::Kind::ending:
        doc_count <= most_docs_for_all_compounds ? add("vocabulary", ".+" + exactly(pattern.text))
                                                 : add("senses", compounds_ending(pattern.text));
        break;
    case WordPattern::Kind::within:
        // The expression must stay below the cluster's limit of 1,000 characters.
        if (pattern.text.size() <= longest_split_word) {
            add("vocabulary", starts_and_ends_of(pattern.text));
        }
        break;
    case WordPattern::Kind::near:
        if (most_typing_errors(pattern.text) > 0) {
            add_near_words(client, pattern.text, words);
        }
        if (!words.empty() && !filter.is_open()) {
            recount(client, filter, words);
        }
    }
    words = likeliest_words(pattern, std::move(words));
    words.resize(std::min(words.size(), most_known_words));
    return words;
}

}  // namespace ds
