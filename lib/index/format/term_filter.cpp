#include "index/format/term_filter.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

#include "base/hash.hpp"
#include "index/format/terms.hpp"

namespace ds {
namespace {

constexpr size_t line_bytes = 64;
constexpr size_t keys_per_line = 40;
constexpr size_t most_keys = size_t{4} << 20;
// The mark of a term's set, and five bytes of its word.
constexpr size_t start_bytes = 6;

// Returns a term without the stem that follows a form.
std::string_view key_of(std::string_view term) {
    return term.substr(0, 1 + word_in(term).size());
}

uint32_t hash_of(std::string_view key) {
    return static_cast<uint32_t>(hash64(key.substr(1)));
}

// Returns the offset of the key's line in the filter.
uint64_t line_of(uint32_t hash, uint64_t filter_bytes) {
    return (hash * (filter_bytes / line_bytes) >> 32) * line_bytes;
}

std::array<uint16_t, 4> bits_of(uint32_t hash, char mark) {
    std::array<uint16_t, 4> bits{};
    uint64_t mixed = (uint64_t{hash} << 8 | static_cast<uint8_t>(mark)) * 0x9E3779B97F4A7C15;
    for (uint16_t& bit : bits) {
        bit = static_cast<uint16_t>(mixed >> 55);
        mixed <<= 9;
    }
    return bits;
}

}  // namespace

void TermFilterWriter::add(std::string_view term) {
    const std::string_view key = key_of(term);
    if (key.size() > start_bytes && key.substr(0, start_bytes) != start_) {
        start_ = key.substr(0, start_bytes);
        add_key(start_);
    }
    add_key(key);
}

void TermFilterWriter::add_key(std::string_view key) {
    if (hashes_.size() < most_keys) {
        hashes_.push_back(hash_of(key));
        marks_ += key.front();
    }
}

ByteRange TermFilterWriter::finish(CheckedFileWriter& file) const {
    if (hashes_.size() == most_keys) {
        return {};
    }
    std::string lines((hashes_.size() / keys_per_line + 1) * line_bytes, 0);
    for (size_t i = 0; i < hashes_.size(); ++i) {
        const uint64_t line = line_of(hashes_[i], lines.size());
        for (const unsigned bit : bits_of(hashes_[i], marks_[i])) {
            char& byte = lines[line + bit / 8];
            byte = static_cast<char>(byte | 1 << bit % 8);
        }
    }
    file.append(std::string(-file.offset() % line_bytes, 0));
    return file.append(lines);
}

SoughtTerm::SoughtTerm(std::string text, Extent extent) : text_(std::move(text)) {
    std::string_view key = text_.empty() ? "" : key_of(text_);
    if (extent == Extent::start && key.size() == text_.size()) {
        key = key.size() < start_bytes ? "" : key.substr(0, start_bytes);
    }
    if (!key.empty()) {
        hash_ = hash_of(key);
        bits_ = bits_of(*hash_, key.front());
    }
}

bool TermFilter::may_have(const SoughtTerm& term) const {
    if (!term.hash_ || lines_.size < line_bytes) {
        return true;
    }
    const std::string_view line =
        file_->read({lines_.offset + line_of(*term.hash_, lines_.size), line_bytes});
    return std::ranges::all_of(term.bits_,
                               [&](unsigned bit) { return (line[bit / 8] >> bit % 8 & 1) != 0; });
}

}  // namespace ds
