// Finds the parts of a docx, xlsx or pptx file by their relationships, since a program may give a
// part any name. See ECMA-376, part 2.
#pragma once

#include <span>

#include "base/strings.hpp"
#include "extract/archive/archive.hpp"

namespace ds {

// The kinds of part that ds reads. A part's relations are read in this order.
enum class PartKind {
    properties,
    main,
    styles,
    numbering,
    strings,
    sheet,
    slide,
    chunk,
    text,
    chart
};

struct Relation {
    PartKind kind;
    std::string id;
    std::string target;  // the part's name in lower case, without a leading slash
};

class OoxmlParts {
public:
    // Unpacks the parts that can have text. Throws Unreadable.
    explicit OoxmlParts(const Zip& zip);

    // The relations of the package itself are those of the part with an empty name.
    std::span<const Relation> relations_of(std::string_view part) const;

    // Returns the part's bytes the first time, and an empty string after that.
    std::string take(const Relation& relation);

private:
    void relate_by_usual_names(const Zip& zip);

    StringMap<std::vector<Relation>> relations_;
    StringMap<std::string> parts_;
};

}  // namespace ds
