#include "config/shard.hpp"

#include "base/hash.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

// Returns the host of a URL. Returns an empty string if the text ends before the host is complete,
// as the literal start of a pattern may.
std::string complete_host(std::string_view text) {
    const size_t slashes = text.find("://");
    const bool complete = traits_of(text).is_network && slashes != std::string_view::npos &&
                          contains(text.substr(slashes + 3), "/");
    const auto url = complete ? parse_url(text) : std::nullopt;
    return url ? url->host.value_or("") : "";
}

Shard worker_for(std::string_view url, size_t workers) {
    const std::string host = complete_host(url);
    return {host.empty() ? 1 : 1 + hash64(host) % workers, workers};
}

}  // namespace

bool belongs_to(const Shard& shard, std::string_view url) {
    return shard.number == worker_for(url, shard.count).number;
}

// A bridge's change feed may list pages of any host, and ds cannot know what an Indexer reads.
bool is_indivisible(const Config& config) {
    return config.indexer ||
           std::ranges::count(config.sources, SourceKind::bridge, &Source::kind) > 0;
}

void keep_share(Config& config, const Shard& shard) {
    if (is_indivisible(config)) {
        config.is_idle = shard.number != 1;
        return;
    }

    const auto own_rules = std::ssize(config.filters);
    StringSet forbidden;
    const auto forbid = [&](const std::string& url, const Location& where) {
        const std::string site = url.substr(0, url.find('/', url.find("://") + 3) + 1);
        if (!complete_host(url).empty() && forbidden.insert(site).second) {
            const Pattern pattern(site, {Syntax::prefix, true}, where);
            config.filters.push_back(
                {Method::disallow, pattern, where, worker_for(url, shard.count)});
        }
    };
    std::erase_if(config.starts, [&](const StartUrl& start) {
        const bool foreign = !belongs_to(shard, start.url);
        if (foreign) {
            forbid(start.url, start.where);
        }
        return foreign;
    });
    std::rotate(config.filters.begin(), config.filters.begin() + own_rules, config.filters.end());
    for (Source& source : config.sources) {
        const bool bounded = source.kind == SourceKind::server && source.extent != Extent::world;
        if (bounded && !belongs_to(shard, source.prefix)) {
            source.method = Method::disallow;
            source.worker = worker_for(source.prefix, shard.count);
        }
    }
}

}  // namespace ds
