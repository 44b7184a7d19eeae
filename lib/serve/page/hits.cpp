#include "serve/page/hits.hpp"

#include "base/utf8.hpp"
#include "search/hit_format.hpp"
#include "serve/document_markup.hpp"
#include "serve/original.hpp"
#include "serve/page/labels.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

constexpr size_t shown_address_bytes = 300;
constexpr size_t most_shown_relatives = 30;

std::string route_link(const PageContext& context, std::string_view route, const std::string& url,
                       std::initializer_list<std::string_view> kept) {
    return context.link(route, context.parameters.only(kept).with("url", url));
}

std::string stored_link(const PageContext& context, const std::string& url) {
    return context.settings.openings.copies
               ? route_link(context, "doc", url, {"q", "domain", "loose"}) + "#passage"
               : "";
}

void add_date(const PageContext& context, std::optional<Time> time, Variables hit) {
    hit.text("date", time ? cut(format_rfc3339(*time), 'T').first : "");
    hit.text("day", time ? context.words.day(*time) : "");
}

// Sets what both a hit and the page of its stored text show.
void add_facts(const PageContext& context, const Hit& hit, Variables facts) {
    const std::string address(utf8_prefix(percent_decoded(hit.url), shown_address_bytes));
    const std::string stored = hit.forbids_archive ? "" : stored_link(context, hit.url);
    const std::string original = context.settings.openings.originals && has_original(hit)
                                     ? route_link(context, "original", hit.url, {"domain"})
                                     : "";

    // Browsers follow only links to web sites.
    const std::string web = traits_of(hit.url).is_web_site ? hit.link : "";
    const std::array ways{web, stored, original, traits_of(hit.url).is_network ? hit.link : ""};
    const auto* best = std::ranges::find_if_not(ways, &std::string::empty);
    const std::string path = shown_path(hit.url);
    const std::string_view type = hit.labels[Facet::type];

    facts.text("title", hit.title.empty() ? address : hit.title)
        .text("url", hit.url)
        .text("address", address);
    facts.text("path", path).text("place", path.empty() ? place_label(hit.url, context.words) : "");
    facts.text("link", best == ways.end() ? "" : *best).text("web_href", web);
    facts.text("doc_href", stored).text("original_href", original);
    facts.text("type", type.empty() ? "" : context.words.kind(kind_of_type(type)))
        .text("lang", hit.labels[Facet::lang]);
    facts.text("size", hit.size ? context.words.size(*hit.size) : "");
    facts.text("hit_domain", context.parameters["domain"] == all_domains ? hit.domain : "");
    add_date(context, hit.modified, facts);
}

void add_snippet(const Snippet& snippet, Variables hit) {
    size_t done = 0;
    const auto add = [&](size_t end, bool marked) {
        hit.add_item("snippet")
            .text("text", Span{std::exchange(done, end), end}.of(snippet.text))
            .flag("marked", marked);
    };
    for (const Span& mark : snippet.marks) {
        add(mark.begin, false);
        add(mark.end, true);
    }
    add(snippet.text.size(), false);
}

// Returns the query with a plus sign before the word.
std::string requiring(std::string_view query, std::string_view word) {
    std::string text = fmt::format(" {}", query);
    for (size_t at = 0; (at = text.find(word, at + 1)) != std::string::npos;) {
        if (text[at - 1] == ' ' && !is_alnum(text.c_str()[at + word.size()])) {
            return text.insert(at, "+").substr(1);
        }
    }
    return fmt::format("{} +{}", query, word);
}

void add_missing(const PageContext& context, const Results& results, const Hit& hit,
                 Variables shown) {
    const std::string_view query =
        results.loosening.corrected.empty() ? context.parameters["q"] : results.loosening.corrected;
    shown.text("missing", join(hit.findings.missing, ", "));
    for (const std::string& word : hit.findings.missing) {
        shown.add_item("missing_words")
            .text("word", word)
            .text("href", context.parameters.with("q", requiring(query, word)).link());
    }
}

void add_relatives(const PageContext& context, const Hit& hit, Variables shown) {
    const auto link_to = [&](const std::string& url) {
        return traits_of(url).is_web_site ? url : stored_link(context, url);
    };
    shown.text("copies", hit.copies.empty() ? "" : std::to_string(hit.copies.size()));
    shown.text("copies_text",
               hit.copies.empty() ? "" : context.words.counted("copies", hit.copies.size()));
    for (const std::string& url :
         std::span(hit.copies).first(std::min(hit.copies.size(), most_shown_relatives))) {
        const std::string path = shown_path(url);
        shown.add_item("copy_links")
            .text("label", path.empty() ? place_label(url, context.words) : path)
            .text("href", link_to(url));
    }

    const std::vector<std::string> languages = other_languages(hit);
    shown.text("languages", join(languages, ", "));
    for (const std::string& code : languages) {
        const auto other = std::ranges::find(hit.translations, code, &OtherLanguage::language);
        shown.add_item("translations")
            .text("label", context.words.language(code))
            .text("code", code)
            .text("href", link_to(other->url));
    }
}

}  // namespace

void add_hits(const PageContext& context, const Results& results, size_t offset, Variables page) {
    for (const Hit& hit : results.hits) {
        Variables shown = page.add_item("hits");
        add_facts(context, hit, shown);
        shown.number("rank", ++offset).text("score", fmt::format("{:.3f}", hit.score));
        shown.flag("has_snippet", !hit.snippet.text.empty()).flag("pinned", hit.is_pinned);
        add_snippet(hit.snippet, shown);
        add_missing(context, results, hit, shown);
        add_relatives(context, hit, shown);
    }
}

void add_stored_text(const PageContext& context, const Hit& hit, Variables page) {
    Variables document = page.object("document");
    add_facts(context, hit, document);
    document.markup("content", blocks_html(hit.blocks));
    document.text("back_href", context.parameters["q"].empty()
                                   ? ""
                                   : context.link("", context.parameters.with("url", "")));
}

void add_name_hits(const PageContext& context, const FileResults& results, Variables page) {
    using Kind = ListedFile::Kind;
    const Phrasebook& words = context.words;
    size_t rank = results.offset;
    for (const NameHit& hit : results.hits) {
        const std::string url = hit.url();
        const std::string address = percent_decoded(url);
        const std::string_view kind = words[hit.kind == Kind::folder ? "files.folder"
                                            : hit.kind == Kind::link ? "files.link"
                                                                     : "files.file"];
        Variables shown = page.add_item("hits");
        shown.number("rank", ++rank).text("title", hit.name).text("url", url).text("link", url);
        shown.text("address", address).text("path", address).text("type", kind);
        shown.text("size", hit.kind == Kind::file ? words.size(hit.size) : "");
        add_date(context, hit.time, shown);
    }
}

}  // namespace ds
