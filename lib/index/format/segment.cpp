#include "index/format/segment.hpp"

namespace ds {

std::string SegmentRoot::encode() const {
    std::string bytes;
    put_fixed(bytes, urls);
    put_fixed(bytes, titles);
    put_fixed(bytes, stored);
    put_fixed(bytes, labels);
    put_fixed(bytes, dictionary);
    for (const SectionInfo& section : sections) {
        put_string(bytes, section.name);
        put_fixed(bytes, section.totals);
        put_fixed(bytes, section.weight);
        put_fixed(bytes, section.norms);
    }
    return bytes;
}

SegmentRoot SegmentRoot::decode(std::string_view bytes) {
    ByteReader reader(bytes);
    SegmentRoot root{reader.fixed<ByteRange>(), reader.fixed<ByteRange>(),
                     reader.fixed<StoredLayout>(), reader.fixed<LabelsLayout>(),
                     reader.fixed<ByteRange>()};
    while (!reader.done()) {
        root.sections.push_back({std::string(reader.string()), reader.fixed<SectionTotals>(),
                                 reader.fixed<double>(), reader.fixed<ByteRange>()});
    }
    return root;
}

Segment::Segment(const Path& path)
    : file_(path),
      root_(SegmentRoot::decode(file_.root())),
      urls_(file_, root_.urls),
      labels_(file_, root_.labels) {}

DocId Segment::lower_bound(std::string_view url, DocId low) const {
    // When many URLs are looked up in order, most fall in the same gap as the one before.
    if (low == doc_count() || urls_[low] >= url) {
        return low;
    }
    return static_cast<DocId>(
        urls_.partition_point([&](std::string_view other) { return other < url; }, low));
}

TermInfo Segment::find_term(std::string_view term) const {
    const TermCursor cursor = terms(term);
    return !cursor.done() && cursor.term() == term ? cursor.info() : TermInfo();
}

}  // namespace ds
