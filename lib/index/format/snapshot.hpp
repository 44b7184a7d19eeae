// Reads an index as of one commit. A snapshot needs no lock and no write permission, and later
// commits do not change it.
#pragma once

#include <map>

#include "index/format/live_segment.hpp"

namespace ds {

class Snapshot {
public:
    explicit Snapshot(const Path& folder) : Snapshot(std::span(&folder, 1)) {}
    // Opens several indexes as one, with common statistics.
    explicit Snapshot(std::span<const Path> folders);

    // Returns the snapshot as if it had only the documents that the reader may see, or nothing if
    // the reader may see all. Even the statistics of words leave the other documents out.
    std::optional<Snapshot> seen_by(const ReaderIdentity& reader) const;

    // Does the same for the documents whose URLs pass the test.
    Snapshot without(const UrlTest& is_hidden) const;

    // Returns the manifest of the first index, with the synonyms and the section rules of all.
    const Manifest& manifest() const { return manifest_; }
    const std::vector<Portion>& portions() const { return portions_; }
    // Returns the position, among the folders, of the folder that the segment is from.
    size_t folder_of(size_t segment) const { return folders_[segment]; }
    std::span<const LiveSegment> segments() const { return segments_; }
    uint64_t doc_count() const { return doc_count_; }
    LanguageMask languages() const { return languages_; }

    // The sections that live documents have.
    const std::map<std::string_view, SectionTotals>& sections() const { return sections_; }

    // Throws Overwritten if another program has written into one of its files.
    void require_unchanged() const;
    // Declares that nothing has been read since require_unchanged().
    void end_pause() const;

private:
    Manifest open(const Path& folder);
    void add_up();

    Manifest manifest_;
    std::vector<Portion> portions_;
    std::vector<size_t> folders_;
    std::vector<LiveSegment> segments_;
    uint64_t doc_count_ = 0;
    LanguageMask languages_ = 0;
    std::map<std::string_view, SectionTotals> sections_;
};

}  // namespace ds
