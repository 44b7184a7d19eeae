#include "index/write/large_document.hpp"

#include <algorithm>

#include "base/compress.hpp"
#include "index/write/batch.hpp"
#include "index/write/segment_writer.hpp"

namespace ds {
namespace {

// The mapped pages of the pieces are released each time that about this many bytes have been read.
constexpr uint64_t resident_piece_bytes = uint64_t{8} << 20;

// One section of the whole document.
struct WholeSection {
    std::string name;
    uint32_t length = 0;
    uint32_t positions = 0;  // including the gaps between values
    SectionId number = 0;    // in the finished segment
};

// Where a piece's part of a section lies in the whole document.
struct Placement {
    size_t section;  // an index into CutDocument::sections
    Position shift;
};

// A stretch of the document's words, as a segment of one document.
struct TextPiece {
    std::unique_ptr<Segment> segment;
    std::vector<Placement> placements;  // indexed by the section numbers of this segment
};

struct CutDocument {
    std::vector<WholeSection> sections;
    std::vector<TextPiece> pieces;
};

class PieceWriter {
public:
    PieceWriter(const IndexSettings& settings, size_t budget, const Path& path)
        : settings_(settings),
          budget_(budget),
          path_(fmt::format("{}.piece{}", path.string(), NewFile::temporary_suffix)) {}

    // The passages of one section must be added one after another.
    void add(const Passage& passage, Language language) {
        WordScanner scanner(passage.text);
        for (bool more = scanner.next(); more;) {
            if (!batch_) {
                batch_ = std::make_unique<Batch>(settings_, budget_);
            }
            more = batch_->add_words(scanner, passage.section, language);
            if (batch_->memory_to_write() >= budget_) {
                write_piece();
            }
        }
    }

    CutDocument finish() {
        if (batch_) {
            write_piece();
        }
        return std::move(cut_);
    }

private:
    void write_piece() {
        const std::unique_ptr<Batch> batch = std::move(batch_);
        std::string labels;
        Labels().encode(labels);
        batch->finish_entry({}, to_blob({}), {labels}, {});
        const std::array entries{&batch->entries().front()};
        write_segment(entries, path_);
        TextPiece& piece = cut_.pieces.emplace_back(TextPiece{std::make_unique<Segment>(path_)});
        piece.segment->file().release_pages();
        // The file's bytes stay available as long as they are mapped.
        std::filesystem::remove(path_);

        std::unordered_map<std::string_view, Placement> by_name;
        for (const Batch::Run& run : batch->runs(*entries.front())) {
            by_name[batch->section_names()[run.section]] = place(*batch, run);
        }
        for (const SectionInfo& section : piece.segment->sections()) {
            piece.placements.push_back(by_name.at(section.name));
        }
    }

    Placement place(const Batch& batch, const Batch::Run& run) {
        const std::string& name = batch.section_names()[run.section];
        if (cut_.sections.empty() || cut_.sections.back().name != name) {
            cut_.sections.push_back({name});
        }
        WholeSection& section = cut_.sections.back();
        const Placement placement{cut_.sections.size() - 1, section.positions << index_shift};

        const auto gaps = static_cast<uint32_t>(std::ranges::count(batch.tokens(run), Batch::gap));
        section.length += run.length;
        section.positions += run.length + gaps * Batch::positions_in_gap;
        return placement;
    }

    const IndexSettings& settings_;
    size_t budget_;
    Path path_;
    std::unique_ptr<Batch> batch_;
    CutDocument cut_;
};

class PieceJoiner {
public:
    PieceJoiner(CutDocument cut, SegmentWriter& writer) : cut_(std::move(cut)), writer_(writer) {}

    void write() {
        write_sections();
        for (const TextPiece& piece : cut_.pieces) {
            cursors_.push_back(piece.segment->terms());
            enqueue(cursors_.size() - 1);
        }

        std::string term;
        while (!heap_.empty()) {
            term = heap_.front().first;
            while (!heap_.empty() && heap_.front().first == term) {
                std::ranges::pop_heap(heap_, std::greater());
                const size_t piece = heap_.back().second;
                heap_.pop_back();
                collect(piece, !is_form_term(term));
                cursors_[piece].next();
                enqueue(piece);
            }
            write_posting();
            writer_.finish_term(term);
        }
    }

private:
    // The current term's occurrences in one section of one piece.
    struct Stretch {
        SectionCount entry;
        Position shift;
        std::string_view positions;
    };

