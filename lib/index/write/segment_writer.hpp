// Writes a segment from front to back, for a new batch of documents and for a merge alike.
#pragma once

#include <deque>
#include <functional>

#include "index/format/segment.hpp"
#include "index/format/term_filter.hpp"
#include "index/write/postings_writer.hpp"

namespace ds {

// The functions must be called in the order in which they are declared.
class SegmentWriter {
public:
    using Text = std::function<std::string_view(DocId)>;

    // Writes the documents' URLs, which must be sorted, and their titles, blobs and labels.
    SegmentWriter(const Path& path, DocId doc_count, const Text& url, const Text& title,
                  const std::function<void(StoredWriter&)>& add_blobs,
                  const std::function<DocFacts(DocId)>& facts);

    // See write_vectors().
    void add_vectors(const std::function<PackedVectors(DocId)>& vectors_of) {
        root_.vectors = write_vectors(file_, doc_count_, vectors_of);
    }

    // Sections must be added in the order of their numbers. `norms` must be sorted by document.
    void add_section(std::string_view name, std::span<const DocNorm> norms);

    // For each term in ascending order, add its postings here and then call finish_term().
    PostingsWriter& postings();
    void finish_term(std::string_view term);

    // Instead, several threads may each encode some terms into a buffer. The terms are then added
    // in ascending order too, each with the buffer that its TermInfo refers to.
    PostingsWriter postings_into(std::string& buffer) const;
    void add_term(std::string_view term, TermInfo info, std::string_view buffer);

    // The segment is durable when this returns.
    void finish();

private:
    void list_term(std::string_view term, TermInfo info);

    CheckedFileWriter file_;
    DocId doc_count_;
    SegmentRoot root_;
    std::deque<std::string> norms_;
    std::vector<SectionBasis> bases_;
    std::optional<PostingsWriter> postings_;
    DictionaryWriter dictionary_{file_};
    TermFilterWriter term_filter_;
};

}  // namespace ds
