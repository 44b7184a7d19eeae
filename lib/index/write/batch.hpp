// Collects the changes that have not yet become a segment. Documents are held as flat runs of word
// numbers, which costs one table look-up and one store for each word. They are inverted only when
// the segment is written.
#pragma once

#include <deque>
#include <span>

#include "base/file.hpp"
#include "base/strings.hpp"
#include "index/format/labels.hpp"
#include "index/write/indexed.hpp"
#include "index/write/vocabulary.hpp"
#include "record/document.hpp"
#include "text/aliases.hpp"
#include "vectors/vectors.hpp"

namespace ds {

class Batch {
public:
    // A word's number, shifted left past the flag for a part of an identifier and the flags of a
    // Position.
    using Token = uint32_t;
    static constexpr Token part_flag = both_joins + 1;
    static constexpr unsigned word_shift = index_shift + 1;

    // Stands between two values of a section, so that no phrase spans them.
    static constexpr Token gap = std::numeric_limits<Token>::max();
    static constexpr uint32_t positions_in_gap = 16;

    // One document may always use this much memory, however small the budget is.
    static constexpr size_t least_room = size_t{4} << 20;

    // The words of one section of one document.
    struct Run {
        SectionId section;
        uint32_t length;  // not counting gaps and parts of identifiers
        size_t begin;
        size_t end;
    };

    struct Entry {
        std::string url;
        std::string blob;  // empty for a deletion
        size_t first_run;
        size_t end_run;
        DocFacts facts;
        Span title;  // within titles_
        const std::string* vectors = nullptr;
        const Batch* batch = nullptr;  // the one that it is in
    };

    // `lanes` batches share the budget; see ParallelBatch.
    Batch(const IndexSettings& settings, size_t memory_budget, size_t lanes = 1);

    // Adds a document, or a deletion if the blob is empty, and moves from `url` and `blob`. Returns
    // false, and adds nothing, if `may_refuse` is set and the document would take over half the
    // budget.
    bool add(std::string& url, std::string& blob, const Provenance& provenance, bool may_refuse);

    // The steps of add(), for a document that is spread over several batches. add_words() takes a
    // few thousand words, starting with the scanner's current word, and returns false at the end of
    // the text.
    bool add_words(WordScanner& scanner, std::string_view section, Language language);
    void finish_entry(std::string url, std::string blob, DocFacts facts, std::string_view title);

    bool empty() const { return entries_.empty(); }

    // The memory that the batch uses now, and the most that it will use while it is inverted.
    size_t memory() const;
    size_t memory_to_write() const;

    const std::deque<Entry>& entries() const { return entries_; }

    std::span<const Run> runs(const Entry& entry) const {
        return std::span(runs_).subspan(entry.first_run, entry.end_run - entry.first_run);
    }

    std::span<const Token> tokens(const Run& run) const {
        return std::span(tokens_).subspan(run.begin, run.end - run.begin);
    }

    std::string_view title(const Entry& entry) const { return entry.title.of(titles_); }
    static PackedVectors vectors(const Entry& entry) {
        return entry.vectors == nullptr ? PackedVectors() : PackedVectors::of(*entry.vectors);
    }
    const Vocabulary& vocabulary() const { return vocabulary_; }
    std::span<const std::string> section_names() const { return section_names_; }

private:
    bool add_passages(const Document& document, std::string_view url, const Provenance& provenance,
                      Language language, size_t limit);
    size_t first_open_run() const { return entries_.empty() ? 0 : entries_.back().end_run; }
    std::string_view keep(std::string_view labels);
    SectionId section_id(std::string_view name);

    const IndexSettings& settings_;
    size_t document_room_;
    Vocabulary vocabulary_;
    Aliases aliases_;
    std::deque<Entry> entries_;
    std::vector<Run> runs_;
    std::vector<Token> tokens_;
    StringSet labels_;
    std::deque<std::string> vectors_;
    std::vector<std::string> section_names_;
    StringMap<SectionId> section_ids_;
    size_t text_bytes_ = 0;
    std::string titles_;
    std::string buffer_;
    std::string encoded_labels_;
};

// Writes the entries as a segment. They must be sorted by URL, and must not be deletions. They
// may be from several batches.
void write_segment(std::span<const Batch::Entry* const> entries, const Path& path);

}  // namespace ds
