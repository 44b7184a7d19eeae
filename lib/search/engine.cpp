#include "search/engine.hpp"

#include <bitset>

#include "base/deadline.hpp"
#include "search/federation.hpp"
#include "search/folding.hpp"
#include "search/searcher.hpp"
#include "search/workers.hpp"

namespace ds {

void Search::each_hit(const HitVisitor& visit) {
    constexpr size_t finished_at_once = 200;
    if (!may_fold()) {
        return each_ranked(options_.offset, options_.count, Finish::yes, visit);
    }
    std::vector<Hit> hits = folded_hits(*this, options_);
    for (std::span<Hit> rest = hits; !rest.empty();) {
        const std::span<Hit> some = rest.first(std::min(rest.size(), finished_at_once));
        finish(some);
        for (Hit& hit : some) {
            if (options_.explain && hit.borrowed) {
                hit.explanation.push_back(*hit.borrowed);
            }
            Hit taken = std::move(hit);
            visit(taken);
        }
        rest = rest.subspan(some.size());
    }
}

// While documents are redistributed, a seed may be in no index or in two for a moment.
std::string Engine::flaw() const {
    std::map<uint64_t, std::bitset<seed_count>> covered;
    for (const Portion& portion : portions()) {
        std::bitset<seed_count> seeds;
        for (uint32_t seed = 0; seed < seed_count; ++seed) {
            seeds[seed] = portion.share.has(static_cast<Seed>(seed));
        }
        if (!portion.absent_workers.empty()) {
            return fmt::format(
                "the index has never been written to by {}, so the results are partial",
                name_workers(portion.absent_workers));
        }
        if (portion.filling) {
            return "an index is not yet filled, so the results may be partial";
        }
        if (portion.repeated || (covered[portion.ledger_id] & seeds).any()) {
            return "the indexes overlap, so the results may have documents twice";
        }
        covered[portion.ledger_id] |= seeds;
    }
    return std::ranges::all_of(covered, [](const auto& ledger) { return ledger.second.all(); })
               ? ""
               : "these are only some of a store's indexes, so the results are partial";
}

bool Engine::has_section(std::string_view name) const {
    if (is_one_of(name, {"title", "body", "headings", margin_section})) {
        return true;
    }
    bool found = false;
    each_section([&](std::string_view section, uint64_t /*docs*/) {
        count_work(1);
        found = found || names_section(name, section);
    });
    return found;
}

const Tally& Engine::whole_tally() const {
    const std::lock_guard lock(mutex_);
    const SearchOptions plain;
    return whole_tally_ ? *whole_tally_ : whole_tally_.emplace(search(all_of({}), plain)->tally());
}

std::string_view Engine::main_language() const {
    const std::vector<FacetCount>& languages = whole_tally()[Facet::lang];
    return languages.empty() ? std::string_view() : languages.front().value;
}

// A limit such as type:spreadsheet also admits each media type of that kind.
void Engine::resolve_kinds(Query& query, const SearchOptions& options) const {
    for (std::vector<Query>* parts : {&query.children, &query.excluded}) {
        std::ranges::for_each(*parts, [&](Query& part) { resolve_kinds(part, options); });
    }
    const Limit& limit = query.limit;
    if (query.kind != Query::Kind::limit || limit.kind != Limit::Kind::label ||
        limit.facet != Facet::type) {
        return;
    }
    std::optional<DocumentKind> kind = kind_named(limit.values.front());
    if (const auto* names = options.kind_names; !kind && names != nullptr) {
        const auto found = names->find(kind_key(limit.values.front()));
        kind = found == names->end() ? std::nullopt : std::optional(found->second);
    }
    if (!kind) {
        return;
    }
    Limit types{.facet = Facet::type, .exact = true};
    for (const auto& [type, count] : whole_tally()[Facet::type]) {
        if (kind_of_type(type) == kind) {
            types.values.push_back(type);
        }
    }
    if (kind == DocumentKind::unknown) {
        types.values.emplace_back();
    }
    if (!types.values.empty()) {
        Query either{.children = {query, {.kind = Query::Kind::limit, .limit = std::move(types)}}};
        query = std::move(either);
    }
}

Query Engine::parse_text(std::string_view text, const SearchOptions& options) const {
    if (options.explain && embedded() == nullptr) {
        fail("only the scores of embedded indexes can be explained");
    }
    const auto has_label = [&](const Limit& limit) {
        const SearchOptions plain;
        Query labelled{.kind = Query::Kind::limit, .limit = limit};
        resolve_kinds(labelled, options);
        return search(labelled, plain)->count(1) > 0;
    };
    return parse_query(text, {options.any, options.section,
                              [&](std::string_view name) { return has_section(name); }, has_label});
}

Query Engine::completed(Query query, const SearchOptions& options) const {
    synonyms().widen(query);
    if (options.limits.empty()) {
        resolve_kinds(query, options);
        return query;
    }
    Query limited{.kind = Query::Kind::all};
    limited.children.push_back(std::move(query));
    for (const Limit& limit : options.limits) {
        limited.children.push_back({.kind = Query::Kind::limit, .limit = limit});
    }
    resolve_kinds(limited, options);
    return limited;
}

std::shared_ptr<const Engine> open_engine(std::span<const IndexPlace> places,
                                          std::span<const SynonymList> synonyms,
                                          const ClusterOpener& open_cluster) {
    std::vector<Path> folders;
    std::vector<FederationMember> members;
    for (size_t i = 0; i < places.size(); ++i) {
        if (places[i].address.is_cluster()) {
            members.push_back({open_cluster(places[i].address, synonyms), i});
        } else {
            folders.push_back(places[i].address.folder());
        }
    }
    if (!folders.empty()) {
        members.insert(members.begin(), {std::make_unique<Searcher>(folders, synonyms), 0});
    }
    return members.size() == 1 ? std::move(members.front().engine) : federate(std::move(members));
}

std::vector<SynonymList> read_synonyms(std::span<const Path> files) {
    constexpr size_t longest_file = size_t{16} << 20;
    std::vector<SynonymList> lists;
    for (const Path& file : files) {
        lists.push_back({file.string(), read_file(file)});
        if (lists.back().text.size() > longest_file) {
            fail("{}: a synonym file may have at most {} MiB", file.string(), longest_file >> 20);
        }
    }
    const Synonyms checked(lists);
    return lists;
}

void fail_for_other_model() {
    fail(
        "the server's model is not the one that the index's vectors are from; \"ds-run --embed\" "
        "makes new vectors");
}

}  // namespace ds
