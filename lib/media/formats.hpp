// The table of formats: how each is recognised, which parser reads it, and what the crawler needs
// to know about it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "media/kinds.hpp"

namespace ds {

// Increase this number whenever a parser extracts more from the same body than before. The next run
// then reads every document again.
constexpr uint32_t parser_version = 4;

// The types that parsers and fetchers give to what they make.
namespace media {
constexpr std::string_view binary = "application/octet-stream";
constexpr std::string_view excel = "application/vnd.ms-excel";
constexpr std::string_view gzip = "application/gzip";
constexpr std::string_view mbox = "application/mbox";
constexpr std::string_view message = "message/rfc822";
constexpr std::string_view mp3 = "audio/mpeg";
constexpr std::string_view old_office = "application/x-ole-storage";
constexpr std::string_view outlook = "application/vnd.ms-outlook";
constexpr std::string_view pdf = "application/pdf";
constexpr std::string_view plain = "text/plain";
constexpr std::string_view powerpoint = "application/vnd.ms-powerpoint";
constexpr std::string_view rtf = "application/rtf";
constexpr std::string_view saved_page = "application/x-mimearchive";
constexpr std::string_view soif = "application/index.obj.harvest-soif-1";
constexpr std::string_view tar = "application/x-tar";
constexpr std::string_view word = "application/msword";
constexpr std::string_view zip = "application/zip";
}  // namespace media

// The table names parsers instead of pointing to them, so that a fetcher can consult the table
// without linking them all. extract/parsers.cpp has the function for each.
enum class ParserId : uint8_t {
    none,
    html,
    xhtml,
    xml,
    svg,
    json,
    markdown,
    plain,
    pdf,
    package,
    ole,
    rtf,
    picture,  // only for a source with an OCR line
    archive,
    compressed,
    mp3,
    message,
    saved_page,
    mbox,
    soif,
};

// The number of bytes at the start of a body that are examined to recognise its format.
constexpr size_t sniffed_bytes = 1024;

struct Format {
    // The type that a file of this format gets. A row whose type has a star stands for a family.
    std::string_view type;
    ParserId parser = ParserId::none;
    std::string_view endings;  // file name extensions, separated by spaces
    DocumentKind kind = DocumentKind::other;

    // A binary format's files start with one of these.
    std::array<std::string_view, 3> signatures;
    // Recognises a text format by its start.
    bool (*recognises)(std::string_view text) = nullptr;

    // True if the file's parts are bodies that are parsed in turn. The file's own record does not
    // tell which parts failed, and a truncated file has lost whole documents.
    bool holds_bodies = false;
    // True if a file without parts has most likely been written only partly. Such a file removes no
    // documents.
    bool must_have_parts = false;
    // True if programs export web pages and text under this type, because Office opens them anyway.
    bool often_disguises_text = false;
};

// Returns the formats in the order in which they are tried.
std::span<const Format> all_formats();

// Returns a row without a parser if the type is unknown.
const Format& format_of(std::string_view type);

// Whether one of ds's own parsers reads this type. `ocr` is whether the source has an OCR line.
inline bool has_parser(std::string_view type, bool ocr) {
    const ParserId parser = format_of(type).parser;
    return parser != ParserId::none && (parser != ParserId::picture || ocr);
}

bool looks_like_tar(std::string_view bytes);

// `ending` is in lower case and has no dot. Returns an empty type if no format has it.
std::string_view type_by_ending(std::string_view ending);

}  // namespace ds
