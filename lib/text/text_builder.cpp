#include "text/text_builder.hpp"

#include <cstring>

#include "base/scan.hpp"
#include "base/strings.hpp"

namespace ds {
namespace {

// Copies the piece byte by byte, without branches, and collapses white space. `after_space` says
// whether the previous byte was a space, and is updated.
char* copy_collapsing(std::string_view piece, char* out, bool& after_space) {
    for (const char c : piece) {
        const bool space = static_cast<unsigned char>(c) <= ' ';
        *out = space ? ' ' : c;
        out += space && after_space ? 0 : 1;
        after_space = space;
    }
    return out;
}

// Copies whole vectors and removes them from `piece`. There are fast paths for the two common
// cases: a vector without two spaces in a row, and a vector of only spaces.
char* copy_vectors(std::string_view& piece, char* out, bool& after_space) {
#if defined(__SSE2__)
    for (; piece.size() >= sse2::width; piece.remove_prefix(sse2::width)) {
        const __m128i bytes = sse2::load(piece.data());
        const __m128i blank = sse2::at_most(bytes, ' ');
        const uint32_t spaces = sse2::bits(blank);
        const uint32_t repeated = spaces & (spaces << 1 | (after_space ? 1 : 0));
        if (repeated == 0) {
            const __m128i plain = (bytes & ~blank) | (blank & _mm_set1_epi8(' '));
            std::memcpy(out, &plain, sse2::width);
            out += sse2::width;
            after_space = spaces >> (sse2::width - 1) != 0;
        } else if (repeated != 0xFFFF) {
            out = copy_collapsing(piece.substr(0, sse2::width), out, after_space);
        }
    }
#endif
    return out;
}

}  // namespace

void TextBuilder::append(std::string_view piece) {
    if (size_ + piece.size() > buffer_.size()) {
        buffer_.resize(size_ + size_ / 2 + piece.size());
    }
    bool after_space = size_ == 0 || buffer_[size_ - 1] == ' ';
    char* out = copy_vectors(piece, buffer_.data() + size_, after_space);
    size_ = static_cast<size_t>(copy_collapsing(piece, out, after_space) - buffer_.data());
}

std::string_view TextBuilder::since(size_t start) const {
    return trim(std::string_view(buffer_.data(), size_).substr(std::min(start, size_)));
}

std::string TextBuilder::take() {
    buffer_.resize(since(0).size());
    size_ = 0;
    return std::move(buffer_);
}

std::string collapse_spaces(std::string_view text) {
    TextBuilder builder;
    builder.append(text);
    return builder.take();
}

}  // namespace ds
