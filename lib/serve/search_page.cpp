#include "serve/search_page.hpp"

#include <unicode/locid.h>

#include <kainjow/mustache.hpp>

#include "base/utf8.hpp"
#include "media/formats.hpp"
#include "search/hit_format.hpp"
#include "serve/api.hpp"
#include "serve/assets.hpp"
#include "serve/document_markup.hpp"
#include "serve/original.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

using Data = kainjow::mustache::data;
using Object = kainjow::mustache::object;
using List = kainjow::mustache::list;

constexpr size_t shown_facet_values = 8;
constexpr size_t shown_sections = 20;
constexpr size_t shown_neighbour_pages = 3;
constexpr size_t shown_address_bytes = 300;

// Returns the escaped text, or false if it is empty, so that a template's section can test for it.
Data text(std::string_view value) {
    return value.empty() ? Data(false) : Data(escaped_markup(value));
}

Data number(uint64_t value) {
    return std::to_string(value);
}

std::string type_name(std::string_view type) {
    const std::string_view label = format_of(type).label;
    return std::string(label.empty() ? type : label);
}

std::string label_name(Facet facet, const std::string& value) {
    if (facet != Facet::lang) {
        return facet == Facet::type ? type_name(value) : value;
    }
    icu::UnicodeString name;
    std::string out;
    return icu::Locale(value.c_str())
        .getDisplayLanguage(icu::Locale::getEnglish(), name)
        .toUTF8String(out);
}

List pieces_of(const Snippet& snippet) {
    List pieces;
    size_t done = 0;
    const auto add = [&](size_t end, bool marked) {
        pieces.emplace_back(
            Object{{"text", text(Span{done, end}.of(snippet.text))}, {"marked", marked}});
        done = end;
    };
    for (const Span& mark : snippet.marks) {
        add(mark.begin, false);
        add(mark.end, true);
    }
    add(snippet.text.size(), false);
    return pieces;
}

// Returns what both a hit and the page of its stored text show.
Object hit_facts(const PageView& view, const Hit& hit) {
    const std::string address(utf8_prefix(percent_decoded(hit.url), shown_address_bytes));
    const auto href = [&](std::string_view route, std::initializer_list<std::string_view> kept) {
        return fmt::format("{}{}{}", view.root, route,
                           view.parameters.only(kept).with("url", hit.url).link());
    };
    const std::string stored = view.openings.copies && !hit.forbids_archive
                                   ? href("doc", {"q", "domain", "loose"}) + "#passage"
                                   : "";
    const std::string original =
        view.openings.originals && has_original(hit) ? href("original", {"domain"}) : "";

    // Browsers follow only links to web sites.
    const std::string web = traits_of(hit.url).is_web_site ? hit.link : "";
    const std::array ways{web, stored, original, traits_of(hit.url).is_network ? hit.link : ""};
    const auto* best = std::ranges::find_if_not(ways, &std::string::empty);
    return {
        {"title", text(hit.title.empty() ? address : hit.title)},
        {"url", text(hit.url)},
        {"address", text(address)},
        {"path", text(path_of_hit(hit).value_or(Path()).native())},
        {"link", text(best == ways.end() ? "" : *best)},
        {"web_href", text(web)},
        {"doc_href", text(stored)},
        {"original_href", text(original)},
        {"type", text(type_name(hit.labels[Facet::type]))},
        {"lang", text(hit.labels[Facet::lang])},
        {"date", text(hit.modified ? cut(format_rfc3339(*hit.modified), 'T').first : "")},
    };
}

List hit_list(const PageView& view) {
    List hits;
    for (const Hit& hit : view.results->hits) {
        Object facts = hit_facts(view, hit);
        facts.insert({
            {"rank", number(view.options.offset + hits.size() + 1)},
            {"snippet", pieces_of(hit.snippet)},
            {"score", fmt::format("{:.3f}", hit.score)},
            {"missing", text(join(hit.findings.missing, ", "))},
            {"copies", text(hit.copies.empty() ? "" : std::to_string(hit.copies.size()))},
            {"languages", text(join(other_languages(hit), ", "))},
        });
        hits.emplace_back(facts);
    }
    return hits;
}

