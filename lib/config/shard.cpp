#include "config/shard.hpp"

#include "base/hash.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

// Empty for a text that stops before its host is complete, as the start of a pattern may.
std::string complete_host(std::string_view text) {
    const size_t slashes = text.find("://");
    const bool complete = is_network(scheme_of(text)) && slashes != std::string_view::npos &&
                          contains(text.substr(slashes + 3), "/");
    const auto url = complete ? parse_url(text) : std::nullopt;
    return url ? url->host.value_or("") : "";
}

}  // namespace

bool belongs_to(const Shard& shard, std::string_view url) {
    const std::string host = complete_host(url);
    return shard.number == (host.empty() ? 1 : 1 + hash64(host) % shard.count);
}

// A feed may list pages of any host, and nobody knows what an Indexer reads.
bool is_indivisible(const Config& config) {
    return config.indexer ||
           std::ranges::count(config.sources, SourceKind::bridge, &Source::kind) > 0;
}

void keep_share(Config& config, const Shard& shard) {
    if (is_indivisible(config)) {
        config.is_idle = shard.number != 1;
        return;
    }

    StringSet forbidden;
    const auto forbid = [&](const std::string& url, const Location& where) {
        const std::string site = url.substr(0, url.find('/', url.find("://") + 3) + 1);
        if (!complete_host(url).empty() && forbidden.insert(site).second) {
            const Pattern pattern(site, {Syntax::prefix, true}, where);
            config.filters.insert(config.filters.begin(), {Method::disallow, pattern, where});
        }
    };
    std::erase_if(config.starts, [&](const StartUrl& start) {
        const bool foreign = !belongs_to(shard, start.url);
        if (foreign) {
            forbid(start.url, start.where);
        }
        return foreign;
    });
    for (Source& source : config.sources) {
        const bool bounded = source.kind == SourceKind::server && source.extent != Extent::world;
        if (bounded && !belongs_to(shard, source.prefix)) {
            source.method = Method::disallow;
        }
    }
}

}  // namespace ds
