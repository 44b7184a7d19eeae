// Reads a segment: one immutable file with the URLs, text, lengths and postings of some documents.
#pragma once

#include <optional>

#include "index/format/bm25.hpp"
#include "index/format/dictionary.hpp"
#include "index/format/labels.hpp"
#include "index/format/norms.hpp"
#include "index/format/postings_cursor.hpp"
#include "index/format/stored.hpp"
#include "index/format/term_filter.hpp"
#include "index/format/vector_column.hpp"

namespace ds {

struct SectionInfo {
    std::string name;
    SectionTotals totals;
    double weight = 1;  // the weight that the score bounds of blocks assume
    ByteRange norms;
    Norm longest = std::numeric_limits<Norm>::max();  // no document has a higher norm
};

// Where the parts of a segment lie.
struct SegmentRoot {
    ByteRange urls;
    ByteRange titles;  // a second copy, so that a hit without a snippet need not unpack the text
    StoredLayout stored;
    LabelsLayout labels;
    DictionaryLayout dictionary;
    std::vector<SectionInfo> sections;
    KinLayout kin{};
    std::optional<ColumnLayout> rights;  // absent if everyone may read every document
    std::optional<VectorLayout> vectors;
    ByteRange term_filter{};

    std::string encode() const;
    static SegmentRoot decode(std::string_view bytes, uint32_t format);
};

class Segment {
public:
    explicit Segment(const Path& path);

    const CheckedFile& file() const { return file_; }
    DocId doc_count() const { return static_cast<DocId>(urls_.size()); }
    std::span<const SectionInfo> sections() const { return root_.sections; }

    std::string_view url(DocId doc) const { return urls_[doc]; }

    std::string_view title(DocId doc) const { return StringTable(file_, root_.titles)[doc]; }
    // Returns the first document from `low` on whose URL is not less than `url`, or else
    // doc_count().
    DocId lower_bound(std::string_view url, DocId low) const;

    const LabelsReader& labels() const { return labels_; }
    const std::optional<SharedColumn>& rights() const { return rights_; }
    const std::optional<VectorColumn>& vectors() const { return vectors_; }
    KinReader kin() const { return {file_, root_.kin}; }
    DocFacts facts(DocId doc) const {
        return {labels_.encoded(doc), labels_.modified(doc), kin().keys_of(doc),
                rights_ ? (*rights_)[rights_->id_of(doc)] : ""};
    }
    StoredReader stored() const { return {file_, root_.stored}; }
    Norms norms(SectionId section) const {
        return {file_.read(checked_at(root_.sections, section).norms), doc_count()};
    }

    TermFilter term_filter() const { return {file_, root_.term_filter}; }
    TermCursor terms(std::string_view from = {}) const { return {file_, root_.dictionary, from}; }

    // The result has `docs` 0 if the term does not occur.
    TermInfo find_term(const SoughtTerm& term) const;
    PostingsCursor postings(const TermInfo& term) const { return {file_, term, doc_count()}; }

private:
    CheckedFile file_;
    SegmentRoot root_;
    StringTable urls_;
    LabelsReader labels_;
    std::optional<SharedColumn> rights_;
    std::optional<VectorColumn> vectors_;
};

}  // namespace ds
