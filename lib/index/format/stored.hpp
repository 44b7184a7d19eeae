// Stores the text of a segment's documents, for titles and snippets. A long document keeps the blob
// that the ledger compressed. Short documents are compressed together.
#pragma once

#include "index/format/doc_list.hpp"
#include "index/format/string_table.hpp"

namespace ds {

struct StoredLayout {
    ByteRange blocks;  // a string table
    ByteRange firsts;  // the number of each block's first document
};

// The documents that are compressed together, as they are stored.
struct StoredGroup {
    DocId count;
    std::string_view blob;
};

class StoredWriter {
public:
    explicit StoredWriter(CheckedFileWriter& file) : file_(file), blocks_(file) {}

    // Blobs must be added in the order of the documents.
    void add(std::string_view blob);
    void add(const StoredGroup& group);
    StoredLayout finish();

private:
    void write_group();

    CheckedFileWriter& file_;
    StringTableWriter blocks_;
    std::string firsts_;
    std::string group_;
    DocId group_start_ = 0;
    DocId next_ = 0;
};

// Keeps the last block that it read, so reading in order unpacks each block once.
class StoredReader {
public:
    StoredReader(const CheckedFile& file, StoredLayout layout)
        : blocks_(file, layout.blocks), firsts_(file.read(layout.firsts)) {}

    // The result is valid until the next call.
    std::string_view blob(DocId doc);

    // Returns the group that starts with this document, if there is one and it is full.
    std::optional<StoredGroup> full_group_at(DocId doc) const;

private:
    void load_block(DocId doc);

    StringTable blocks_;
    DocList firsts_;
    std::string buffer_;
    DocId first_ = 0;
    std::vector<std::string_view> blobs_;
};

}  // namespace ds
