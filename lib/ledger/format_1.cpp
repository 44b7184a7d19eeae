#include "ledger/format_1.hpp"

#include "base/bytes.hpp"
#include "ledger/page_details.hpp"

namespace ds {
namespace {

struct PositionalReader {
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

// In format 1, the details are these values, in this order and without tags.
Page read_old_details(std::string_view bytes) {
    PositionalReader reader{ByteReader(bytes)};
    const auto read = [&](auto&... values) { (reader.get(values), ...); };
    Page p;
    read(p.change, p.labels, p.status, p.type, p.charset, p.lang, p.modified, p.checked, p.size,
         p.digest, p.truncated, p.follow, p.signin, p.reason, p.warnings, p.links_hash,
         p.failure_status, p.failing_since, p.indexed);
    return p;
}

std::string select_pages(std::string_view more_columns, std::string_view table) {
    return fmt::format(
        "SELECT id, url, source, hash, canonical, duplicate_of, born, depth, via, kind_1(rel) AS "
        "kind,"
        " etag, recipe, failure NOT NULL OR troubled_1(details) AS troubled, failure,"
        " details_1(details) AS details {} FROM main.{}",
        more_columns, table);
}

}  // namespace

std::span<const TableChange> changes_since_format_1() {
    static const std::string pages = select_pages("", "page");
    static const std::string held = select_pages(", likeness, redirect, links, content", "held");
    static const auto changes = std::to_array<TableChange>({
        {"page", pages},
        {"held", held},
        // The documents make up nearly all of a ledger, so they are not copied. A document without
        // a checksum is checked against the hash in its page.
        {"document", "SELECT *, NULL AS checksum FROM main.document",
         "ALTER TABLE document ADD COLUMN checksum"},
        // Format 1 stores only the pipe of the last run. That run's sources have standing 1.
        {"source",
         "SELECT id, name, CAST(subject_1(name) AS TEXT) AS subject, config, standing,"
         " iif(standing = 1, (SELECT pipeline FROM main.run), '') AS pipe FROM main.source"},
        {"visit",
         "SELECT page, outcome, attempt, depth, chain, repeats, 0 AS fingerprint, refetch FROM "
         "main.visit"},
        {"exchange", "SELECT *, 1 AS parser FROM main.exchange"},
    });
    return changes;
}

void define_format_1_functions(Database& database) {
    using Result = Database::FunctionResult;
    database.define("kind_1", [](std::string_view rel) -> Result {
        return static_cast<int64_t>(page_kind_names.find_exact(rel).value_or(PageKind::ordinary));
    });
    database.define("troubled_1", [](std::string_view details) -> Result {
        return int64_t{read_old_details(details).is_troubled()};
    });
    database.define("details_1", [](std::string_view details) -> Result {
        return pack_details(read_old_details(details));
    });
    database.define("subject_1",
                    [](std::string_view name) -> Result { return subject_in_format_1(name); });
}

std::string subject_in_format_1(std::string_view source_name) {
    return std::string(source_name.substr(source_name.rfind(' ') + 1));
}

}  // namespace ds
