// Reads the text of documents, slides, drawings, comments and charts in Office Open XML. All of
// them have their text in <t>, within <p>.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "extract/prose.hpp"
#include "extract/text/xml_reader.hpp"

namespace ds {

// What a paragraph's style or own properties make of it.
struct ParagraphStyle {
    size_t heading_level = 0;
    bool is_code = false;
    std::string list;  // the id of its numbering, if it is an item
    size_t list_level = 0;
};

// Reads a document's styles and its numberings.
class WordStyles : public XmlReader {
public:
    ParagraphStyle style(std::string_view id) const;
    bool is_numbered(const ParagraphStyle& item) const;

private:
    void start(std::string_view name) override;

    StringMap<ParagraphStyle> styles_;
    StringMap<std::string> list_definitions_;
    std::set<std::pair<std::string, size_t>> numbered_levels_;  // by definition
    std::string id_;
    size_t level_ = 0;
};

class RunReader : public XmlReader {
public:
    // Is called for an element that stands for another part, with the id of the relation. The name
    // is that of a sheet, or is empty.
    using Include = std::function<void(std::string_view id, std::string_view name)>;

    RunReader(Prose& prose, const WordStyles& styles, Include include)
        : prose_(prose), styles_(styles), include_(std::move(include)) {}

    bool counts_days_from_1904 = false;

private:
    void start(std::string_view name) override;
    void text(std::string_view piece) override;
    void end(std::string_view name) override;
    void start_property(std::string_view name);
    void apply_style();

    Prose& prose_;
    const WordStyles& styles_;
    Include include_;
    ParagraphStyle style_;
    size_t title_depth_ = 0;  // of the shape that is a slide's title
};

}  // namespace ds
