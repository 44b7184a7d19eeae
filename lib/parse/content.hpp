// What a parser finds in a body.
#pragma once

#include <string>
#include <vector>

#include "record/record.hpp"

namespace ds {

struct RawLink {
    std::string href;  // not yet resolved
    std::string_view rel;
    std::string text;
};

struct Content {
    Fields fields;
    std::vector<Anchor> anchors;
    std::vector<RawLink> links;
    std::string base;
    std::string lang;
    bool signin = false;

    // It only points at other documents, as a sitemap does, and is none itself.
    bool listing = false;
    std::vector<std::string> warnings;
};

}  // namespace ds
