#include "ledger/page_columns.hpp"

#include "base/bytes.hpp"

namespace ds {
namespace {

constexpr size_t usual_details_size = 120;
// What queries select by. Each column costs time in every write, so the rest share one.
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
    visit("rel", page.rel);
    visit("etag", page.etag);
    visit("recipe", page.recipe);
}

template <class AnyPage, class Visit>
void each_detail(AnyPage& p, Visit visit) {
    visit(p.change, p.labels, p.status, p.type, p.charset, p.lang, p.modified, p.checked, p.size,
          p.digest, p.truncated, p.follow, p.signin, p.reason, p.warnings, p.links_hash,
          p.failure_status, p.failing_since, p.indexed);
}

struct DetailWriter {
    std::string& out;

    void put(std::integral auto number) { put_varint(out, static_cast<uint64_t>(number)); }
    void put(Time time) { put(to_unix(time)); }
    void put(const std::string& text) { put_string(out, text); }
    void put(const Reason& reason) { put(pack_reason(reason)); }

    void put(const std::vector<std::string>& texts) {
        put(texts.size());
        std::ranges::for_each(texts, [&](const std::string& text) { put(text); });
    }

    template <class Value>
    void put(const std::optional<Value>& value) {
        put(value.has_value());
        if (value) {
            put(*value);
        }
    }
};

struct DetailReader {
    ByteReader in;

    template <std::integral Number>
    void get(Number& number) {
        number = static_cast<Number>(in.varint());
    }
    void get(Time& time) { time = from_unix(static_cast<int64_t>(in.varint())); }
    void get(std::string& text) { text = in.string(); }
    void get(Reason& reason) { reason = unpack_reason(in.string()).value_or(Reason()); }

    void get(std::vector<std::string>& texts) {
        for (uint64_t left = in.varint(); left > 0; --left) {
            get(texts.emplace_back());
        }
    }

    template <class Value>
    void get(std::optional<Value>& value) {
        if (in.varint() != 0) {
            get(value.emplace());
        }
    }
};

std::string listed(bool as_parameters) {
    std::string list = as_parameters ? "?" : "id";
    const Page any;
    each_column(any, [&](std::string_view name, const auto& /*value*/) {
        list.append(", ").append(as_parameters ? "?" : name);
    });
    return list + (as_parameters ? ", ?, ?" : ", failure, details");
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

BoundPage::BoundPage(Statement& statement, const Page& page) : failure_(pack_reason(page.failure)) {
    details_.reserve(usual_details_size);
    each_detail(page, [&](const auto&... values) { (DetailWriter{details_}.put(values), ...); });

    statement.bind(page.id == 0 ? std::nullopt : std::optional(page.id));
    each_column(page, [&](std::string_view, const auto& value) { statement.bind(value); });
    statement.bind(Blob{failure_});
    statement.bind(Blob{details_});
}

Page read_page(Statement& row) {
    Page page{row.take<PageId>()};
    each_column(page, [&](std::string_view, auto& value) { row.read(value); });
    page.failure = unpack_reason(row.take<std::string_view>());
    DetailReader details{ByteReader(row.take<std::string_view>())};
    each_detail(page, [&](auto&... values) { (details.get(values), ...); });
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
        const auto shared = common_prefix(url, previous);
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
