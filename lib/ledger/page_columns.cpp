#include "ledger/page_columns.hpp"

#include "base/utf8.hpp"

namespace ds {
namespace {

// These are the members that queries select by. Each column costs time in every write, so all
// other members share one column.
template <class AnyPage, class Visit>
void each_column(AnyPage& page, Visit visit) {
    visit("url", page.url);
    visit("source", page.source);
    visit("hash", page.hash);
    visit("canonical", page.canonical);
    visit("duplicate_of", page.duplicate_of);
    visit("born", page.born);
    visit("depth", page.depth);
    visit("via", page.via);
    visit("kind", page.kind);
    visit("etag", page.etag);
    visit("recipe", page.recipe);
}

std::string listed(bool as_parameters) {
    std::string list = as_parameters ? "?" : "id";
    const Page any;
    each_column(any, [&](std::string_view name, const auto& /*value*/) {
        list.append(", ").append(as_parameters ? "?" : name);
    });
    return list + (as_parameters ? ", ?, ?, ?" : ", troubled, failure, details");
}

}  // namespace

const std::string& page_columns() {
    static const std::string list = listed(false);
    return list;
}

const std::string& page_parameters() {
    static const std::string list = listed(true);
    return list;
}

BoundPage::BoundPage(Statement& statement, const Page& page)
    : failure_(pack_reason(page.failure)), details_(pack_details(page)) {
    statement.bind(page.id == 0 ? std::nullopt : std::optional(page.id));
    each_column(page, [&](std::string_view, const auto& value) { statement.bind(value); });
    statement.bind(page.is_troubled());
    statement.bind(Blob{failure_});
    statement.bind(Blob{details_});
}

Page read_page(Statement& row) {
    Page page{row.take<PageId>()};
    each_column(page, [&](std::string_view, auto& value) { row.read(value); });
    row.skip();  // "troubled" follows from the other columns
    page.failure = unpack_reason(row.take<std::string_view>());
    unpack_details(row.take<std::string_view>(), page);
    return page;
}

// Each URL is stored as the length of the prefix that it shares with the previous URL, and the
// rest. Only the texts that count for the link's target are kept.
std::string pack_links(const std::vector<Link>& links) {
    constexpr size_t longest_text = 200;
    std::string bytes;
    std::string_view previous;
    for (const Link& link : links) {
        const std::string_view url = link.url;
        const auto shared = common_prefix(url, previous);
        put_varint(bytes, shared);
        put_string(bytes, url.substr(shared));
        const bool cites = !link.text.empty() && !link.in_margin && link.rel != LinkRel::nofollow;
        const std::string_view text = cites ? utf8_prefix(link.text, longest_text) : "";
        put_varint(bytes, link.rel_name().size() + (cites ? 1 + text.size() : 0));
        bytes += link.rel_name();
        if (cites) {
            (bytes += before_link_text) += text;
        }
        previous = url;
    }
    return bytes;
}

std::vector<Link> unpack_links(std::string_view bytes) {
    std::vector<Link> links;
    each_packed_link(bytes, [&](const PackedLink& link) {
        links.emplace_back(Link{.url = std::string(link.url), .text = std::string(link.text)})
            .set_rel(link.rel);
    });
    return links;
}

}  // namespace ds
