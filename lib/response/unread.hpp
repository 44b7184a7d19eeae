// Recognises bodies that no parser would read, such as videos. Only their start is fetched.
#pragma once

#include "config/config.hpp"
#include "record/record.hpp"

namespace ds {

// This many bytes are enough to recognise a body's type, and to tell such bodies apart.
constexpr size_t unread_start_bytes = size_t{64} << 10;

// Whether neither a parser nor a converter reads a body that starts with these bytes.
// `declared` is the type that the server gives, or empty.
bool stays_unread(const std::string& url, std::string_view declared, std::string_view start,
                  const Config& config, const SourceSettings& settings);

// Gives the record the start of a body that has `size` bytes in all.
void add_unread_body(Record& record, std::string start, size_t size);

}  // namespace ds
