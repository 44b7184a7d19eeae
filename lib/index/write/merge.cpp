#include "index/write/merge.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "index/write/segment_writer.hpp"

namespace ds {
namespace {

constexpr size_t merge_width = 8;
constexpr uint64_t smallest_tier_bytes = uint64_t{1} << 20;

// Segments of this size are not merged further, so that offsets fit in 32 bits.
constexpr uint64_t full_grown_bytes = uint64_t{512} << 20;

// The mapped pages of the inputs are released each time that about this many bytes have been read.
constexpr uint64_t resident_bytes = uint64_t{16} << 20;

struct Input {
    const LiveSegment* live;
    const Segment* segment;
    StoredReader stored;
    std::vector<DocId> new_docs;  // no_doc for deleted documents
    std::vector<SectionId> new_sections;
    bool same_sections = true;  // true if the sections keep their numbers
};

// One input's postings of the current term, positioned on a live document.
struct Stream {
    const Input* input;
    PostingsCursor cursor;
    DocId new_doc = no_doc;

    void settle() {
        while (cursor.doc() != no_doc && input->new_docs[cursor.doc()] == no_doc) {
            cursor.next();
        }
        new_doc = cursor.doc() == no_doc ? no_doc : input->new_docs[cursor.doc()];
    }
};

class Merger {
public:
    explicit Merger(std::span<const LiveSegment* const> inputs) {
        for (const LiveSegment* live : inputs) {
            const Segment& segment = live->segment();
            inputs_.push_back({live, &segment, segment.stored(),
                               std::vector(segment.doc_count(), no_doc),
                               std::vector<SectionId>(segment.sections().size())});
        }
    }

    void write(const Path& path) {
        number_documents();
        SegmentWriter writer(
            path, static_cast<DocId>(origins_.size()),
            [&](DocId doc) {
                return have_read(inputs_[origins_[doc].input].segment->url(origins_[doc].doc));
            },
            [&](DocId doc) {
                return have_read(inputs_[origins_[doc].input].segment->title(origins_[doc].doc));
            },
            [&](StoredWriter& stored) { write_blobs(stored); },
            [&](DocId doc) {
                return inputs_[origins_[doc].input].segment->facts(origins_[doc].doc);
            });
        std::string codes;
        writer.add_vectors([&](DocId doc) {
            const auto& column = inputs_[origins_[doc].input].segment->vectors();
            count_read(codes.size());
            return column ? column->of(origins_[doc].doc, codes) : PackedVectors();
        });
        write_sections(writer);
        write_terms(writer);
        writer.finish();
    }

private:
    struct Origin {
        uint32_t input;
        DocId doc;
    };

    struct Piece {
        SectionCount entry;
        std::string_view positions;
    };

    void number_documents() {
        std::vector<Origin> heap;
        const auto url_of = [&](Origin origin) {
            return inputs_[origin.input].segment->url(origin.doc);
        };
        const auto push_from = [&](Origin origin) {
            const Input& input = inputs_[origin.input];
            while (origin.doc < input.new_docs.size() && !input.live->is_live(origin.doc)) {
                ++origin.doc;
            }
            if (origin.doc < input.new_docs.size()) {
                heap.push_back(origin);
                std::ranges::push_heap(heap, std::greater(), url_of);
            }
        };

        for (uint32_t input = 0; input < inputs_.size(); ++input) {
            push_from({input, 0});
        }
        while (!heap.empty()) {
            std::ranges::pop_heap(heap, std::greater(), url_of);
            const Origin origin = heap.back();
            heap.pop_back();
            inputs_[origin.input].new_docs[origin.doc] = static_cast<DocId>(origins_.size());
            origins_.push_back(origin);
            push_from({origin.input, origin.doc + 1});
        }
    }

    // A group whose documents stay together is copied, and not compressed again.
    void write_blobs(StoredWriter& stored) {
        for (DocId doc = 0; doc < origins_.size();) {
            Input& input = inputs_[origins_[doc].input];
            const DocId old = origins_[doc].doc;
            const auto group = input.stored.full_group_at(old);
            const auto stays_together = [&](DocId step) {
                return checked_at(input.new_docs, old + step) == doc + step;
            };
            if (group &&
                std::ranges::all_of(std::views::iota(DocId{0}, group->count), stays_together)) {
                stored.add(*group);
                count_read(group->blob.size());
                doc += group->count;
            } else {
                stored.add(have_read(input.stored.blob(old)));
                ++doc;
            }
        }
    }

