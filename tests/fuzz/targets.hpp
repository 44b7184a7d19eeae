// What the fuzzer feeds. A target may throw an Error, as for any bad input, and nothing else.
#pragma once

#include <span>
#include <string_view>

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

// The bytes are all that a news server says.
void talk_to_news_server(std::string_view bytes);
// The bytes are the streams of an xls, ppt or msg file. Each starts with a line "--stream NAME".
void read_compound_file(std::string_view bytes);
// The bytes are one message from an assistant.
void answer_assistant(std::string_view bytes);
// The bytes are changes to a sound segment, whose checksums are then made right again.
void search_changed_segment(std::string_view bytes);

}  // namespace ds::fuzz
