#include "scope/source_index.hpp"

#include "scope/scope.hpp"

namespace ds {

SourceIndex::SourceIndex(const std::vector<Source>& sources) {
    std::vector<const Pattern*> patterns;
    for (size_t place = 0; place < sources.size(); ++place) {
        const Source& source = sources[place];
        if (source.kind == SourceKind::realm && source.pattern) {
            realms_.push_back(place);
            patterns.push_back(&*source.pattern);
        } else if (source.extent == Extent::world) {
            unbounded_.push_back(place);
        } else if (source.kind == SourceKind::server) {
            by_prefix_[lowered(source.prefix)].push_back(place);
            prefix_lengths_.push_back(source.prefix.size());
        }
        if (source.method != Method::disallow && !origin_of(source.prefix).empty()) {
            by_origin_.try_emplace(lowered(origin_of(source.prefix)), &source);
        }
    }
    std::ranges::sort(prefix_lengths_);
    prefix_lengths_.erase(std::ranges::unique(prefix_lengths_).begin(), prefix_lengths_.end());
    realm_patterns_.emplace(std::move(patterns));
}

std::vector<size_t> SourceIndex::candidates(std::string_view url) const {
    std::vector<size_t> places = unbounded_;
    const std::string key =
        lowered(url.substr(0, prefix_lengths_.empty() ? 0 : prefix_lengths_.back()));
    for (const size_t length : prefix_lengths_) {
        if (length > key.size()) {
            break;
        }
        if (const auto found = by_prefix_.find(std::string_view(key).substr(0, length));
            found != by_prefix_.end()) {
            places.insert(places.end(), found->second.begin(), found->second.end());
        }
    }
    for (const size_t realm : realm_patterns_->matching(url)) {
        places.push_back(realms_[realm]);
    }
    std::ranges::sort(places);
    return places;
}

const Source* SourceIndex::first_on_site(std::string_view url) const {
    const auto found = by_origin_.find(lowered(origin_of(url)));
    return found == by_origin_.end() ? nullptr : found->second;
}

}  // namespace ds