// Returns the facets that have at least two values, or of which the visitor has chosen a value.
List facet_list(const PageView& view) {
    constexpr auto headings = names_for<Facet>("Site", "Type", "Language", "Source");
    List facets;
    for (const Facet facet : all_facets) {
        const std::string_view name = facet_names[facet];
        const std::string chosen(view.parameters[name]);
        std::vector<FacetCount> counts = view.results->tally[facet];
        if (chosen.empty() && counts.size() < 2) {
            continue;
        }
        counts.resize(std::clamp<size_t>(counts.size(), 1, shown_facet_values), {chosen, 0});

        List values;
        for (const auto& [value, count] : counts) {
            values.emplace_back(Object{
                {"label", text(label_name(facet, value))},
                {"count", number(count)},
                {"chosen", value == chosen},
                {"href", text(view.parameters.with(name, value == chosen ? "" : value).link())},
            });
        }
        facets.emplace_back(Object{{"heading", text(headings[facet])}, {"values", values}});
    }
    return facets;
}

Data paging(const PageView& view) {
    const size_t size = view.options.count;
    const size_t current = view.options.offset / size + 1;
    const size_t last =
        std::min((view.results->tally.total + size - 1) / size, deepest_offset / size + 1);
    if (last <= 1 && current == 1) {
        return false;
    }
    const auto link = [&](size_t page) {
        return text(view.parameters.with("page", page == 1 ? "" : std::to_string(page)).link());
    };

    List pages;
    const size_t middle = std::min(current, last);
    for (size_t page = middle - std::min(middle, shown_neighbour_pages + 1) + 1;
         page <= std::min(last, middle + shown_neighbour_pages); ++page) {
        pages.emplace_back(
            Object{{"number", number(page)}, {"href", link(page)}, {"chosen", page == current}});
    }
    return Object{{"pages", pages},
                  {"previous", current > 1 && last > 0 ? link(std::min(current - 1, last)) : false},
                  {"next", current < last ? link(current + 1) : false}};
}

Object choice(std::string_view value, std::string_view label, std::string_view chosen) {
    return {
        {"value", text(value)}, {"label", text(label)}, {"chosen", equals_nocase(value, chosen)}};
}

// Returns the most common sections, except those that describe software and have no default weight.
List section_list(const PageView& view) {
    using Entry = std::pair<std::string_view, uint64_t>;
    std::vector<Entry> sections;
    if (view.collection) {
        view.collection->engine().each_section([&](std::string_view name, uint64_t docs) {
            if (default_weight(name) > 0) {
                sections.insert(
                    std::ranges::upper_bound(sections, docs, std::greater(), &Entry::second),
                    {name, docs});
                sections.resize(std::min(sections.size(), shown_sections));
            }
        });
    }

    const std::string_view chosen = view.parameters["in"];
    List choices{choice("", "Everywhere", chosen)};
    for (const auto& [name, docs] : sections) {
        choices.emplace_back(choice(name, name, chosen));
    }
    return choices;
}

void add_form(const PageView& view, Object& page) {
    List domains;
    for (const std::string& domain : view.domains) {
        domains.emplace_back(choice(domain, domain, view.parameters["domain"]));
    }
    // A new query starts without the facets of the last.
    List kept;
    for (const std::string_view name : {"n", "wf", "weight", "prefer-lang"}) {
        if (!view.parameters[name].empty() && view.error.empty()) {
            kept.emplace_back(Object{{"name", text(name)}, {"value", text(view.parameters[name])}});
        }
    }
    page.insert({{"query", text(utf8_prefix(view.parameters["q"], longest_query))},
                 {"sections", section_list(view)},
                 {"domains", domains},
                 {"several_domains", domains.size() > 1},
                 {"kept", kept}});
}

void add_results(const PageView& view, Object& page) {
    const Parameters& now = view.parameters;
    const Results& results = *view.results;
    const auto order = [&](Order value, std::string_view label) {
        const std::string link =
            now.with("sort", value == Order::score ? "" : order_names[value]).link();
        return Object{
            {"label", text(label)}, {"href", text(link)}, {"chosen", value == view.options.order}};
    };
    Parameters unlimited = now.with("in", "");
    for (const Facet facet : all_facets) {
        unlimited = unlimited.with(facet_names[facet], "");
    }

    const bool nothing = results.tally.total == 0;
    const List facets = facet_list(view);
    const bool limited = !view.options.limits.empty() || !view.options.section.empty();
    const bool several_words = contains(trim(now["q"]), " ");
    page.insert({
        {"total", number(results.tally.total)},
        {"summary", text(counted(results.tally.total, "result"))},
        {"first", number(view.options.offset + 1)},
        {"found", !nothing},
        {"nothing", nothing},
        {"past_end", !nothing && results.hits.empty()},
        {"hits", hit_list(view)},
        {"facets", facets},
        {"has_facets", !facets.empty()},
        {"paging", paging(view)},
        {"orders", List{order(Order::score, "Best first"), order(Order::newest, "Newest first")}},
        {"did_you_mean", text(results.did_you_mean.value_or(""))},
        {"did_you_mean_href", text(now.with("q", results.did_you_mean.value_or("")).link())},
        {"unlimited_href", text(limited ? unlimited.link() : "")},
        {"any_href", text(several_words && !view.options.any && !view.options.loose
                              ? now.with("any", "1").link()
                              : "")},
    });
}

