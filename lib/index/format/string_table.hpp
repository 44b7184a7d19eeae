// A numbered list of byte strings in a checked file: URLs, blocks of text, keys of term blocks.
#pragma once

#include "base/bytes.hpp"
#include "index/format/checked_file.hpp"

namespace ds {

// Nothing else may be written to the file between the first add() and finish().
class StringTableWriter {
public:
    explicit StringTableWriter(CheckedFileWriter& file) : file_(file) {}

    void add(std::string_view bytes) { put_fixed(offsets_, file_.append(bytes).offset); }

    // Appends the bytes to the last string.
    void extend(std::string_view bytes) { file_.append(bytes); }

    ByteRange finish() {
        put_fixed(offsets_, file_.offset());
        return file_.append(offsets_);
    }

private:
    CheckedFileWriter& file_;
    std::string offsets_;
};

class StringTable {
public:
    StringTable() = default;
    StringTable(const CheckedFile& file, ByteRange offsets) : file_(&file), offsets_(offsets) {
        file.require_within(offsets);
    }

    size_t size() const { return std::max<size_t>(offsets_.size / sizeof(uint64_t), 1) - 1; }

    std::string_view operator[](size_t index) const {
        if (index >= size()) {
            malformed_data();
        }
        ByteReader bounds(
            file_->read({offsets_.offset + index * sizeof(uint64_t), 2 * sizeof(uint64_t)}));
        const auto start = bounds.fixed<uint64_t>();
        return file_->read({start, bounds.fixed<uint64_t>() - start});
    }

    // Returns the first index from `low` on for whose string `before` returns false.
    template <class Before>
    size_t partition_point(Before before, size_t low = 0) const {
        for (size_t high = size(); low < high;) {
            const size_t middle = low + (high - low) / 2;
            if (before((*this)[middle])) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

private:
    const CheckedFile* file_ = nullptr;
    ByteRange offsets_;
};

}  // namespace ds
