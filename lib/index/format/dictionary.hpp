// Stores a segment's terms in order, in blocks with prefix compression. Each block follows the
// postings of its terms, and is found through a table of the blocks' first terms.
#pragma once

#include "index/format/postings.hpp"
#include "index/format/string_table.hpp"

namespace ds {

class DictionaryWriter {
public:
    explicit DictionaryWriter(CheckedFileWriter& file) : file_(file) {}

    // Must be called right after the term's postings were written.
    void add(std::string_view term, const TermInfo& info);
    ByteRange finish();

private:
    void write_block();

    CheckedFileWriter& file_;
    std::string block_;
    size_t block_terms_ = 0;
    std::string first_;
    std::string previous_;
    std::string keys_;
};

class TermCursor {
public:
    // Starts at the first term that is not less than `from`.
    TermCursor(const CheckedFile& file, ByteRange keys, std::string_view from);

    bool done() const { return done_; }
    std::string_view term() const { return term_; }
    const TermInfo& info() const { return info_; }
    void next();

private:
    // A term, stored as the number of bytes that it shares with the previous term, and the rest.
    struct Spelling {
        size_t shared = 0;
        std::string_view rest;
    };

    void open_block();
    Spelling read_entry();

    const CheckedFile* file_;
    StringTable keys_;
    size_t next_block_ = 0;
    ByteReader block_;
    std::string term_;
    TermInfo info_;
    bool done_ = false;
};

}  // namespace ds
