// What a parser finds in a body, and how it says that it cannot read one.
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
};

// An xml:base attribute, which holds for the links within its element.
struct NestedBase {
    std::string href;  // relative to the base around it
    size_t first_link = 0;
    size_t end_link = 0;
};

struct Content {
    Fields fields;
    std::vector<Anchor> anchors;
    std::vector<RawLink> links;
    std::string base;
    std::vector<NestedBase> nested_bases;  // in the order in which their elements start
    std::string lang;
    bool signin = false;
    bool has_script = false;

    // It only points at other documents, as a sitemap does, and is none itself.
    bool listing = false;
    std::vector<std::string> warnings;

    std::string type;  // as it turned out to be
    std::optional<Charset> charset;
    std::optional<Time> modified;
    std::optional<Reason> reason;  // why some of it could not be read

    std::string levels;  // of the headings
    std::vector<Part> parts;
    size_t levels_around_parts = 0;  // of packing, which count toward their limit too

    // Leaves out a value that is only white space.
    void add(std::string_view section, std::string_view text);
};

// The document is then indexed by its name.
class Unreadable : public Error {
public:
    Unreadable(std::string_view code, const std::string& message) : Error(message), code_(code) {}

    Reason reason() const { return because(code_, what()); }

private:
    std::string_view code_;
};

// What the listing had before must not count as gone.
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
