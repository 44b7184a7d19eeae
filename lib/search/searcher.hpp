// Answers queries from embedded indexes, which it ranks as one.
#pragma once

#include "search/engine.hpp"

namespace ds {

class Searcher : public Engine {
public:
    // If `synonyms` is empty, the index's own synonyms apply.
    explicit Searcher(std::span<const Path> folders, std::span<const SynonymList> synonyms = {});
    explicit Searcher(const Path& folder, std::span<const SynonymList> synonyms = {})
        : Searcher(std::span(&folder, 1), synonyms) {}

    Searcher(Snapshot snapshot, std::shared_ptr<const Synonyms> synonyms)
        : snapshot_(std::move(snapshot)), synonyms_(std::move(synonyms)) {}

    std::shared_ptr<const Engine> seen_by(const ReaderIdentity& reader) const override;
    std::shared_ptr<const Engine> without(const Erasures& erasures) const override;
    const Tuning& tuning() const override { return snapshot_.manifest().tuning; }
    uint64_t doc_count() const override { return snapshot_.doc_count(); }
    void each_section(const SectionVisitor& visit) const override;
    const Synonyms& synonyms() const override { return *synonyms_; }
    std::vector<Portion> portions() const override { return snapshot_.portions(); }
    std::unique_ptr<Search> search(const Query& query, const SearchOptions& options) const override;
    std::vector<KnownWord> words(const WordPattern& pattern) const override {
        return words_in(snapshot_, pattern);
    }
    bool may_have_vectors() const override;
    std::vector<CloseDocument> closest(const MeaningQuery& query) const override;
    const Snapshot* embedded() const override { return &snapshot_; }
    void require_unchanged() const override { snapshot_.require_unchanged(); }
    void end_pause() const override { snapshot_.end_pause(); }

    Plan plan(std::string_view text, const SearchOptions& options) const {
        return {snapshot_, parse(text, options), options.weights, options.steering};
    }

private:
    Snapshot snapshot_;
    std::shared_ptr<const Synonyms> synonyms_;
};

// Throws unless this ds analyses words in the same way as the ds that made the index.
void require_analyser(const IndexSettings& settings, std::string_view index);

}  // namespace ds
