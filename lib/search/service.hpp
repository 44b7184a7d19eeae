// The one way to search a domain's indexes and to read the documents in them. ds-query and ds-serve
// only turn their input into calls of this service, and its answers into their output.
#pragma once

#include <mutex>

#include "search/engine.hpp"
#include "search/loosening.hpp"

namespace ds {

// The query is beyond a limit, or asks for something that these indexes cannot do.
class BadQuery : public Error {
public:
    using Error::Error;
};

class Collection;

// One query and its answers. The collection must outlive it.
class Answers {
public:
    // Throws BadQuery.
    Answers(const Collection& collection, std::string_view text, const SearchOptions& options);

    // Returns the query that is really searched, which a loose search may have changed.
    const Query& query() const { return query_; }

    uint64_t count() { return search().total(); }
    Tally tally() { return search().tally(); }
    void each_hit(const std::function<void(Hit&)>& visit);

    // Tells what a loose search did. Call these after each_hit(), since they depend on the hits.
    const Loosening& loosening() const { return loosening_; }
    bool some_lack_words() const { return some_lack_words_; }

    // Returns the pins for this query whose pages are not in the indexes.
    std::span<const Pin> gone_pins() const { return gone_pins_; }

    // For a query without matches, returns a similar query that has some.
    std::optional<std::string> did_you_mean() const;

private:
    Search& search();

    const Collection& collection_;
    std::string text_;
    SearchOptions options_;
    Query query_;
    Loosening loosening_;
    std::vector<Pin> gone_pins_;
    bool some_lack_words_ = false;
    std::unique_ptr<Search> search_;
};

// The indexes as they were at one commit. Threads may share it.
class Collection {
public:
    // If `synonyms` is empty, the indexes' own synonyms apply.
    Collection(std::vector<IndexPlace> places, std::span<const SynonymList> synonyms,
               const ClusterOpener& open_cluster, const Erasures& hidden);
    Collection(const Collection& whole, const ReaderIdentity& reader);

    // Returns the collection as the reader sees it. Whatever is asked of the result, the documents
    // that the reader may not see have no part in the answer.
    std::shared_ptr<const Collection> seen_by(const ReaderIdentity& reader) const;

    const Engine& engine() const { return *engine_; }

    // Returns the queries that finish the text's last word.
    std::vector<std::string> complete(std::string_view text, const SearchOptions& options) const;

    // Returns the hit for exactly this URL, with its `document`, if a search could show it.
    std::optional<Hit> fetch(const std::string& url) const;

    // Like fetch(), but the hit has its `blocks`, in which the words of the query are marked.
    std::optional<Hit> fetch_marked(const std::string& url, std::string_view query,
                                    SearchOptions options) const;

    // Sets the hit's domain, unless the collection has only the default domain.
    void name_domain(Hit& hit) const;

private:
    std::vector<IndexPlace> places_;
    std::shared_ptr<const Engine> engine_;
    bool names_domains_;

    // The views of the latest readers, the most recent last.
    mutable std::mutex mutex_;
    mutable std::vector<std::pair<ReaderIdentity, std::shared_ptr<const Collection>>> views_;
};

// Returns the synonyms to use in place of those that the indexes hold, or none.
using SynonymReader = std::function<std::vector<SynonymList>()>;

// Follows the indexes of some stores from commit to commit. Threads may share it.
class SearchService {
public:
    // `synonyms` is called after each commit. It may be empty.
    SearchService(std::vector<SearchedStore> stores, SynonymReader synonyms,
                  ClusterOpener open_cluster)
        : stores_(std::move(stores)),
          synonyms_(std::move(synonyms)),
          open_cluster_(std::move(open_cluster)) {}

    std::span<const SearchedStore> stores() const { return stores_; }

    // Returns the indexes as of their latest commit. Throws if one is missing.
    std::shared_ptr<const Collection> current();

    // Calls `answer` with what the reader sees of the current indexes, and returns its result. If
    // their files are overwritten meanwhile, the result is dropped and `answer` is called again
    // with the new indexes. A null reader sees everything.
    template <class Answer>
    auto consult(const ReaderIdentity* reader, Answer answer) {
        constexpr int most_attempts = 3;
        for (int attempt = 1;; ++attempt) {
            const std::shared_ptr<const Collection> collection = current();
            try {
                return from_unchanged(collection->engine(), [&] {
                    return answer(reader == nullptr ? collection : collection->seen_by(*reader));
                });
            } catch (const Overwritten&) {
                if (attempt == most_attempts) {
                    throw;
                }
            }
        }
    }

private:
    std::vector<SearchedStore> stores_;
    SynonymReader synonyms_;
    ClusterOpener open_cluster_;

    std::mutex mutex_;
    std::string stamp_;  // changes with every commit
    std::shared_ptr<const Collection> collection_;
};

}  // namespace ds
