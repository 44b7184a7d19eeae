// Inverts a batch with a counting sort: count each term's occurrences, scatter them, encode them.
#include <algorithm>
#include <future>
#include <memory>
#include <numeric>

#include "base/pages.hpp"
#include "index/write/batch.hpp"
#include "index/write/segment_writer.hpp"

namespace ds {
namespace {

using TermId = uint32_t;
constexpr TermId no_term = std::numeric_limits<TermId>::max();
constexpr size_t lookahead = 16;

struct PlacedRun {
    DocId doc;
    SectionId section;
    const Batch::Run* run;
};

struct Occurrence {
    uint32_t run;
    // The position and the plain flag. These are not bit fields, because writing a bit field reads
    // the memory first, which would make each fresh page fault twice.
    uint32_t packed;

    Position position() const { return packed >> 1; }
    bool is_plain() const { return (packed & 1) != 0; }
};

struct TermIds {
    TermId stem = no_term;
    TermId form = no_term;
};

class Inverter {
public:
    Inverter(const Batch& batch, std::span<const Batch::Entry* const> entries)
        : batch_(batch), entries_(entries) {
        number_sections();
        number_terms();
        scatter();
    }

    void write(SegmentWriter& writer) {
        for (const auto& [name, norms] : sections_) {
            writer.add_section(name, norms);
        }
        for (TermId term = 0; term < terms_.size(); ++term) {
            const size_t begin = term == 0 ? 0 : ends_[term - 1];
            write_postings({occurrences_.get() + begin, ends_[term] - begin},
                           !is_form_term(terms_[term]), writer.postings());
            writer.finish_term(terms_[term]);
        }
    }

private:
    // Numbers the sections, largest first, and lists the runs by document and section.
    void number_sections() {
        std::vector<uint64_t> sizes(batch_.section_names().size());
        for (const Batch::Entry* entry : entries_) {
            for (const Batch::Run& run : batch_.runs(*entry)) {
                sizes[run.section] += run.length;
            }
        }
        std::vector<SectionId> order(sizes.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, std::greater(),
                                 [&](SectionId section) { return sizes[section]; });
        std::vector<SectionId> numbers(order.size());
        for (SectionId number = 0; number < order.size(); ++number) {
            numbers[order[number]] = number;
        }

        std::vector<std::vector<DocNorm>> norms(order.size());
        for (DocId doc = 0; doc < entries_.size(); ++doc) {
            const auto first = std::ssize(runs_);
            for (const Batch::Run& run : batch_.runs(*entries_[doc])) {
                runs_.push_back({doc, numbers[run.section], &run});
                norms[run.section].emplace_back(doc, norm_of(run.length));
            }
            std::ranges::sort(runs_.begin() + first, runs_.end(), {}, &PlacedRun::section);
        }
        for (const SectionId section : order) {
            if (sizes[section] > 0) {
                sections_.emplace_back(batch_.section_names()[section], std::move(norms[section]));
            }
        }
    }

    void number_terms() {
        struct Use {
            uint64_t start;  // the first bytes, which decide most comparisons
            std::string_view term;
            TermId* id;
        };
        std::vector<Use> uses;
        const auto use = [&](std::string_view term, TermId& id) {
            uint64_t start = 0;
            std::memcpy(&start, term.data(), std::min(term.size(), sizeof start));
            uses.push_back({__builtin_bswap64(start), term, &id});
        };

        const Vocabulary& vocabulary = batch_.vocabulary();
        word_terms_.resize(vocabulary.size());
        for (WordId word = 0; word < vocabulary.size(); ++word) {
            use(vocabulary.stem_term(word), word_terms_[word].stem);
            if (!vocabulary.form_term(word).empty()) {
                use(vocabulary.form_term(word), word_terms_[word].form);
            }
        }

        std::ranges::sort(uses, [](const Use& a, const Use& b) {
            return a.start != b.start ? a.start < b.start : a.term < b.term;
        });
        for (const Use& next : uses) {
            if (terms_.empty() || terms_.back() != next.term) {
                terms_.push_back(next.term);
            }
            *next.id = static_cast<TermId>(terms_.size() - 1);
        }
    }

