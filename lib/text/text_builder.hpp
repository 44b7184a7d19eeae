// Collects text with each run of white space and control characters reduced to one space.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace ds {

class TextBuilder {
public:
    void append(std::string_view piece);

    // Ends the current word.
    void separate() {
        if (size_ == 0 || buffer_[size_ - 1] == ' ') {
            return;
        }
        if (size_ < buffer_.size()) {
            buffer_[size_++] = ' ';
        } else {
            append(" ");
        }
    }

    size_t size() const { return size_; }
    std::string_view view() const { return {buffer_.data(), size_}; }
    void reserve(size_t size) { buffer_.resize(std::max(size, buffer_.size())); }

    // Returns the text appended since size() was `start`, without leading and trailing spaces.
    std::string_view since(size_t start) const;

    std::string take();

private:
    std::string buffer_;  // longer than the text, so that appending needs no further checks
    size_t size_ = 0;
};

std::string collapse_spaces(std::string_view text);

}  // namespace ds
