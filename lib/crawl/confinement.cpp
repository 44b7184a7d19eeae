#include "crawl/confinement.hpp"

namespace ds {

Confinement::Confinement(RunLog& log) {
    for (const Reach reach : {Reach::entries, Reach::tree}) {
        for (const MarkedUrl& place :
             log.notes().marked(reach == Reach::tree ? Mark::changed_tree : Mark::changed)) {
            add(place.url, reach);
        }
    }
}

void Confinement::save(RunLog& log) const {
    for (const auto& [url, reach] : places_) {
        log.notes().mark(reach == Reach::tree ? Mark::changed_tree : Mark::changed, url);
    }
}

void Confinement::add(const std::string& url, Reach reach) {
    Reach& known = places_[url];
    known = std::max(known, reach);
}

bool Confinement::covers(std::string_view url) const {
    for (size_t end = url.find('/'); end != url.npos; end = url.find('/', end + 1)) {
        const auto above = places_.find(url.substr(0, end + 1));
        if (above != places_.end() && above->second == Reach::tree) {
            return true;
        }
    }
    return places_.contains(url);
}

PagesBySource Confinement::unreached(RunLog& log) const {
    PagesBySource all;
    for (const auto& [url, reach] : places_) {
        log.add_unreached_below(url.ends_with('/') ? url : url + '#', all);
    }
    for (auto& [source, pages] : all) {
        std::ranges::sort(pages);
        pages.erase(std::ranges::unique(pages).begin(), pages.end());
    }
    return all;
}

}  // namespace ds
