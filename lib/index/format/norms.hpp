// Stores the length of one section in each document of a segment. A common section has one byte for
// every document. A rare section has the numbers of the documents that contain it, followed by
// their bytes.
#pragma once

#include <span>
#include <utility>

#include "index/format/doc_list.hpp"

namespace ds {

using DocNorm = std::pair<DocId, Norm>;

inline std::string encode_norms(std::span<const DocNorm> norms, DocId doc_count) {
    std::string bytes;
    if (norms.size() * 16 >= doc_count) {
        bytes.resize(doc_count);
        for (const auto& [doc, norm] : norms) {
            bytes[doc] = static_cast<char>(norm);
        }
        return bytes;
    }
    for (const DocNorm& entry : norms) {
        put_fixed(bytes, entry.first);
    }
    for (const DocNorm& entry : norms) {
        put_fixed(bytes, entry.second);
    }
    return bytes;
}

class Norms {
public:
    Norms() = default;

    Norms(std::string_view bytes, DocId doc_count)
        : dense_(bytes.size() == doc_count), norms_(bytes) {
        if (!dense_) {
            const size_t count = bytes.size() / (sizeof(DocId) + sizeof(Norm));
            docs_ = DocList(bytes.substr(0, count * sizeof(DocId)));
            norms_ = bytes.substr(count * sizeof(DocId), count);
        }
    }

    // Returns 0 if the document lacks the section. `doc` must be less than the segment's count.
    Norm operator[](DocId doc) const {
        if (dense_) {
            return static_cast<Norm>(norms_[doc]);
        }
        const size_t index = docs_.count_below(doc);
        return index < docs_.size() && docs_[index] == doc ? static_cast<Norm>(norms_[index]) : 0;
    }

    // Visits the documents that have the section.
    template <class Visit>
    void each(Visit visit) const {
        for (size_t i = 0; i < norms_.size(); ++i) {
            if (norms_[i] != 0) {
                visit(dense_ ? static_cast<DocId>(i) : docs_[i], static_cast<Norm>(norms_[i]));
            }
        }
    }

    bool dense() const { return dense_; }

    // Like [], but only for dense norms.
    Norm of_dense(DocId doc) const { return static_cast<Norm>(norms_[doc]); }

private:
    bool dense_ = false;
    std::string_view norms_;
    DocList docs_;
};

}  // namespace ds
