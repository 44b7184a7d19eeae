#include "serve/page/frame.hpp"

#include "base/utf8.hpp"

namespace ds {
namespace {

constexpr size_t shown_neighbour_pages = 3;

void add_paging(const PageContext& context, const ResultRange& range, Variables page) {
    const size_t size = range.page_size;
    const size_t current = range.offset / size + 1;
    const size_t last =
        std::min<size_t>((range.total + size - 1) / size, range.deepest_offset / size + 1);
    if (last <= 1 && current == 1) {
        return;
    }
    const auto link = [&](size_t number) {
        return context.parameters.with("page", number == 1 ? "" : std::to_string(number)).link();
    };
    Variables paging = page.object("paging");
    const size_t middle = std::min(current, last);
    for (size_t number = middle - std::min(middle, shown_neighbour_pages + 1) + 1;
         number <= std::min(last, middle + shown_neighbour_pages); ++number) {
        paging.add_item("pages")
            .number("number", number)
            .text("href", link(number))
            .flag("chosen", number == current);
    }
    paging.text("previous", current > 1 && last > 0 ? link(std::min(current - 1, last)) : "");
    paging.text("next", current < last ? link(current + 1) : "");
}

}  // namespace

std::string PageContext::link(std::string_view route, const Parameters& given) const {
    const std::string query = given.link();
    return (root.empty() && route.empty() ? "./" : root + std::string(route)) +
           (query == "?" ? "" : query);
}

void add_choice(Variables page, const std::string& menu, std::string_view value,
                std::string_view label, std::string_view chosen) {
    page.add_item(menu)
        .text("value", value)
        .text("label", label)
        .flag("chosen", equals_nocase(value, chosen));
}

void add_hidden(const PageContext& context, std::initializer_list<std::string_view> names,
                const std::string& list, Variables page) {
    for (const std::string_view name : names) {
        if (const std::string_view value = context.parameters[name]; !value.empty()) {
            page.add_item(list).text("name", name).text("value", value);
        }
    }
}

void add_frame(const PageContext& context, Catalog& catalog, PageMode mode, Variables page) {
    const Parameters& parameters = context.parameters;
    ServedDomain* domain = catalog.find(parameters["domain"]);
    const Parameters place = domain == nullptr ? parameters.only({}) : parameters.only({"domain"});
    const Parameters query = place.with("q", parameters["q"]);
    const bool is_files = mode == PageMode::files;
    const bool has_sites = domain != nullptr && domain->has_sites();
    const auto own = [&](const std::string& name) {
        return name.empty() ? "" : context.root + "static/" + name;
    };

    page.text("name",
              context.settings.title.empty() ? context.words["search"] : context.settings.title)
        .text("root", context.root)
        .text("page_lang", context.words.code());
    page.text("logo", own(context.settings.branding.logo))
        .text("own_style", own(context.settings.branding.style));
    page.text("icon", own(context.settings.branding.icon));
    page.text("query", utf8_prefix(parameters["q"], longest_query)).flag("is_files", is_files);
    page.text("action", context.link(is_files ? "files" : "", parameters.only({})));
    page.text("home_href", context.link("", place))
        .text("opensearch_href", context.link("opensearch.xml", place));
    page.flag("has_files", has_sites).flag("has_tabs", has_sites || is_files);
    const bool has_documents =
        (has_sites || is_files) && (domain == nullptr || domain->has_index());
    page.text("documents_href", has_documents ? context.link("", query) : "")
        .text("files_href", context.link("files", query));
    page.flag("several_domains", catalog.domains().size() > 1);
    for (const ServedDomain& one : catalog.domains()) {
        add_choice(page, "domains", one.name(),
                   one.name() == all_domains ? context.words["all"] : one.name(),
                   parameters["domain"]);
    }
}

void add_range(const PageContext& context, const ResultRange& range, Variables page) {
    page.number("total", range.total)
        .text("summary", context.words.counted("results", range.total));
    page.number("first", range.offset + 1)
        .flag("found", range.total > 0)
        .flag("nothing", range.total == 0);
    page.flag("past_end", range.total > 0 && range.offset >= range.total);
    add_paging(context, range, page);
}

void add_orders(const PageContext& context, std::initializer_list<std::string_view> orders,
                Variables page) {
    const std::string_view first = *orders.begin();
    const std::string_view chosen =
        context.parameters["sort"].empty() ? first : context.parameters["sort"];
    for (const std::string_view order : orders) {
        page.add_item("orders")
            .text("label", context.words[std::string("order.").append(order)])
            .text("href", context.parameters.with("sort", order == first ? "" : order).link())
            .flag("chosen", equals_nocase(order, chosen));
    }
}

}  // namespace ds
