// Writes the postings of one term after another.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "index/format/checked_file.hpp"
#include "index/format/norms.hpp"
#include "index/format/postings.hpp"

namespace ds {

// The facts about a section from which the bound of each block is computed.
struct SectionBasis {
    Norms norms;
    double weight;
    double average_length;
};

class PostingsWriter {
public:
    // Stores bytes after those before, and returns where they are.
    using Append = std::function<ByteRange(std::string_view)>;

    PostingsWriter(Append append, std::vector<SectionBasis> sections);

    // Before it calls add(), the caller appends the document's positions to this buffer. They are
    // written section by section, as varints of the gaps between positions.
    std::string& positions() { return positions_; }

    // Documents, and the sections within `counts`, must come in ascending order.
    void add(DocId doc, bool plain, std::span<const SectionCount> counts);

    // Finishes the current term and returns its TermInfo, in which `docs` is 0 if nothing was
    // added.
    TermInfo finish_term();

private:
    void write_block(bool with_skip_entry);
    float block_bound();
    double value_of(SectionCount entry, DocId doc) const;

    Append append_;
    std::vector<SectionBasis> sections_;
    std::array<double, 256> first_section_values_{};

    TermInfo term_;
    SectionMask mask_ = 0;
    std::string postings_;
    std::string skip_table_;

    // The current block. positions_ holds only the positions that are not yet in the file.
    size_t size_ = 0;
    DocId base_ = 0;
    std::array<DocId, block_size> docs_{};
    std::array<uint32_t, block_size> heads_{};
    std::string others_;
    std::string positions_;
    size_t block_positions_ = 0;
};

}  // namespace ds
