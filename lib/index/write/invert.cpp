// Inverts batches with a counting sort: count each term's occurrences, scatter them, encode them.
// Each of the three steps is divided among the workers.
#include "base/pages.hpp"
#include "base/pool.hpp"
#include "index/write/batch.hpp"
#include "index/write/segment_writer.hpp"

namespace ds {
namespace {

using TermId = uint32_t;
constexpr TermId no_term = std::numeric_limits<TermId>::max();
constexpr size_t lookahead = 16;

// What one worker does at a time, in words.
constexpr size_t occurrences_in_job = 200'000;

// Each part of the documents needs a counter for every term.
constexpr size_t most_parts = 8;

struct TermIds {
    TermId stem = no_term;
    TermId form = no_term;
};

// What the numbers of one batch stand for in the segment.
struct Lane {
    std::vector<TermIds> terms;       // by WordId
    std::vector<SectionId> sections;  // by the batch's own numbers
};

struct PlacedRun {
    DocId doc;
    SectionId section;
};

struct RunWords {
    std::span<const Batch::Token> tokens;
    const TermIds* terms;
};

struct Occurrence {
    uint32_t run;
    // The position and the plain flag. These are not bit fields, because writing a bit field reads
    // the memory first, which would make each fresh page fault twice.
    uint32_t packed;

    Position position() const { return packed >> 1; }
    bool is_plain() const { return (packed & 1) != 0; }
};

// Some terms that follow each other, encoded in memory.
struct EncodedTerms {
    TermId first;
    std::vector<TermInfo> infos;
    std::string bytes;
};

class Inverter {
public:
    explicit Inverter(std::span<const Batch::Entry* const> entries) : entries_(entries) {
        for (const Batch::Entry* entry : entries) {
            lanes_.try_emplace(entry->batch);
        }
        number_terms();
        number_sections();
        place_runs();
        scatter();
    }

    void write(SegmentWriter& writer) {
        for (const auto& [name, norms] : sections_) {
            writer.add_section(name, norms);
        }
        for (TermId next = 0; next < terms_.size();) {
            std::vector<EncodedTerms> jobs;
            while (next < terms_.size() && jobs.size() < 2 * worker_count()) {
                const auto end = std::lower_bound(ends_.begin() + next, ends_.end() - 1,
                                                  begin_of(next) + occurrences_in_job);
                jobs.push_back({next, std::vector<TermInfo>(
                                          static_cast<size_t>(end - ends_.begin()) + 1 - next)});
                next += static_cast<TermId>(jobs.back().infos.size());
            }
            in_parallel(jobs.size(), [&](size_t job) { encode(jobs[job], writer); });
            for (const EncodedTerms& job : jobs) {
                for (size_t i = 0; i < job.infos.size(); ++i) {
                    writer.add_term(terms_[job.first + i], job.infos[i], job.bytes);
                }
            }
        }
    }

private:
    // The largest section comes first.
    void number_sections() {
        std::map<std::string_view, uint64_t> sizes;
        for (const auto& [batch, lane] : lanes_) {
            std::vector<uint64_t> own(batch->section_names().size());
            for (const Batch::Entry* entry : entries_) {
                for (const Batch::Run& run :
                     entry->batch == batch ? batch->runs(*entry) : std::span<const Batch::Run>()) {
                    own[run.section] += run.length;
                }
            }
            for (size_t id = 0; id < own.size(); ++id) {
                sizes[batch->section_names()[id]] += own[id];
            }
        }

        std::vector<std::pair<std::string_view, uint64_t>> order(sizes.begin(), sizes.end());
        std::ranges::stable_sort(order, std::greater(), [](const auto& one) { return one.second; });
        std::unordered_map<std::string_view, SectionId> numbers;
        for (const auto& [name, size] : order) {
            numbers.emplace(name, numbers.size());
            if (size > 0) {
                sections_.emplace_back(name, std::vector<DocNorm>());
            }
        }
        for (auto& [batch, lane] : lanes_) {
            std::ranges::transform(batch->section_names(), std::back_inserter(lane.sections),
                                   [&](const std::string& name) { return numbers[name]; });
        }
    }

