#include "search/searcher.hpp"

#include "base/compress.hpp"
#include "base/error.hpp"
#include "base/utf8.hpp"
#include "text/text_builder.hpp"
#include "url/identity.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

constexpr size_t longest_title = 1000;
constexpr size_t longest_synonym_file = size_t{16} << 20;

std::string title_of(const Document& document, std::string_view url) {
    std::string title = collapse_spaces(utf8_prefix(document.first("title"), longest_title));
    return title.empty() && scheme_of(url) != Scheme::other ? file_name(url) : title;
}

std::string link_to(const std::string& url, std::string_view anchor) {
    constexpr EncodeSet anchor_set(" \"<>`%#");
    return anchor.empty() || contains(url, "#") ? url
                                                : url + '#' + percent_encoded(anchor, anchor_set);
}

}  // namespace

Path find_index(const Store& store) {
    for (const Path& folder : {store.index(), store.root, store.root / "index"}) {
        if (std::error_code error; std::filesystem::exists(manifest_path(folder), error) || error) {
            return folder;
        }
    }
    if (const std::vector<std::string> others = stored_domains(store.root);
        !others.empty() && std::ranges::count(others, store.domain) == 0) {
        fail("{} has no domain \"{}\", only {}", store.root.string(), store.domain,
             join(others, ", "));
    }
    if (std::filesystem::exists(store.ledger())) {
        fail("{} has no index yet; \"ds-index --rebuild\" makes one", store.folder().string());
    }
    fail("there is no index in {}; index something first, or name the store with -d",
         store.folder().string());
}

std::vector<SynonymList> read_synonyms(std::span<const Path> files) {
    std::vector<SynonymList> lists;
    for (const Path& file : files) {
        lists.push_back({file.string(), read_file(file)});
        if (lists.back().text.size() > longest_synonym_file) {
            fail("{}: a synonym file has at most {} MiB", file.string(),
                 longest_synonym_file >> 20);
        }
    }
    const Synonyms checked(lists);
    return lists;
}

Searcher::Searcher(std::span<const Path> folders, std::span<const SynonymList> synonyms)
    : snapshot_(folders), synonyms_(synonyms.empty() ? snapshot_.manifest().synonyms : synonyms) {
    if (snapshot_.manifest().settings.analyser != analyser_version) {
        fail("{} was built by another version of ds; run \"ds-index --rebuild\"",
             folders.front().string());
    }
}

bool Searcher::has_section(std::string_view name) const {
    return is_one_of(name, {"title", "body", "headings"}) ||
           std::ranges::any_of(snapshot_.sections(), [&](const auto& section) {
               return names_section(name, section.first);
           });
}

bool Searcher::has_label(const Limit& limit) const {
    Plan plan(snapshot_, {.kind = Query::Kind::limit, .limit = limit});
    return count_matches(plan, 1) > 0;
}

Query Searcher::parse(std::string_view text, const SearchOptions& options) const {
    Query query = parse_query(text, {options.any, options.section,
                                     [&](std::string_view name) { return has_section(name); },
                                     [&](const Limit& limit) { return has_label(limit); }});
    synonyms_.widen(query);
    if (options.limits.empty()) {
        return query;
    }
    Query limited{.kind = Query::Kind::all};
    limited.children.push_back(std::move(query));
    for (const Limit& limit : options.limits) {
        limited.children.push_back({.kind = Query::Kind::limit, .limit = limit});
    }
    return limited;
}

void each_hit(Plan& plan, const SearchOptions& options, const std::function<void(Hit&)>& visit) {
    const uint64_t all = plan.snapshot().doc_count();
    const std::vector<Ranked> ranking =
        rank(plan, std::min(options.offset, all) + std::min(options.count, all), options.order);

    std::map<Language, SnippetMaker> makers;
    const auto rarity = [&](const Query& term) { return plan.leaves().idf(term); };
    std::string buffer;
    for (size_t i = options.offset; i < ranking.size(); ++i) {
        const Ranked& ranked = ranking[i];
        Hit hit{.url = std::string(ranked.url()),
                .score = points(ranked.score),
                .labels = ranked.labels(),
                .modified = ranked.modified(),
                .index = plan.snapshot().folder_of(ranked.segment_index)};
        if (options.titles || options.snippets) {
            StoredReader stored = ranked.segment->stored();
            const Document document = unpack_document(from_blob(stored.blob(ranked.doc), buffer));
            hit.title = title_of(document, hit.url);
            if (const Language language = hit.labels.language; options.snippets) {
                hit.snippet = makers.try_emplace(language, plan.reading(language), language, rarity)
                                  .first->second.make(document);
            }
        }
        hit.link = link_to(hit.url, hit.snippet.anchor);
        if (options.explain) {
            hit.explanation = explain(plan, ranked);
        }
        visit(hit);
    }
}

}  // namespace ds
