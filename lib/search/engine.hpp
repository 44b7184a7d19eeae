// Indexes of either kind, as those who search them see them.
#pragma once

#include <memory>

#include "query/parser.hpp"
#include "search/hit.hpp"
#include "search/places.hpp"

namespace ds {

// One query. Its engine and its options must outlive it.
class Search {
public:
    Search() = default;
    Search(const Search&) = delete;
    Search& operator=(const Search&) = delete;
    virtual ~Search() = default;

    // It may stop counting at `most`.
    virtual uint64_t count(uint64_t most) = 0;
    virtual Tally tally() = 0;
    virtual void each_hit(const std::function<void(Hit&)>& visit) = 0;
};

constexpr uint64_t every_match = std::numeric_limits<uint64_t>::max();

// Threads may share it. An answer that would be partial is thrown as an Error for exit 75.
class Engine {
public:
    using SectionCounts = std::map<std::string, uint64_t, std::less<>>;
    // The name lasts as long as the engine.
    using SectionVisitor = std::function<void(std::string_view name, uint64_t docs)>;

    Engine() = default;
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    virtual ~Engine() = default;

    virtual uint64_t doc_count() const = 0;
    // With the number of documents that have it, in the order of the names.
    virtual void each_section(const SectionVisitor& visit) const = 0;
    virtual const Synonyms& synonyms() const = 0;
    virtual std::vector<Portion> portions() const = 0;
    virtual std::unique_ptr<Search> search(const Query& query,
                                           const SearchOptions& options) const = 0;

    // Where all are embedded. Scores are explained, and other queries suggested, only then.
    virtual const Snapshot* embedded() const { return nullptr; }

    // Throws Overwritten if its files are no longer those that it opened. Nothing that a search
    // gave or threw may be shown until this has passed afterwards.
    virtual void require_unchanged() const {}

    // Why its results are not those of whole stores; empty if they are.
    std::string flaw() const;

    // Whether a query can name it.
    bool has_section(std::string_view name) const;
    Query parse(std::string_view text, const SearchOptions& options) const;
};

// What `read` gives or throws, unless the engine's files were overwritten meanwhile.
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

// Without synonyms, those that the index holds apply.
using ClusterOpener =
    std::function<std::unique_ptr<Engine>(const IndexAddress&, std::span<const SynonymList>)>;

// The folders come first, as find_indexes() gives them. A hit's `index` counts in `places`.
std::unique_ptr<Engine> open_engine(std::span<const IndexPlace> places,
                                    std::span<const SynonymList> synonyms,
                                    const ClusterOpener& open_cluster);

// Throws if a file cannot be read or makes no sense.
std::vector<SynonymList> read_synonyms(std::span<const Path> files);

}  // namespace ds
