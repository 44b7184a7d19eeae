#include "index/write/indexed.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/utf8.hpp"
#include "index/write/language_in_url.hpp"
#include "text/script.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

std::string_view folders_in(const Document& document, std::string_view url,
                            std::string_view source) {
    const std::string_view path = cut(without_part(url), '?').first;
    const std::string_view folder = path.substr(0, path.rfind('/') + 1);
    if (const std::string_view root = source.substr(0, source.rfind('/') + 1);
        root.size() > folder.find("//") + 2 && folder.starts_with(root)) {
        return folder.substr(root.size());
    }
    if (!traits_of(url).is_file_tree) {
        return cut(cut(cut(folder, '/').second, '/').second, '/').second;
    }
    size_t start = folder.size();
    for (size_t left = document.folders(); left > 0 && start > 1; --left) {
        start = folder.rfind('/', start - 2) + 1;
    }
    return folder.substr(start);
}

}  // namespace

std::string language_code_of(const Document& document) {
    std::string code = language_code(document.lang);
    if (code.empty() && !document.passages.empty()) {
        const auto size_of = [](const Passage& passage) {
            return passage.section == margin_section ? 0 : passage.text.size();
        };
        code = guess_language_code(std::ranges::max(document.passages, {}, size_of).text);
    }
    return code;
}

Description::Description(const Document& document, std::string_view packed, std::string_view url,
                         const Provenance& provenance, const IndexSettings& settings)
    : language_code(language_code_of(document)) {
    const auto& [role, text_hash, citations] = provenance.relatedness;
    labels = {settings.stemming ? language_for(language_code) : Language::none,
              {site_of(url), document.type, language_code, provenance.source},
              role,
              settings.number_of(link_section) == 0U ? uint8_t{0} : citations.level};

    labels.has_file_rights = provenance.has_file_rights;

    const auto relate = [&](Kinship kinship, uint64_t hash) {
        kin[static_cast<size_t>(kinship)] = hash == 0 ? 0 : key_for(kinship, hash);
    };
    relate(Kinship::text, text_hash);
    relate(Kinship::alternates, document.alternates());
    if (role == CopyRole::original || role == CopyRole::copy) {
        relate(Kinship::copy, text_hash ^ hash64(provenance.source));
    }
    if (!traits_of(url).has_file_names) {
        return;
    }
    const std::string address = without_language(url, language_code, !document.lang.empty());
    labels.has_language_code = address != url;
    relate(Kinship::address, hash64(address));
    // Only a run looks for copies, so the documents from other pipes are compared here.
    if (provenance.source.empty() && !document.first("body").empty()) {
        relate(Kinship::text, content_hash(packed));
    }
}

std::string with_seams_at_numbers(std::string_view name) {
    // Shorter runs of letters are mostly parts of codes, as in Q3 or 4f2a.
    constexpr size_t shortest_word = 3;
    const auto is_word = [&](size_t at) {
        const std::string_view letters = name.substr(at, shortest_word);
        return letters.size() == shortest_word &&
               std::ranges::all_of(letters, [](char c) { return is_alpha(c) || !is_ascii(c); });
    };
    std::string text;
    for (size_t at = 0; at < name.size(); ++at) {
        const bool is_seam = is_digit(name[at]) ? at >= shortest_word && is_word(at - shortest_word)
                                                : at > 0 && is_digit(name[at - 1]) && is_word(at);
        text.append(is_seam ? doubtful_hyphen : "") += name[at];
    }
    return text;
}

bool repeats_url(const Passage& passage, std::string_view url) {
    return passage.section.starts_with("url.") && passage.section != "url.file" &&
           passage.text == url_section(url, passage.section);
}

UrlWords::UrlWords(const Document& document, std::string_view url, std::string_view source,
                   const IndexSettings& settings) {
    const auto lacks = [&](std::string_view section) {
        const std::string_view own = document.first(section);
        return own.empty() || repeats_url({section, own}, url);
    };
    const auto asked_for = [&](std::string_view section) {
        return settings.sections.contains(section) && lacks(section) ? url_section(url, section)
                                                                     : "";
    };
    name = asked_for("url.file");
    folders = asked_for("url.path");
    host = asked_for("url.host");
    scheme = asked_for("url.proto");

    const bool is_file = traits_of(url).has_file_names;
    // A table or a program may give a PDF or an Office file, whose hit then shows the name.
    const bool shows_name =
        document.type.starts_with("application/") && document.first("title").empty();
    if ((is_file || shows_name) && lacks("url.file")) {
        name = file_name(url);
    }
    if (is_file && folders.empty() && lacks("url.path")) {
        folders = valid_utf8(percent_decoded(folders_in(document, url, source)));

        // An archive counts as a folder.
        std::string way = file_name(without_part(url));
        const std::vector<std::string> members = member_names(url);
        for (const std::string& member : members) {
            way += '/' + member;
        }
        folders += members.empty() ? "" : valid_utf8(way.substr(0, way.rfind('/') + 1));
    }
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
    const std::string_view title = document.first("title");
    return utf8_prefix(title.empty() ? document.first("url.file") : title, longest_title);
}

}  // namespace ds
