// Stores a segment's terms in order, in blocks with prefix compression. Each block follows the
// postings of its terms, and is found through a table of the blocks' first terms.
#pragma once

#include "index/format/postings.hpp"
#include "index/format/string_table.hpp"

namespace ds {

struct DictionaryLayout {
    ByteRange keys;
    // The sort_key() of each block's first term, so that a search reads few keys. Segments of
    // earlier releases lack it.
    ByteRange starts{};
};

// Returns the first eight bytes as a number. A term with a lower number sorts earlier.
inline uint64_t sort_key(std::string_view term) {
    uint64_t start = 0;
    std::copy_n(term.begin(), std::min(term.size(), sizeof start), reinterpret_cast<char*>(&start));
    return __builtin_bswap64(start);
}

class DictionaryWriter {
public:
    explicit DictionaryWriter(CheckedFileWriter& file) : file_(file) {}

    // Must be called right after the term's postings were written.
    void add(std::string_view term, const TermInfo& info);
    DictionaryLayout finish();

private:
    void write_block();

    CheckedFileWriter& file_;
    std::string block_;
    size_t block_terms_ = 0;
    std::string first_;
    std::string previous_;
    std::string keys_;
    std::string starts_;
};

class TermCursor {
public:
    // Starts at the first term that is not less than `from`.
    TermCursor(const CheckedFile& file, const DictionaryLayout& layout, std::string_view from);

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
