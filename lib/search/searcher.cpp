#include "search/searcher.hpp"

#include "base/compress.hpp"
#include "base/error.hpp"
#include "base/utf8.hpp"
#include "index/rank.hpp"
#include "text/text_builder.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

constexpr size_t longest_title = 1000;

std::string title_of(const Document& document, std::string_view url) {
    std::string title = collapse_spaces(utf8_prefix(document.first("title"), longest_title));
    return title.empty() && scheme_of(url) != Scheme::other ? file_name(url) : title;
}

}  // namespace

Searcher::Searcher(const Path& folder) : snapshot_(folder) {
    if (snapshot_.manifest().settings.analyser != analyser_version) {
        fail("{} was built by another version of ds; run \"ds-index --rebuild\"", folder.string());
    }
}

Query Searcher::parse(std::string_view text, bool any) const {
    const auto is_section = [&](std::string_view name) {
        return is_one_of(name, {"title", "body", "headings"}) ||
               std::ranges::any_of(snapshot_.sections(), [&](const auto& section) {
                   return names_section(name, section.first);
               });
    };
    return parse_query(text, {any, is_section});
}

uint64_t Searcher::count(std::string_view text, bool any) const {
    return count_matches(snapshot_, parse(text, any));
}

void Searcher::search(std::string_view text, const SearchOptions& options,
                      const std::function<void(const Hit&)>& visit) const {
    const Query query = parse(text, options.any);
    const uint64_t all = snapshot_.doc_count();
    const std::vector<Ranked> ranked =
        rank(snapshot_, query, std::min(options.offset, all) + std::min(options.count, all));

    SnippetMaker snippets(query, snapshot_.manifest().settings.stemming);
    std::string buffer;
    for (size_t i = options.offset; i < ranked.size(); ++i) {
        Hit hit{std::string(ranked[i].url()), static_cast<double>(ranked[i].score) / score_unit};
        if (options.titles || options.snippets) {
            StoredReader stored = ranked[i].segment->stored();
            const Document document =
                unpack_document(from_blob(stored.blob(ranked[i].doc), buffer));
            hit.title = title_of(document, hit.url);
            hit.snippet = options.snippets ? snippets.make(document) : Snippet();
        }
        visit(hit);
    }
}

}  // namespace ds