    void write_sections() {
        std::vector<WholeSection*> order;
        order.reserve(cut_.sections.size());
        for (WholeSection& section : cut_.sections) {
            order.push_back(&section);
        }
        std::ranges::stable_sort(order, std::greater(), &WholeSection::length);
        for (SectionId number = 0; number < order.size(); ++number) {
            order[number]->number = number;
            writer_.add_section(order[number]->name,
                                std::array{DocNorm(0, norm_of(order[number]->length))});
        }
    }

    void enqueue(size_t piece) {
        if (!cursors_[piece].done()) {
            heap_.emplace_back(cursors_[piece].term(), piece);
            std::ranges::push_heap(heap_, std::greater());
        }
    }

    void collect(size_t number, bool with_positions) {
        const TextPiece& piece = cut_.pieces[number];
        const TermInfo& info = cursors_[number].info();
        PostingsCursor postings = piece.segment->postings(info);
        plain_ = plain_ || postings.plain();
        const auto counts = postings.counts();
        for (size_t i = 0; i < counts.size(); ++i) {
            const Placement placement = checked_at(piece.placements, counts[i].section);
            stretches_.push_back({{cut_.sections[placement.section].number, counts[i].count},
                                  placement.shift,
                                  with_positions ? postings.positions()[i] : std::string_view()});
        }

        bytes_read_ += info.positions_size + info.postings_size + cursors_[number].term().size();
        if (bytes_read_ > resident_piece_bytes) {
            for (const TextPiece& other : cut_.pieces) {
                other.segment->file().release_pages();
            }
            bytes_read_ = 0;
        }
    }

    void write_posting() {
        std::ranges::sort(stretches_, {}, [](const Stretch& stretch) {
            return std::pair(stretch.entry.section, stretch.shift);
        });
        Position previous = 0;
        for (const Stretch& stretch : stretches_) {
            if (counts_.empty() || counts_.back().section != stretch.entry.section) {
                counts_.push_back({stretch.entry.section, 0});
                previous = 0;
            }
            counts_.back().count += stretch.entry.count;

            Position position = stretch.shift;
            for (ByteReader gaps(stretch.positions); !gaps.done(); previous = position) {
                position += gaps.varint32();
                put_varint(writer_.postings().positions(), position - previous);
            }
        }
        writer_.postings().add(0, std::exchange(plain_, false), counts_);
        stretches_.clear();
        counts_.clear();
    }

    CutDocument cut_;
    SegmentWriter& writer_;
    std::deque<TermCursor> cursors_;                         // one for each piece
    std::vector<std::pair<std::string_view, size_t>> heap_;  // the cursors' terms, lowest on top
    std::vector<Stretch> stretches_;
    std::vector<SectionCount> counts_;
    bool plain_ = false;
    uint64_t bytes_read_ = 0;
};

// Writes the parts of a segment that come before its sections.
std::unique_ptr<SegmentWriter> start_segment(std::string_view url, Document document,
                                             std::string_view blob, const DocFacts& facts,
                                             const IndexSettings& settings, const Path& path) {
    const std::string shorter =
        cut_to_stored_lengths(document, settings) ? to_blob(pack_document(document)) : "";
    return std::make_unique<SegmentWriter>(
        path, 1, [&](DocId /*doc*/) { return url; },
        [&](DocId /*doc*/) { return shown_title(document); },
        [&](StoredWriter& stored) { stored.add(shorter.empty() ? blob : shorter); },
        [&](DocId /*doc*/) { return facts; });
}

}  // namespace

void write_large_document(std::string_view url, std::string blob, const Provenance& provenance,
                          const IndexSettings& settings, size_t piece_budget, const Path& path) {
    std::unique_ptr<SegmentWriter> writer;
    PieceWriter pieces(settings, piece_budget, path);
    {
        std::string text;
        const std::string_view packed = from_blob(blob, text);
        const Document document = unpack_document(packed);
        const Description description(document, packed, url, provenance, settings);
        const Language language = description.labels.language;
        std::string labels;
        description.labels.encode(labels);
        writer = start_segment(url, document, blob,
                               {labels, provenance.modified, description.kin, provenance.rights},
                               settings, path);
        writer->add_vectors([&](DocId /*doc*/) { return PackedVectors::of(provenance.vectors); });
        if (is_compressed(blob)) {
            std::string().swap(blob);
        }
        each_indexed_passage(document, url, provenance, settings,
                             [&](const Passage& passage) { pieces.add(passage, language); });
    }
    PieceJoiner(pieces.finish(), *writer).write();
    writer->finish();
}

}  // namespace ds
