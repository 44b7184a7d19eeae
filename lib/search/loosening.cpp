#include "search/loosening.hpp"

#include "base/strings.hpp"

namespace ds {
namespace {

std::string in_quotes(std::span<const std::string> words) {
    std::vector<std::string> all;
    for (const std::string& word : words) {
        all.push_back(word.starts_with('"') ? word : '"' + word + '"');
    }
    return join(all, " or ");
}

void write_words(JsonWriter& json, std::string_view key, std::span<const std::string> words) {
    if (!words.empty()) {
        json.key(key).begin_array();
        std::ranges::for_each(words, [&](const std::string& word) { json.value(word); });
        json.end_array();
    }
}

}  // namespace

bool Loosening::is_loosened(bool some_lack_words) const {
    return !corrected.empty() || !starts.empty() || !ends.empty() || lacks_words || margins ||
           some_lack_words || by_meaning;
}

std::vector<std::string> Loosening::statements(bool some_lack_words) const {
    std::vector<std::string> all;
    if (!corrected.empty()) {
        all.push_back("showing results for: " + corrected);
    }
    if (!starts.empty()) {
        all.push_back("showing words that start with " + in_quotes(starts));
    }
    if (!ends.empty()) {
        all.push_back("showing words that end with " + in_quotes(ends));
    }
    if (lacks_words) {
        all.emplace_back("no document has all the words, so these hits lack some");
    } else if (some_lack_words) {
        all.emplace_back("some hits lack some of the words");
    }
    if (margins) {
        all.emplace_back("nothing else matched, so the menus and footers of pages were searched");
    }
    if (by_meaning) {
        all.emplace_back("some hits were found by their meaning");
    }
    if (!meaning_trouble.empty()) {
        all.emplace_back("the search by meaning is not available, so only the words were searched");
    }
    if (!excluded.empty()) {
        all.push_back("a minus sign leaves out the documents that have " + in_quotes(excluded) +
                      "; to find those instead, search for: " + unexcluded);
    }
    return all;
}

void Loosening::write(JsonWriter& json, bool some_lack_words) const {
    json.begin_object().member("loosened", is_loosened(some_lack_words));
    json.optional("corrected", corrected);
    write_words(json, "starts", starts);
    write_words(json, "ends", ends);
    json.member("missing", lacks_words || some_lack_words).member("margins", margins);
    if (by_meaning || !meaning_trouble.empty()) {
        json.member("meaning", by_meaning ? "used" : "unavailable");
    }
    write_words(json, "excluded", excluded);
    json.optional("unexcluded", unexcluded);
    write_words(json, "statements", statements(some_lack_words));
    json.end_object();
}

}  // namespace ds
