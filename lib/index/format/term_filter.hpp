// Tells, without reading the dictionary, that a segment lacks a word. A search asks for each word
// in every language, and nearly all of those languages lack it.
//
// This is a Bloom filter. It holds two keys for each term: the word, and its first few bytes. The
// keys of all sets of terms share one line of the filter, so that a word is read from one place.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "index/format/checked_file.hpp"
#include "index/format/format.hpp"

namespace ds {

class TermFilterWriter {
public:
    // The terms must come in order.
    void add(std::string_view term);
    // Writes nothing if there were too many terms to keep in memory.
    ByteRange finish(CheckedFileWriter& file) const;

private:
    void add_key(std::string_view key);

    std::vector<uint32_t> hashes_;
    std::string marks_;  // the first byte of each key
    std::string start_;  // of the previous term
};

// A term, or the start of several, that is hashed once for all segments.
class SoughtTerm {
public:
    enum class Extent { whole, start };

    explicit SoughtTerm(std::string text, Extent extent = Extent::whole);

    const std::string& text() const { return text_; }

private:
    friend class TermFilter;

    std::string text_;
    std::optional<uint32_t> hash_;  // absent if the filter has no key for so short a start
    std::array<uint16_t, 4> bits_{};
};

class TermFilter {
public:
    // An empty range gives a filter that rules nothing out.
    TermFilter(const CheckedFile& file, ByteRange lines) : file_(&file), lines_(lines) {}

    bool may_have(const SoughtTerm& term) const;

private:
    const CheckedFile* file_;
    ByteRange lines_;
};

}  // namespace ds
