// Defines the format that the writer and the reader of a dump share; see ds-dump(1).
#pragma once

#include "base/json_writer.hpp"
#include "ledger/run_log.hpp"
#include "record/json_value.hpp"
#include "source/ftp/listing_lines.hpp"

namespace ds {

constexpr int64_t dump_format = 3;
constexpr int64_t first_format_with_checksums = 2;

enum class DumpLine { dump, domain, source, entry, absence, page, site, names, erased, end };
inline constexpr auto dump_line_names = names_for<DumpLine>(
    "dump", "domain", "source", "entry", "absence", "page", "site", "names", "erased", "end");

inline constexpr auto standing_names = names_for<Standing>("idle", "active", "retired");
inline constexpr auto listed_kind_names =
    names_for<ListedFile::Kind>("file", "folder", "link", "other");

// Paths and the names on an FTP server may be any bytes. A value that is not UTF-8 is written in
// base64, and "64" is appended to its key.
void write_bytes(JsonWriter& json, std::string_view key, std::string_view bytes);
std::string read_bytes(const JsonValue& object, std::string_view key);

void write_date(JsonWriter& json, std::string_view key, std::optional<Time> time);
std::optional<Time> read_date(const JsonValue& value);

void write_reason(JsonWriter& json, std::string_view key, const std::optional<Reason>& reason);
std::optional<Reason> read_reason(const JsonValue& value);

template <class Enum, size_t count>
Enum read_name(const JsonValue& value, const Names<Enum, count>& names) {
    const auto found = names.find(value.view());
    if (!found) {
        fail("unknown value {}; was this file written by ds-dump?", value.json());
    }
    return *found;
}

}  // namespace ds