    // Lists the runs by document and section.
    void place_runs() {
        std::vector<std::pair<SectionId, const Batch::Run*>> own;
        for (DocId doc = 0; doc < entries_.size(); ++doc) {
            const Batch& batch = *entries_[doc]->batch;
            const Lane& lane = lanes_[&batch];
            own.clear();
            for (const Batch::Run& run : batch.runs(*entries_[doc])) {
                own.emplace_back(lane.sections[run.section], &run);
            }
            std::ranges::sort(own);
            for (const auto& [section, run] : own) {
                runs_.push_back({doc, section});
                words_.push_back({batch.tokens(*run), lane.terms.data()});
                sections_[section].second.emplace_back(doc, norm_of(run->length));
                token_count_ += run->end - run->begin;
            }
        }
    }

    struct SortedTerm {
        uint64_t start;  // the first bytes, which decide most comparisons
        std::string_view term;
        TermId* id;

        bool operator<(const SortedTerm& other) const {
            return start != other.start ? start < other.start : term < other.term;
        }
    };

    static std::vector<SortedTerm> sorted_terms(const Vocabulary& vocabulary, Lane& lane) {
        std::vector<SortedTerm> uses;
        const auto use = [&](std::string_view term, TermId& id) {
            uses.push_back({sort_key(term), term, &id});
        };
        lane.terms.resize(vocabulary.size());
        for (WordId word = 0; word < vocabulary.size(); ++word) {
            use(vocabulary.stem_term(word), lane.terms[word].stem);
            if (!vocabulary.form_term(word).empty()) {
                use(vocabulary.form_term(word), lane.terms[word].form);
            }
        }
        std::sort(uses.begin(), uses.end());
        return uses;
    }

    void number_terms() {
        std::vector<std::vector<SortedTerm>> lists(lanes_.size());
        in_parallel(lists.size(), [&](size_t i) {
            auto& [batch, lane] = *std::next(lanes_.begin(), static_cast<ptrdiff_t>(i));
            lists[i] = sorted_terms(batch->vocabulary(), lane);
        });

        std::vector<std::span<const SortedTerm>> rests(lists.begin(), lists.end());
        std::erase_if(rests, [](const auto& rest) { return rest.empty(); });
        while (!rests.empty()) {
            const auto least = std::ranges::min_element(
                rests, [](const auto& a, const auto& b) { return a.front() < b.front(); });
            if (terms_.empty() || terms_.back() != least->front().term) {
                terms_.push_back(least->front().term);
            }
            *least->front().id = static_cast<TermId>(terms_.size() - 1);
            *least = least->subspan(1);
            if (least->empty()) {
                rests.erase(least);
            }
        }
    }

    // Returns the first run of each part, and then the number of runs.
    std::vector<uint32_t> divide_runs() const {
        const size_t parts = std::clamp<size_t>(token_count_ / occurrences_in_job, 1,
                                                std::min(worker_count(), most_parts));
        std::vector<uint32_t> starts{0};
        size_t tokens = 0;
        for (uint32_t run = 0; run < words_.size(); tokens += words_[run++].tokens.size()) {
            if (tokens * parts >= token_count_ * starts.size()) {
                starts.push_back(run);
            }
        }
        starts.push_back(static_cast<uint32_t>(words_.size()));
        return starts;
    }

    // A part of an identifier counts only for the stem, and not for the form.
    static void count_run(const RunWords& run, std::vector<uint32_t>& counts) {
        const auto spare = static_cast<TermId>(counts.size() - 1);
        for (const Batch::Token token : run.tokens) {
            if (token != Batch::gap) {
                const TermIds terms = run.terms[token >> Batch::word_shift];
                ++counts[terms.stem];
                ++counts[(token & Batch::part_flag) == 0 ? std::min(terms.form, spare) : spare];
            }
        }
    }

