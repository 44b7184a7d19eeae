// Reads a list of ascending document numbers in place from a file.
#pragma once

#include "base/bytes.hpp"
#include "index/format/format.hpp"

namespace ds {

class DocList {
public:
    DocList() = default;

    // Each number is the first member of an entry of `stride` bytes.
    explicit DocList(std::string_view bytes, size_t stride = sizeof(DocId))
        : bytes_(bytes.data()), size_(bytes.size() / stride), stride_(stride) {}

    size_t size() const { return size_; }
    DocId operator[](size_t index) const { return load<DocId>(bytes_ + index * stride_); }

    // Returns how many numbers are less than `doc`, which is also the index of the first that is
    // not.
    size_t count_below(DocId doc, size_t at_least = 0) const {
        size_t low = at_least;
        for (size_t high = size_; low < high;) {
            const size_t middle = low + (high - low) / 2;
            if ((*this)[middle] < doc) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

private:
    const char* bytes_ = nullptr;
    size_t size_ = 0;
    size_t stride_ = sizeof(DocId);
};

}  // namespace ds
