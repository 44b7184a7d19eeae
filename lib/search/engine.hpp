// The interface through which indexes, embedded or on a cluster, are searched.
#pragma once

#include <memory>
#include <mutex>

#include "erasure/erasures.hpp"
#include "query/parser.hpp"
#include "search/hit.hpp"
#include "search/places.hpp"
#include "search/word_list.hpp"
#include "vectors/vectors.hpp"

namespace ds {

constexpr uint64_t every_match = std::numeric_limits<uint64_t>::max();

// A hit that is not finished has its URL, score, labels and keys, but no text.
enum class Finish { no, yes };
using HitVisitor = std::function<void(Hit&)>;

// One query. Its engine and its options must outlive it.
class Search {
public:
    explicit Search(const SearchOptions& options) : options_(options) {}
    Search(const Search&) = delete;
    Search& operator=(const Search&) = delete;
    virtual ~Search() = default;

    // For these three, a document with its copies and translations is one hit.
    uint64_t total() { return may_fold() ? tally().total : count(every_match); }
    virtual Tally tally() = 0;
    void each_hit(const HitVisitor& visit);

    // The other functions deal with single documents.

    // Returns the number of matches. Counting may stop at `most`.
    virtual uint64_t count(uint64_t most) = 0;
    // Returns false if no document has a key of a kind that the options fold by.
    virtual bool may_fold() const = 0;
    virtual void each_ranked(size_t offset, size_t count, Finish finish,
                             const HitVisitor& visit) = 0;
    // Returns the documents that have one of the keys, whether or not they match.
    virtual std::vector<Hit> relatives(std::span<const uint64_t> keys) = 0;
    virtual void finish(std::span<Hit> hits) = 0;

protected:
    const SearchOptions& options() const { return options_; }

private:
    const SearchOptions& options_;
};

struct CloseDocument {
    std::string url;
    size_t passage = 0;
    float similarity = 0;
};

struct MeaningQuery {
    const VectorModel& model;
    const UnitVector& vector;
    const std::optional<Query>& condition;  // what every document must match
    // A cluster looks only among the best hits of this search.
    const Query& words;
    const SearchOptions& options;
    size_t count;
};

// Threads may share an engine. Rather than give a partial answer, it throws an Error with exit
// status 75.
class Engine : public std::enable_shared_from_this<Engine> {
public:
    using SectionCounts = std::map<std::string, uint64_t, std::less<>>;
    // The name stays valid as long as the engine exists.
    using SectionVisitor = std::function<void(std::string_view name, uint64_t docs)>;

    Engine() = default;
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    virtual ~Engine() = default;

    // Returns an engine that answers as if the indexes had only the documents that the reader may
    // see. This engine must be owned by a shared pointer.
    virtual std::shared_ptr<const Engine> seen_by(const ReaderIdentity& reader) const = 0;

    // Does the same for documents that are erased, but that the indexes may still hold.
    virtual std::shared_ptr<const Engine> without(const Erasures& erasures) const = 0;

    virtual uint64_t doc_count() const = 0;
    // Visits the sections in the order of their names, each with the number of documents that have
    // it.
    virtual void each_section(const SectionVisitor& visit) const = 0;
    virtual const Synonyms& synonyms() const = 0;
    virtual const Tuning& tuning() const = 0;
    virtual std::vector<Portion> portions() const = 0;
    virtual std::unique_ptr<Search> search(const Query& query,
                                           const SearchOptions& options) const = 0;

    // Returns up to most_known_words words, the likeliest first.
    virtual std::vector<KnownWord> words(const WordPattern& pattern) const = 0;

    // Returns false only if it is certain that no document has vectors.
    virtual bool may_have_vectors() const = 0;

    // Returns the closest documents, in no order. Each index gives up to `count`. Throws if the
    // indexes have only vectors of another model.
    virtual std::vector<CloseDocument> closest(const MeaningQuery& query) const = 0;

    // Returns null unless all indexes are embedded. Explanations need the snapshot.
    virtual const Snapshot* embedded() const { return nullptr; }

    // Throws Overwritten if the engine's files have changed since it opened them. Call this after a
    // search, before showing any of its results or errors.
    virtual void require_unchanged() const {}
    // Declares that no thread has used the engine since require_unchanged(). Whatever happened to
    // the files in that time then does no harm, if their contents are as before.
    virtual void end_pause() const {}

    // Returns a warning if the results do not cover whole stores exactly once, or else an empty
    // string.
    std::string flaw() const;

    // Whether a query can name this section.
    bool has_section(std::string_view name) const;
    // Returns the code of the language that most documents have, or an empty string.
    std::string_view main_language() const;

    Query parse(std::string_view text, const SearchOptions& options) const {
        return completed(parse_text(text, options), options);
    }
    // The two steps of parse(). The second adds the synonyms, the limits of the options and the
    // media types of each kind of document.
    Query parse_text(std::string_view text, const SearchOptions& options) const;
    Query completed(Query query, const SearchOptions& options) const;

private:
    const Tally& whole_tally() const;
    void resolve_kinds(Query& query, const SearchOptions& options) const;

    mutable std::mutex mutex_;
    mutable std::optional<Tally> whole_tally_;
};

// Calls `read` and passes on its result or exception. Throws Overwritten instead if the engine's
// files were overwritten meanwhile.
template <class Read>
auto from_unchanged(const Engine& engine, Read read) {
    try {
        auto result = read();
        engine.require_unchanged();
        return result;
    } catch (const std::exception&) {
        engine.require_unchanged();
        throw;
    }
}

// If no synonyms are given, the index's own synonyms apply.
using ClusterOpener =
    std::function<std::unique_ptr<Engine>(const IndexAddress&, std::span<const SynonymList>)>;

// The folders must come first, as find_indexes() returns them. A hit's `index` is a position in
// `places`.
std::shared_ptr<const Engine> open_engine(std::span<const IndexPlace> places,
                                          std::span<const SynonymList> synonyms,
                                          const ClusterOpener& open_cluster);

// Throws if a file cannot be read or is malformed.
std::vector<SynonymList> read_synonyms(std::span<const Path> files);

[[noreturn]] void fail_for_other_model();

}  // namespace ds