    void write_sections(SegmentWriter& writer) {
        struct Section {
            std::string_view name;
            uint64_t words = 0;
            std::vector<std::pair<Input*, SectionId>> uses;
        };
        std::map<std::string_view, Section> by_name;
        for (Input& input : inputs_) {
            for (SectionId id = 0; id < input.new_sections.size(); ++id) {
                const std::string_view name = input.segment->sections()[id].name;
                Section& section = by_name.try_emplace(name, name).first->second;
                section.words += input.live->totals(id).words;
                section.uses.emplace_back(&input, id);
            }
        }

        std::vector<const Section*> order;
        for (const auto& [name, section] : by_name) {
            if (section.words > 0) {
                order.push_back(&section);
            }
        }
        std::ranges::stable_sort(order, std::greater(), &Section::words);

        for (SectionId number = 0; number < order.size(); ++number) {
            std::vector<DocNorm> norms;
            for (const auto& use : order[number]->uses) {
                Input& input = *use.first;
                input.new_sections[use.second] = number;
                input.same_sections = input.same_sections && use.second == number;
                const auto before = std::ssize(norms);
                input.segment->norms(use.second).each([&](DocId doc, Norm norm) {
                    if (checked_at(input.new_docs, doc) != no_doc) {
                        norms.emplace_back(input.new_docs[doc], norm);
                    }
                });
                std::ranges::inplace_merge(norms, norms.begin() + before);
            }
            writer.add_section(order[number]->name, norms);
        }
    }

    void write_terms(SegmentWriter& writer) {
        std::vector<TermCursor> cursors;
        cursors.reserve(inputs_.size());
        for (const Input& input : inputs_) {
            cursors.push_back(input.segment->terms());
        }

        std::vector<Stream> streams;
        while (true) {
            const TermCursor& least = *std::ranges::min_element(
                cursors, {},
                [](const TermCursor& cursor) { return std::pair(cursor.done(), cursor.term()); });
            if (least.done()) {
                return;
            }

            const std::string term(least.term());
            streams.clear();
            for (size_t i = 0; i < cursors.size(); ++i) {
                if (!cursors[i].done() && cursors[i].term() == term) {
                    const TermInfo& info = cursors[i].info();
                    streams.push_back({&inputs_[i], inputs_[i].segment->postings(info)});
                    streams.back().settle();
                    count_read(term.size() + info.positions_size + info.postings_size);
                    cursors[i].next();
                }
            }
            write_postings(streams, !is_form_term(term), writer.postings());
            writer.finish_term(term);
        }
    }

    // Consecutive URLs often come from the same input, and such a run is copied without comparing
    // streams.
    void write_postings(std::vector<Stream>& streams, bool with_positions,
                        PostingsWriter& postings) {
        while (true) {
            Stream* first = &streams.front();
            DocId second = no_doc;
            for (Stream& stream : std::span(streams).subspan(1)) {
                second = std::min(second, std::max(stream.new_doc, first->new_doc));
                first = stream.new_doc < first->new_doc ? &stream : first;
            }
            if (first->new_doc == no_doc) {
                return;
            }
            do {
                write_posting(*first, with_positions, postings);
                first->cursor.next();
                first->settle();
            } while (first->new_doc < second);
        }
    }

    void write_posting(Stream& stream, bool with_positions, PostingsWriter& postings) {
        const auto counts = stream.cursor.counts();
        const auto positions =
            with_positions ? stream.cursor.positions() : std::span<const std::string_view>();
        if (counts.empty()) {
            malformed_data();
        }
        if (stream.input->same_sections) {
            for (const std::string_view piece : positions) {
                postings.positions() += piece;
            }
            return postings.add(stream.new_doc, stream.cursor.plain(), counts);
        }

        pieces_.clear();
        for (size_t i = 0; i < counts.size(); ++i) {
            pieces_.push_back(
                {{checked_at(stream.input->new_sections, counts[i].section), counts[i].count},
                 with_positions ? positions[i] : std::string_view()});
        }
        std::ranges::sort(pieces_, {}, [](const Piece& piece) { return piece.entry.section; });
        counts_.clear();
        for (const Piece& piece : pieces_) {
            counts_.push_back(piece.entry);
            postings.positions() += piece.positions;
        }
        postings.add(stream.new_doc, stream.cursor.plain(), counts_);
    }

    std::string_view have_read(std::string_view bytes) {
        count_read(bytes.size());
        return bytes;
    }

    void count_read(uint64_t bytes) {
        bytes_read_ += bytes;
        if (bytes_read_ > resident_bytes) {
            std::ranges::for_each(
                inputs_, [](const Input& input) { input.segment->file().release_pages(); });
            bytes_read_ = 0;
        }
    }

    std::vector<Input> inputs_;
    std::vector<Origin> origins_;
    std::vector<Piece> pieces_;
    std::vector<SectionCount> counts_;
    uint64_t bytes_read_ = 0;
};

}  // namespace

std::vector<size_t> choose_merge(std::span<const SegmentSize> segments) {
    std::map<int, std::vector<size_t>> tiers;
    for (size_t i = 0; i < segments.size(); ++i) {
        const SegmentSize& segment = segments[i];
        const uint64_t live_bytes = segment.bytes * segment.live / segment.docs;
        const int tier = static_cast<int>(std::bit_width(live_bytes / smallest_tier_bytes) + 2) / 3;
        if (live_bytes < full_grown_bytes) {
            tiers[tier].push_back(i);
            if (tiers[tier].size() == merge_width) {
                return tiers[tier];
            }
        }
    }
    for (size_t i = 0; i < segments.size(); ++i) {
        if (uint64_t{segments[i].live} * 4 <= uint64_t{segments[i].docs} * 3) {
            return {i};
        }
    }
    return {};
}

void merge_segments(std::span<const LiveSegment* const> inputs, const Path& path) {
    Merger(inputs).write(path);
}

}  // namespace ds
