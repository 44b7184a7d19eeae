// Stores one string for each document of a segment, where many documents have the same string.
#pragma once

#include <functional>

#include "index/format/string_table.hpp"

namespace ds {

struct ColumnLayout {
    ByteRange table;  // each distinct string once
    ByteRange ids;    // each document's index in the table, in as few bytes as possible
};

// Calls `value_of` once for each document, in order. The strings must stay valid until the function
// returns.
ColumnLayout write_column(CheckedFileWriter& file, DocId doc_count,
                          const std::function<std::string_view(DocId)>& value_of);

class SharedColumn {
public:
    SharedColumn(const CheckedFile& file, const ColumnLayout& layout);

    size_t size() const { return table_.size(); }
    std::string_view operator[](uint32_t id) const { return table_[id]; }

    // The result is always less than size().
    uint32_t id_of(DocId doc) const {
        uint32_t id = 0;
        if (id_bytes_ > 0) {
            const std::string_view bytes = file_->read({ids_ + doc * id_bytes_, id_bytes_});
            for (size_t i = 0; i < id_bytes_; ++i) {
                id |= uint32_t{static_cast<uint8_t>(bytes[i])} << 8 * i;
            }
        }
        if (id >= size()) {
            malformed_data();
        }
        return id;
    }

private:
    const CheckedFile* file_;
    StringTable table_;
    uint64_t ids_;
    size_t id_bytes_;
};

}  // namespace ds
