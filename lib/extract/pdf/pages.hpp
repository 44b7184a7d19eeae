// Joins the printed lines of a PDF into a body, with its blocks and an anchor for each page.
#pragma once

#include <map>

#include "extract/prose.hpp"

namespace ds {

// The notes that readers have attached, by the number of their page.
using PdfNotes = std::multimap<size_t, std::string>;

class Pages {
public:
    explicit Pages(PdfNotes notes = {}) : notes_(std::move(notes)) {}

    // Adds plain text with a form feed after each page.
    void add_plain(std::string_view text);
    // Adds the output of pdftotext -bbox-layout.
    void add_boxed(std::string_view markup);

    // Replaces the content's body.
    void move_to(Content& content);

private:
    // The size of a block's letters, which tells whether the block is a heading.
    struct Print {
        double height = 0;  // of its smallest line; 0 if unknown
        size_t lines = 0;
    };

    void begin_page();
    void end_page();
    void add_line(std::string_view line, double height = 0);
    void join_with(char32_t next);
    void find_headings();

    PdfNotes notes_;
    StructuredText all_;
    std::vector<Print> prints_;  // one for each block
    std::vector<Anchor> anchors_;
    bool at_new_block_ = true;
    double last_height_ = 0;
};

}  // namespace ds
