#include "index/write/indexed.hpp"

#include <algorithm>

#include "base/utf8.hpp"
#include "index/format/labels.hpp"

namespace ds {

std::string language_code_of(const Document& document) {
    std::string code = language_code(document.lang);
    if (code.empty() && !document.passages.empty()) {
        const auto size_of = [](const Passage& passage) { return passage.text.size(); };
        code = guess_language_code(std::ranges::max(document.passages, {}, size_of).text);
    }
    return code;
}

Language encode_labels(const Document& document, std::string_view url, const Provenance& provenance,
                       const IndexSettings& settings, std::string& out) {
    const std::string code = language_code_of(document);
    const Language language = settings.stemming ? language_for(code) : Language::none;
    Labels{language, {site_of(url), document.type, code, provenance.source}}.encode(out);
    return language;
}

bool goes_by_its_name(const Document& document) {
    return document.type.starts_with("application/") && document.first("title").empty() &&
           document.first("url.file").empty();
}

bool cut_to_stored_lengths(Document& document, const IndexSettings& settings) {
    bool changed = false;
    std::string_view section;
    size_t used = 0;
    for (Passage& passage : document.passages) {
        const auto rule = settings.sections.find(passage.section);
        used = std::exchange(section, passage.section) == passage.section ? used : 0;
        if (rule != settings.sections.end() &&
            used + passage.text.size() > rule->second.stored_bytes) {
            passage.text = utf8_prefix(passage.text, rule->second.stored_bytes - used);
            changed = true;
        }
        used += passage.text.size();
    }
    std::erase_if(document.passages, [](const Passage& passage) { return passage.text.empty(); });
    return changed;
}

std::string_view shown_title(const Document& document) {
    constexpr size_t longest_title = 1000;
    return utf8_prefix(document.first("title"), longest_title);
}

}  // namespace ds