    void scatter_run(uint32_t run, std::vector<uint32_t>& places) {
        uint32_t words = 0;
        for (const Batch::Token token : words_[run].tokens) {
            if (token == Batch::gap) {
                words += Batch::positions_in_gap;
                continue;
            }
            const bool whole = (token & Batch::part_flag) == 0;
            words += whole ? 1 : 0;
            const Position position = (words - 1) << index_shift | (token & both_joins);
            const TermIds terms = words_[run].terms[token >> Batch::word_shift];
            const bool plain = whole && terms.form == no_term;
            const Occurrence occurrence{run, position << 1 | (plain ? 1 : 0)};
            occurrences_[places[terms.stem]++] = occurrence;
            if (whole && terms.form != no_term) {
                occurrences_[places[terms.form]++] = occurrence;
            }
        }
    }

    // Within each term, each part of the documents gets a stretch of its own.
    void scatter() {
        const std::vector<uint32_t> starts = divide_runs();
        std::vector<std::vector<uint32_t>> places(starts.size() - 1);
        in_parallel(places.size(), [&](size_t part) {
            places[part].resize(terms_.size() + 1);
            for (uint32_t run = starts[part]; run < starts[part + 1]; ++run) {
                count_run(words_[run], places[part]);
            }
        });

        uint32_t count = 0;
        for (TermId term = 0; term < terms_.size(); ++term) {
            for (std::vector<uint32_t>& own : places) {
                count += std::exchange(own[term], count);
            }
            ends_.push_back(count);
        }
        occurrences_ = std::make_unique_for_overwrite<Occurrence[]>(count);
        prefer_huge_pages(std::as_bytes(std::span(occurrences_.get(), count)));
        last_ = occurrences_.get() + std::max<size_t>(count, 1) - 1;

        in_parallel(places.size(), [&](size_t part) {
            for (uint32_t run = starts[part]; run < starts[part + 1]; ++run) {
                scatter_run(run, places[part]);
            }
        });
    }

    size_t begin_of(TermId term) const { return term == 0 ? 0 : ends_[term - 1]; }

    void encode(EncodedTerms& job, const SegmentWriter& writer) const {
        PostingsWriter postings = writer.postings_into(job.bytes);
        std::vector<SectionCount> counts;
        for (TermId term = job.first; term < job.first + job.infos.size(); ++term) {
            write_postings({occurrences_.get() + begin_of(term), ends_[term] - begin_of(term)},
                           !is_form_term(terms_[term]), counts, postings);
            job.infos[term - job.first] = postings.finish_term();
        }
    }

    void write_postings(std::span<const Occurrence> occurrences, bool with_positions,
                        std::vector<SectionCount>& counts, PostingsWriter& postings) const {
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
            counts.push_back({runs_[run].section, count});
            if (next == occurrences.end() || runs_[next->run].doc != runs_[run].doc) {
                postings.add(runs_[run].doc, std::exchange(plain, false), counts);
                counts.clear();
            }
        }
    }

    std::span<const Batch::Entry* const> entries_;
    std::map<const Batch*, Lane> lanes_;
    std::vector<std::pair<std::string_view, std::vector<DocNorm>>> sections_;
    std::vector<PlacedRun> runs_;
    std::vector<RunWords> words_;  // one for each of `runs_`
    size_t token_count_ = 0;
    std::vector<std::string_view> terms_;
    std::vector<uint32_t> ends_;  // of each term's occurrences
    std::unique_ptr<Occurrence[]> occurrences_;
    const Occurrence* last_ = nullptr;
};

}  // namespace

void write_segment(std::span<const Batch::Entry* const> entries, const Path& path) {
    // A second thread compresses and writes the text while the words are sorted.
    auto opening = std::async(std::launch::async, [&] {
        auto writer = std::make_unique<SegmentWriter>(
            path, static_cast<DocId>(entries.size()),
            [&](DocId doc) -> std::string_view { return entries[doc]->url; },
            [&](DocId doc) { return entries[doc]->batch->title(*entries[doc]); },
            [&](StoredWriter& stored) {
                for (const Batch::Entry* entry : entries) {
                    stored.add(entry->blob);
                }
            },
            [&](DocId doc) { return entries[doc]->facts; });
        writer->add_vectors([&](DocId doc) { return Batch::vectors(*entries[doc]); });
        return writer;
    });
    Inverter inverter(entries);
    const std::unique_ptr<SegmentWriter> writer = opening.get();
    inverter.write(*writer);
    writer->finish();
}

}  // namespace ds
