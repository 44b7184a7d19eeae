// Stores the vectors of a segment's passages. All of them are from one model.
#pragma once

#include <functional>

#include "index/format/checked_file.hpp"
#include "vectors/vectors.hpp"

namespace ds {

struct VectorLayout {
    ByteRange model;
    ByteRange starts;  // the number of each document's first passage, and then their count
    ByteRange codes;   // for each passage its code, and then its scale
    ByteRange signs;   // see scan.hpp; they are those of each vector minus the mean of all
};

// If the documents have several models, only the vectors of the latest are written. Returns nothing
// if there are none. The result of `vectors_of` needs no keys, and must stay valid until its next
// call.
std::optional<VectorLayout> write_vectors(CheckedFileWriter& file, DocId doc_count,
                                          const std::function<PackedVectors(DocId)>& vectors_of);

class VectorColumn {
public:
    VectorColumn(const CheckedFile& file, const VectorLayout& layout, DocId doc_count);

    const VectorModel& model() const { return model_; }
    uint32_t passages() const { return passages_; }

    // The result is at most passages(). `doc` may be the number of documents.
    uint32_t first_passage(DocId doc) const;
    DocId doc_of(uint32_t passage, DocId low) const;

    std::string_view signs() const { return file_->read(layout_.signs); }
    std::string_view entry(uint32_t passage) const {
        const uint64_t size = model_.dimensions + sizeof(float);
        return file_->read({layout_.codes.offset + passage * size, size});
    }
    std::pair<std::string_view, float> code_and_scale(uint32_t passage) const;

    // The result refers to `buffer`.
    PackedVectors of(DocId doc, std::string& buffer) const;

private:
    const CheckedFile* file_;
    VectorLayout layout_;
    DocId doc_count_;
    VectorModel model_;
    uint32_t passages_;
};

}  // namespace ds