// A template that does not show the statements gets them as part of the warning.
void add_loosening(const PageView& view, bool shows_statements, Object& page) {
    const Results& results = *view.results;
    const Loosening& loosening = results.loosening;
    List statements;
    std::vector<std::string> warnings{results.collection->engine().flaw()};
    for (std::string statement : loosening.statements(results.some_lack_words)) {
        warnings.push_back(shows_statements ? "" : statement);
        statement.front() = static_cast<char>(std::toupper(statement.front()));
        statements.emplace_back(Object{{"text", text(statement)}});
    }
    std::erase(warnings, "");
    const auto link_if = [&](bool wanted, std::string_view name, std::string_view value) {
        return text(wanted ? view.parameters.with(name, value).link() : "");
    };
    page.insert({
        {"warning", text(join(warnings, "; "))},
        {"statements", statements},
        {"has_statements", !statements.empty()},
        {"strict_href", link_if(loosening.is_loosened(results.some_lack_words), "loose", "0")},
        {"loose_href", link_if(!view.options.loose, "loose", "")},
        {"unexcluded_href", link_if(!loosening.unexcluded.empty(), "q", loosening.unexcluded)},
    });
}

std::string read_template(const Path& file) {
    const std::string bytes = read_file(file);
    if (valid_utf8(bytes) != bytes || contains(bytes, std::string_view("\0", 1))) {
        fail("{}: this is not UTF-8 text; save the file as UTF-8", file.string());
    }
    if (trim(without_bom(bytes)).empty()) {
        fail("{}: the template is empty", file.string());
    }
    return replaced(replaced(without_bom(bytes), "\r\n", "\n"), "\r", "\n");
}

}  // namespace

struct SearchPage::Template : kainjow::mustache::mustache {
    using kainjow::mustache::mustache::mustache;
};

SearchPage::SearchPage(const Path& file) {
    const std::string source = file.empty() ? std::string(assets::page) : read_template(file);
    template_ = std::make_unique<Template>(source);
    shows_statements_ = contains(source, "statements");
    if (!template_->is_valid()) {
        fail("{}: not a Mustache template: {}", file.string(), template_->error_message());
    }
    document_template_ = std::make_unique<Template>(std::string(assets::document));
    for (Template* one : {template_.get(), document_template_.get()}) {
        one->set_custom_escape([](const std::string& escaped) { return escaped; });
    }
}

SearchPage::~SearchPage() = default;

std::string SearchPage::render_document(const PageView& view, const Hit& hit) const {
    const std::string content = blocks_html(hit.blocks);
    Object page = hit_facts(view, hit);
    page.insert({{"name", text(view.title)},
                 {"root", text(view.root)},
                 {"back_href", text(std::string(view.root.empty() ? "./" : view.root) +
                                    view.parameters.with("url", "").link())},
                 {"content", content.empty() ? Data(false) : Data(content)}});
    std::string out;
    document_template_->render(Data(page), [&](const std::string& piece) { out += piece; });
    return out;
}

std::string SearchPage::render(const PageView& view) const {
    Object page{
        {"name", text(view.title)},
        {"root", text(view.root)},
        {"has_files", view.has_files},
        {"error", text(view.error)},
        {"blank", !view.results && view.error.empty()},
        {"documents",
         text(view.collection ? counted(view.collection->engine().doc_count(), "document") : "")}};
    add_form(view, page);
    if (view.results) {
        add_results(view, page);
        add_loosening(view, shows_statements_, page);
    }
    std::string out;
    template_->render(Data(page), [&](const std::string& piece) { out += piece; });
    return out;
}

}  // namespace ds
