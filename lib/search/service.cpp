#include "search/service.hpp"

#include <sys/stat.h>

#include "search/admission.hpp"
#include "search/completion.hpp"
#include "search/loose.hpp"
#include "search/meaning.hpp"
#include "search/pins.hpp"
#include "search/suggest.hpp"

namespace ds {
namespace {

// A cluster's documents are always current. What ds knows of its sections, languages and synonyms
// is at most this old.
constexpr Seconds cluster_outline_life{5};

// Every commit replaces a folder's manifest with another file.
std::string stamp_for(const IndexAddress& address) {
    if (address.is_cluster()) {
        return fmt::format("{} {}\n", address.name(),
                           to_unix(now()) / cluster_outline_life.count());
    }
    const Path manifest = manifest_path(address.folder());
    std::string stamp = file_stamp(manifest);
    if (stamp.empty()) {
        fail_errno("cannot read {}", manifest.string());
    }
    return stamp;
}

bool is_unchanged(const Engine& engine) {
    try {
        engine.require_unchanged();
        return true;
    } catch (const Overwritten&) {
        return false;
    }
}

LooseQuery parse_or_refuse(const Engine& engine, std::string_view text,
                           const SearchOptions& options) {
    try {
        return options.loose ? loosen(engine, text, options)
                             : LooseQuery{engine.parse(text, options)};
    } catch (const Damaged&) {
        throw;
    } catch (const Error& error) {
        if (error.exit() == Exit::incomplete) {
            throw;
        }
        throw BadQuery(error.what());
    }
}

// This is a search too, so whatever keeps a document out of searches keeps it from being read.
std::optional<Hit> hit_for_url(const Collection& collection, const std::string& url,
                               const SearchOptions& options) {
    const Query page = query_for_page(url);
    std::optional<Hit> found;
    collection.engine().search(page, options)->each_hit([&](Hit& hit) {
        if (!found && hit.url == url) {
            collection.name_domain(found.emplace(std::move(hit)));
        }
    });
    return found;
}

}  // namespace

Answers::Answers(const Collection& collection, std::string_view text, const SearchOptions& options)
    : collection_(collection), text_(text), options_(options) {
    const Engine& engine = collection.engine();
    const Tuning& tuning = engine.tuning();
    options_.weights.set_defaults(tuning.weights);
    LooseQuery parsed = parse_or_refuse(engine, text, options_);
    if (options.loose) {
        options_.steering.meanings = lifts_by_meaning(engine, text, options_, parsed);
    }
    query_ = std::move(parsed.query);
    loosening_ = std::move(parsed.loosening);
    if (!parsed.language.empty()) {
        options_.languages.push_back(std::move(parsed.language));
    }

    options_.steering.boosts = tuning.boosts;
    if (!tuning.pins.empty() && options.order == Order::score) {
        FoundPins pins = find_pins(engine, engine.parse(text, options_), query_);
        options_.steering.pins = std::move(pins.lifts);
        gone_pins_ = std::move(pins.gone);
    }
}

Search& Answers::search() {
    if (!search_) {
        search_ = collection_.engine().search(query_, options_);
    }
    return *search_;
}

void Answers::each_hit(const std::function<void(Hit&)>& visit) {
    search().each_hit([&](Hit& hit) {
        collection_.name_domain(hit);
        hit.is_pinned = hit.score >= pin_score && !options_.steering.pins.empty();
        if (hit.is_pinned) {
            hit.findings.missing.clear();
        }
        loosening_.by_meaning = loosening_.by_meaning || hit.findings.closest;
        some_lack_words_ = some_lack_words_ || !hit.findings.missing.empty();
        visit(hit);
    });
}

std::optional<std::string> Answers::did_you_mean() const {
    return ds::did_you_mean(collection_.engine(), text_, options_);
}

Collection::Collection(std::vector<IndexPlace> places, std::span<const SynonymList> synonyms,
                       const ClusterOpener& open_cluster, const Erasures& hidden)
    : places_(std::move(places)),
      engine_(open_engine(places_, synonyms, open_cluster)),
      names_domains_(std::ranges::count(places_, Store().domain, &IndexPlace::domain) <
                     std::ssize(places_)) {
    if (!hidden.empty()) {
        engine_ = engine_->without(hidden);
    }
}

Collection::Collection(const Collection& whole, const ReaderIdentity& reader)
    : places_(whole.places_),
      engine_(whole.engine_->seen_by(reader)),
      names_domains_(whole.names_domains_) {}

// A view takes one bit for each document.
std::shared_ptr<const Collection> Collection::seen_by(const ReaderIdentity& reader) const {
    constexpr size_t most_views = 128;
    const auto known_view = [&]() -> std::shared_ptr<const Collection> {
        const auto found =
            std::ranges::find_if(views_, [&](const auto& entry) { return entry.first == reader; });
        if (found == views_.end()) {
            return nullptr;
        }
        std::rotate(found, found + 1, views_.end());
        return views_.back().second;
    };
    std::unique_lock lock(mutex_);
    if (auto view = known_view()) {
        return view;
    }
    lock.unlock();
    auto view = std::make_shared<const Collection>(*this, reader);
    lock.lock();
    if (!known_view()) {
        views_.erase(views_.begin(), views_.begin() + (views_.size() == most_views ? 1 : 0));
        views_.emplace_back(reader, view);
    }
    return view;
}

std::vector<std::string> Collection::complete(std::string_view text,
                                              const SearchOptions& options) const {
    return completions(*engine_, text, options);
}

std::optional<Hit> Collection::fetch(const std::string& url) const {
    return hit_for_url(*this, url, {.snippets = false, .documents = true});
}

std::optional<Hit> Collection::fetch_marked(const std::string& url, std::string_view query,
                                            SearchOptions options) const {
    options.limits = {query_for_page(url).limit};
    options.offset = 0;
    options.blocks = true;
    std::optional<Hit> found;
    if (!trim(query).empty()) {
        Answers(*this, query, options).each_hit([&](Hit& hit) {
            if (!found && hit.url == url) {
                found = std::move(hit);
            }
        });
    }
    return found ? std::move(found) : hit_for_url(*this, url, {.blocks = true});
}

void Collection::name_domain(Hit& hit) const {
    if (names_domains_) {
        hit.domain = places_[hit.index].domain;
    }
}

std::shared_ptr<const Collection> SearchService::current() {
    std::vector<IndexPlace> places = find_indexes(stores_);
    std::string stamp;
    for (const SearchedStore& searched : stores_) {
        stamp += file_stamp(searched.store.erasures()) + file_stamp(searched.store.index_list());
    }
    for (const IndexPlace& place : places) {
        stamp += stamp_for(place.address);
    }

    const std::lock_guard lock(mutex_);
    if (stamp_ != stamp || !is_unchanged(collection_->engine())) {
        // An erasure counts as purged only after the indexes' commit, so the list is read first.
        Erasures hidden;
        for (const SearchedStore& searched : stores_) {
            hidden.add(Erasures::of(searched.store).unpurged());
        }
        collection_ = std::make_shared<const Collection>(
            std::move(places), synonyms_ ? synonyms_() : std::vector<SynonymList>(), open_cluster_,
            hidden);
        stamp_ = stamp;
    }
    return collection_;
}

}  // namespace ds
