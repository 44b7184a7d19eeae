// What the fuzzer feeds. A target may throw an Error, as for any bad input, and nothing else.
#pragma once

#include <map>
#include <span>
#include <string_view>

#include "record/record.hpp"

namespace ds::fuzz {

struct Target {
    std::string_view name;  // also of its folder in seeds/
    void (*feed)(std::string_view bytes);
};

std::span<const Target> targets();

// Feeds it, and passes over a refusal.
void run(const Target& target, std::string_view bytes);

// Ends the process, as a sanitizer would.
void require(bool truth, const char* claim);
// The next stage must be able to read the record.
void require_readable(const Record& record);

// Splits an input into named streams, so that the fuzzer need not keep a container sound. The first
// line names the first stream, and each further one starts with a line "--stream NAME".
using Streams = std::map<std::string, std::string_view>;
Streams streams_in(std::string_view bytes, size_t longest_name);

// The bytes are a body of this media type.
void parse_as(std::string_view type, std::string_view bytes);
// The bytes are the members of an Office, OpenDocument or EPUB file, as streams.
void read_package(std::string_view bytes);
// The first line is a spreadsheet's format code, and the rest is a cell's value.
void show_number(std::string_view bytes);
// The bytes are what pdftotext prints.
void read_printed_pages(std::string_view bytes);
// The bytes are what ds-pdf-notes prints.
void read_pdf_notes(std::string_view bytes);
// The bytes are a page of a wiki to which ds has a login.
void read_wiki_page(std::string_view bytes);
// The bytes are the header lines of a response, with their names in lower case.
void read_headers(std::string_view bytes);
// The first line is the value of Content-Encoding, and the rest is the body.
void decode_body(std::string_view bytes);

// The bytes are an index's tuning, or a document's vectors.
void read_stored_settings(std::string_view bytes);
// The first line names a kind of value that a ledger or an index holds, and the rest is the value.
void read_stored_value(std::string_view bytes);
// The bytes are the entries of a list of erasures, whose checksum is then made right.
void read_erasure_list(std::string_view bytes);
// The bytes are the cookies that one fetcher of a run leaves to the next.
void read_saved_cookies(std::string_view bytes);
// The bytes are a dump.
void restore_dump(std::string_view bytes);

// The bytes are all that a news server says.
void talk_to_news_server(std::string_view bytes);
// The bytes are the streams of an xls, ppt or msg file.
void read_compound_file(std::string_view bytes);
// The bytes are one message from an assistant.
void answer_assistant(std::string_view bytes);
// The bytes are changes to a sound segment, whose checksums are then made right again.
void search_changed_segment(std::string_view bytes);

}  // namespace ds::fuzz