    // Sets ends_ to the index at which each term's occurrences will start, and returns the total
    // number of occurrences. scatter() then advances each index to the term's end.
    size_t count_occurrences() {
        // Each word has two counters: one for its occurrences as a whole word, and one for those as
        // part of an identifier. A part counts only for the stem, not for the form.
        std::vector<uint32_t> counts(2 * word_terms_.size());
        for (const PlacedRun& placed : runs_) {
            for (const Batch::Token token : batch_.tokens(*placed.run)) {
                if (token != Batch::gap) {
                    ++counts[token >> index_shift];
                }
            }
        }

        ends_.resize(terms_.size() + 1);
        for (size_t word = 0; word < word_terms_.size(); ++word) {
            ends_[word_terms_[word].stem + 1] += counts[2 * word] + counts[2 * word + 1];
            if (word_terms_[word].form != no_term) {
                ends_[word_terms_[word].form + 1] += counts[2 * word];
            }
        }
        std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
        return ends_.back();
    }

    void scatter() {
        const size_t count = count_occurrences();
        occurrences_ = std::make_unique_for_overwrite<Occurrence[]>(count);
        prefer_huge_pages(std::as_bytes(std::span(occurrences_.get(), count)));
        last_ = occurrences_.get() + std::max<size_t>(count, 1) - 1;
        for (uint32_t run = 0; run < runs_.size(); ++run) {
            uint32_t words = 0;
            for (const Batch::Token token : batch_.tokens(*runs_[run].run)) {
                if (token == Batch::gap) {
                    words += Batch::positions_in_gap;
                    continue;
                }
                const bool whole = (token & Batch::part_flag) == 0;
                words += whole ? 1 : 0;
                const Position position = (words - 1) << index_shift | (token & both_joins);
                const TermIds terms = word_terms_[token >> Batch::word_shift];
                const bool plain = whole && terms.form == no_term;
                const Occurrence occurrence{run, position << 1 | (plain ? 1 : 0)};
                occurrences_[ends_[terms.stem]++] = occurrence;
                if (whole && terms.form != no_term) {
                    occurrences_[ends_[terms.form]++] = occurrence;
                }
            }
        }
    }

    void write_postings(std::span<const Occurrence> occurrences, bool with_positions,
                        PostingsWriter& postings) {
        bool plain = false;
        for (auto next = occurrences.begin(); next != occurrences.end();) {
            const uint32_t run = next->run;
            // Occurrences are read in sequence, but their runs are scattered, so prefetch them. All
            // terms share one array, so looking past the end of this term is safe.
            __builtin_prefetch(&runs_[std::min(&*next + lookahead, last_)->run]);
            uint32_t count = 0;
            for (uint32_t previous = 0; next != occurrences.end() && next->run == run;
                 ++next, ++count) {
                if (with_positions) {
                    put_varint(postings.positions(), next->position() - previous);
                    previous = next->position();
                    plain |= next->is_plain();
                }
            }

            counts_.push_back({runs_[run].section, count});
            if (next == occurrences.end() || runs_[next->run].doc != runs_[run].doc) {
                postings.add(runs_[run].doc, std::exchange(plain, false), counts_);
                counts_.clear();
            }
        }
    }

    const Batch& batch_;
    std::span<const Batch::Entry* const> entries_;
    std::vector<std::pair<std::string_view, std::vector<DocNorm>>> sections_;
    std::vector<PlacedRun> runs_;
    std::vector<std::string_view> terms_;
    std::vector<TermIds> word_terms_;
    std::vector<uint32_t> ends_;
    std::unique_ptr<Occurrence[]> occurrences_;
    const Occurrence* last_ = nullptr;
    std::vector<SectionCount> counts_;
};

}  // namespace

void write_segment(const Batch& batch, std::span<const Batch::Entry* const> entries,
                   const Path& path) {
    // A second thread compresses and writes the text while this thread sorts the words.
    auto opening = std::async(std::launch::async, [&] {
        return std::make_unique<SegmentWriter>(
            path, static_cast<DocId>(entries.size()),
            [&](DocId doc) -> std::string_view { return entries[doc]->url; },
            [&](DocId doc) { return batch.title(*entries[doc]); },
            [&](DocId doc) -> std::string_view { return entries[doc]->blob; },
            [&](DocId doc) { return entries[doc]->facts; });
    });
    Inverter inverter(batch, entries);
    const std::unique_ptr<SegmentWriter> writer = opening.get();
    writer->add_vectors([&](DocId doc) { return Batch::vectors(*entries[doc]); });
    inverter.write(*writer);
    writer->finish();
}

}  // namespace ds
