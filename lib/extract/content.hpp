// Defines what a parser finds in a body, and the errors that it throws if it cannot read the body.
#pragma once

#include <string>
#include <vector>

#include "base/error.hpp"
#include "record/parts.hpp"
#include "text/charset.hpp"

namespace ds {

struct RawLink {
    std::string href;  // not yet resolved
    LinkRel rel = LinkRel::plain;
    std::string text;
    bool in_margin = false;
};

// An xml:base attribute, which applies to the links within its element.
struct NestedBase {
    std::string href;  // relative to the enclosing base
    size_t first_link = 0;
    size_t end_link = 0;
};

struct Content {
    Fields fields;
    std::vector<Anchor> anchors;
    Blocks blocks;
    std::vector<RawLink> links;
    std::string base;
    std::vector<NestedBase> nested_bases;  // in the order in which their elements start
    std::string lang;
    bool signin = false;
    bool has_script = false;

    // True if the body only points at other documents, as a sitemap does, and is not a document
    // itself.
    bool listing = false;
    std::vector<std::string> warnings;

    std::string type;  // the type that the body turned out to have
    std::optional<Charset> charset;
    std::optional<Time> modified;
    std::optional<Reason> reason;  // why part of the body could not be read

    std::string levels;  // one digit for each heading
    std::vector<Part> parts;
    // Levels of packing, which count toward the nesting limit of the parts.
    size_t levels_around_parts = 0;

    // Adds a value to the section, unless the text is only white space.
    void add(std::string_view section, std::string_view text);

    // Replaces a title that a program has made up, such as "Slide 1", with the first heading. If
    // there is no heading the title is dropped, so that a hit shows the file's name.
    void mend_title();
};

bool is_made_up_title(std::string_view title);

// Thrown if a body cannot be read. The document is then indexed by its name only.
class Unreadable : public Error {
public:
    Unreadable(std::string_view code, const std::string& message) : Error(message), code_(code) {}

    Reason reason() const { return because(code_, what()); }

private:
    std::string_view code_;
};

// Thrown if a listing cannot be read. The URLs that it listed before must not count as gone.
class BrokenListing : public Error {
public:
    using Error::Error;
};

template <class... Args>
[[noreturn]] void unreadable(std::string_view code, fmt::format_string<Args...> format,
                             Args&&... args) {
    throw Unreadable(code, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace ds
