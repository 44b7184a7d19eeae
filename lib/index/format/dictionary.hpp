// A segment's terms in order, in blocks that share prefixes. Each block follows the postings of
// its terms, and a table of the blocks' first terms leads to it.
#pragma once

#include "index/format/postings.hpp"
#include "index/format/string_table.hpp"

namespace ds {

class DictionaryWriter {
public:
    explicit DictionaryWriter(CheckedFileWriter& file) : file_(file) {}

    // Called right after the term's postings were written.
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
    // Stands on the first term that is not below `from`.
    TermCursor(const CheckedFile& file, ByteRange keys, std::string_view from);

    bool done() const { return done_; }
    std::string_view term() const { return term_; }
    const TermInfo& info() const { return info_; }
    void next();

private:
    // A term as so many bytes of the one before, and the rest.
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
