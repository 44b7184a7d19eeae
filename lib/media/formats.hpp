// The table of formats: how each is recognised, which parser reads it, and what the crawler needs
// to know about it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace ds {

// This number rises whenever a parser would make more of the same body. The next run then reads
// every document again.
constexpr uint32_t parser_version = 2;

// The types that parsers and fetchers give to what they make.
namespace media {
constexpr std::string_view binary = "application/octet-stream";
constexpr std::string_view gzip = "application/gzip";
constexpr std::string_view mbox = "application/mbox";
constexpr std::string_view message = "message/rfc822";
constexpr std::string_view mp3 = "audio/mpeg";
constexpr std::string_view old_office = "application/x-ole-storage";
constexpr std::string_view pdf = "application/pdf";
constexpr std::string_view plain = "text/plain";
constexpr std::string_view soif = "application/index.obj.harvest-soif-1";
constexpr std::string_view zip = "application/zip";
}  // namespace media

// The table names parsers instead of pointing to them, so that a fetcher can consult the table
// without linking them all. extract/parsers.cpp has the function for each.
enum class ParserId : uint8_t {
    none,
    html,
    xhtml,
    xml,
    json,
    markdown,
    plain,
    pdf,
    package,
    gzip,
    mp3,
    message,
    mbox,
    soif,
};

// How much of a body is looked at to tell its format.
constexpr size_t sniffed_bytes = 1024;

struct Format {
    // The type that a file of this format gets. A row whose type has a star stands for a family.
    std::string_view type;
    ParserId parser = ParserId::none;
    std::string_view endings;  // of file names, with a space between them
    std::string_view label;    // what the search page calls it; empty to show the type

    // A binary format's files start with one of these.
    std::array<std::string_view, 3> signatures;
    // Recognises a text format by its start.
    bool (*recognises)(std::string_view text) = nullptr;

    // Its parts are bodies that are parsed in turn. The file's own record does not tell which of
    // them had trouble, and a file that was cut short has lost whole documents.
    bool holds_bodies = false;
    // A file without parts has most likely been written only in part, so it removes nothing.
    bool must_have_parts = false;
};

// In the order in which they are tried.
std::span<const Format> all_formats();

// Returns a row without a parser if the type is unknown.
const Format& format_of(std::string_view type);

// Whether one of ds's own parsers reads this type.
inline bool has_parser(std::string_view type) {
    return format_of(type).parser != ParserId::none;
}

// `ending` is in lower case and has no dot. Returns an empty type if no format has it.
std::string_view type_by_ending(std::string_view ending);

}  // namespace ds
