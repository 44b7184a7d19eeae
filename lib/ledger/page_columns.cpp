#include "ledger/page_columns.hpp"

#include "base/bytes.hpp"

namespace ds {
namespace {

template <class AnyPage, class Visit>
void each_column(AnyPage& page, Visit visit) {
    visit("url", page.url);
    visit("source", page.source);
    visit("hash", page.hash);
    visit("change", page.change);
    visit("born", page.born);
    visit("depth", page.depth);
    visit("via", page.via);
    visit("rel", page.rel);
    visit("status", page.status);
    visit("type", page.type);
    visit("charset", page.charset);
    visit("lang", page.lang);
    visit("etag", page.etag);
    visit("modified", page.modified);
    visit("checked", page.checked);
    visit("size", page.size);
    visit("digest", page.digest);
    visit("truncated", page.truncated);
    visit("follow", page.follow);
    visit("signin", page.signin);
    visit("reason", page.reason);
    visit("warnings", page.warnings);
    visit("recipe", page.recipe);
    visit("links_hash", page.links_hash);
    visit("failure", page.failure);
    visit("failure_status", page.failure_status);
    visit("failing_since", page.failing_since);
    visit("since", page.indexed);
    visit("canonical", page.canonical);
    visit("duplicate_of", page.duplicate_of);
}

template <class... Cases>
struct Overloaded : Cases... {
    using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

std::string listed(bool as_parameters) {
    std::string list = as_parameters ? "?" : "id";
    const Page any;
    each_column(any, [&](std::string_view name, const auto& /*value*/) {
        list.append(", ").append(as_parameters ? "?" : name);
    });
    return list;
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

BoundPage::BoundPage(Statement& statement, const Page& page) {
    size_t used = 0;
    statement.bind(page.id == 0 ? std::nullopt : std::optional(page.id));
    each_column(page,
                Overloaded{[&](std::string_view, const std::optional<Reason>& reason) {
                               statement.bind(Blob{packed_.at(used++) = pack_reason(reason)});
                           },
                           [&](std::string_view, const std::vector<std::string>& texts) {
                               std::string& packed = packed_.at(used++);
                               for (const std::string& text : texts) {
                                   put_string(packed, text);
                               }
                               statement.bind(Blob{packed});
                           },
                           [&](std::string_view, const auto& value) { statement.bind(value); }});
}

Page read_page(Statement& row) {
    Page page{row.take<PageId>()};
    each_column(page, Overloaded{[&](std::string_view, std::optional<Reason>& reason) {
                                     reason = unpack_reason(row.take<std::string_view>());
                                 },
                                 [&](std::string_view, std::vector<std::string>& texts) {
                                     for (ByteReader reader(row.take<std::string_view>());
                                          !reader.done();) {
                                         texts.emplace_back(reader.string());
                                     }
                                 },
                                 [&](std::string_view, auto& value) { row.read(value); }});
    return page;
}

std::string pack_reason(const std::optional<Reason>& reason) {
    std::string bytes;
    if (reason) {
        for (const std::string* part :
             {&reason->stage, &reason->code, &reason->message, &reason->rule}) {
            put_string(bytes, *part);
        }
    }
    return bytes;
}

std::optional<Reason> unpack_reason(std::string_view bytes) {
    if (bytes.empty()) {
        return std::nullopt;
    }
    ByteReader reader(bytes);
    const auto next = [&] { return std::string(reader.string()); };
    return Reason{next(), next(), next(), next()};
}

// Each URL is stored as what it adds to the start of the one before.
std::string pack_links(const std::vector<Link>& links) {
    std::string bytes;
    std::string_view previous;
    for (const Link& link : links) {
        const std::string_view url = link.url;
        const auto shared =
            static_cast<size_t>(std::ranges::mismatch(url, previous).in1 - url.begin());
        put_varint(bytes, shared);
        put_string(bytes, url.substr(shared));
        put_string(bytes, link.rel);
        previous = url;
    }
    return bytes;
}

std::vector<Link> unpack_links(std::string_view bytes) {
    std::vector<Link> links;
    std::string url;
    for (ByteReader reader(bytes); !reader.done();) {
        url.resize(std::min(reader.varint(), url.size()));
        url += reader.string();
        links.push_back({url, std::string(reader.string())});
    }
    return links;
}

}  // namespace ds
