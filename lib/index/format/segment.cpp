#include "index/format/segment.hpp"

#include "base/tagged.hpp"

namespace ds {
namespace {

enum class RootTag : uint64_t {
    urls,
    titles,
    stored,
    labels,
    dictionary,
    section,
    kin,
    vectors,
    term_filter,
    block_starts,
    rights = first_essential_tag
};
enum class SectionTag : uint64_t { name, totals, weight, norms, longest };

std::string encode_section(const SectionInfo& section) {
    std::string bytes;
    TaggedWriter<SectionTag> out(bytes);
    out.bytes(SectionTag::name, section.name);
    out.fixed(SectionTag::totals, section.totals);
    out.fixed(SectionTag::weight, section.weight);
    out.fixed(SectionTag::norms, section.norms);
    out.fixed(SectionTag::longest, section.longest);
    return bytes;
}

SectionInfo decode_section(std::string_view bytes) {
    SectionInfo section;
    for (TaggedReader<SectionTag> in(bytes); in.next();) {
        switch (in.tag()) {
        case SectionTag::name:
            section.name = in.bytes();
            break;
        case SectionTag::totals:
            section.totals = in.fixed<SectionTotals>();
            break;
        case SectionTag::weight:
            section.weight = in.fixed<double>();
            break;
        case SectionTag::longest:
            section.longest = in.fixed<Norm>();
            break;
        case SectionTag::norms:
            section.norms = in.fixed<ByteRange>();
            break;
        default:
            in.pass_over();
        }
    }
    return section;
}

// Format 1 has the same parts, in a fixed order and without tags.
SegmentRoot decode_format_1(std::string_view bytes) {
    ByteReader reader(bytes);
    SegmentRoot root{reader.fixed<ByteRange>(),
                     reader.fixed<ByteRange>(),
                     reader.fixed<StoredLayout>(),
                     reader.fixed<LabelsLayout>(),
                     {reader.fixed<ByteRange>()}};
    while (!reader.done()) {
        root.sections.push_back({std::string(reader.string()), reader.fixed<SectionTotals>(),
                                 reader.fixed<double>(), reader.fixed<ByteRange>()});
    }
    return root;
}

}  // namespace

std::string SegmentRoot::encode() const {
    std::string bytes;
    TaggedWriter<RootTag> out(bytes);
    out.fixed(RootTag::urls, urls);
    out.fixed(RootTag::titles, titles);
    out.fixed(RootTag::stored, stored);
    out.fixed(RootTag::labels, labels);
    out.fixed(RootTag::dictionary, dictionary.keys);
    out.fixed(RootTag::block_starts, dictionary.starts);
    out.fixed(RootTag::kin, kin);
    out.fixed(RootTag::term_filter, term_filter);
    if (vectors) {
        out.fixed(RootTag::vectors, *vectors);
    }
    if (rights) {
        out.fixed(RootTag::rights, *rights);
    }
    for (const SectionInfo& section : sections) {
        out.bytes(RootTag::section, encode_section(section));
    }
    return bytes;
}

SegmentRoot SegmentRoot::decode(std::string_view bytes, uint32_t format) {
    if (format == 1) {
        return decode_format_1(bytes);
    }
    SegmentRoot root;
    for (TaggedReader<RootTag> in(bytes); in.next();) {
        switch (in.tag()) {
        case RootTag::urls:
            root.urls = in.fixed<ByteRange>();
            break;
        case RootTag::titles:
            root.titles = in.fixed<ByteRange>();
            break;
        case RootTag::stored:
            root.stored = in.fixed<StoredLayout>();
            break;
        case RootTag::labels:
            root.labels = in.fixed<LabelsLayout>();
            break;
        case RootTag::dictionary:
            root.dictionary.keys = in.fixed<ByteRange>();
            break;
        case RootTag::block_starts:
            root.dictionary.starts = in.fixed<ByteRange>();
            break;
        case RootTag::kin:
            root.kin = in.fixed<KinLayout>();
            break;
        case RootTag::term_filter:
            root.term_filter = in.fixed<ByteRange>();
            break;
        case RootTag::vectors:
            root.vectors = in.fixed<VectorLayout>();
            break;
        case RootTag::rights:
            root.rights = in.fixed<ColumnLayout>();
            break;
        case RootTag::section:
            root.sections.push_back(decode_section(in.bytes()));
            break;
        default:
            in.pass_over();
        }
    }
    return root;
}

Segment::Segment(const Path& path)
    : file_(path),
      root_(SegmentRoot::decode(file_.root(), file_.format())),
      urls_(file_, root_.urls),
      labels_(file_, root_.labels) {
    if (root_.vectors) {
        vectors_.emplace(file_, *root_.vectors, doc_count());
    }
    if (root_.rights) {
        rights_.emplace(file_, *root_.rights);
    }
}

DocId Segment::lower_bound(std::string_view url, DocId low) const {
    // When many URLs are looked up in order, most have the same result as the previous one.
    if (low == doc_count() || urls_[low] >= url) {
        return low;
    }
    return static_cast<DocId>(
        urls_.partition_point([&](std::string_view other) { return other < url; }, low));
}

TermInfo Segment::find_term(const SoughtTerm& term) const {
    if (!term_filter().may_have(term)) {
        return {};
    }
    const TermCursor cursor = terms(term.text());
    return !cursor.done() && cursor.term() == term.text() ? cursor.info() : TermInfo();
}

}  // namespace ds
