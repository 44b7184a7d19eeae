#include "archie/site_list.hpp"

#include "archie/harvest.hpp"
#include "ledger/rights_log.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

Url url_of(std::string_view given) {
    const auto url =
        parse_url(contains(given, "://") ? std::string(given) : "ftp://" + std::string(given));
    if (!url || protocol_of(url->text()) != Protocol::ftp || url->host.value_or("").empty() ||
        !url->user.empty() || url->query) {
        fail("\"{}\" is not a site such as ftp.example.org or ftp.example.org:2121", given);
    }
    Url clean = normalised(*url);
    clean.host = clean.host->substr(0, clean.host->find_last_not_of('.') + 1);
    clean.path += clean.path.ends_with('/') ? "" : "/";
    return clean;
}

std::string host_and_port(const Url& url) {
    return url.host.value_or("") + (url.port ? fmt::format(":{}", *url.port) : "");
}

// Returns whether the listing has lost more entries than MaxDelete allows. Losing more than half
// also counts, unless the percentage was raised, so that small listings are protected too.
bool has_shrunk(size_t before, size_t after, DeleteLimit limit) {
    const size_t lost = before - std::min(before, after);
    return (2 * lost > before && limit.percent <= DeleteLimit().percent) ||
           (lost > limit.count && lost * 100 > limit.percent * before);
}

}  // namespace

SiteList::SiteList(const Store& store, const Config& config)
    : lock_(lock_store(store, Role::sites)),
      ledger_(store.ledger(), Ledger::Access::create),
      log_(ledger_),
      scope_(config) {}

void SiteList::commit() {
    log_.drop_unused_listings();
    ledger_.commit();
    ledger_.sync();
}

// The Access line is stored first, so that it takes effect even if the site is down. Without any
// Access line, the site keeps the rights that it has.
void SiteList::renew(FtpSite& site, const std::function<void()>& check) {
    if (const AccessRule& rule = scope_.config().settings_of(scope_.source_of(site.root)).access;
        rule.is_stated) {
        ledger_.begin();
        RightsLog(ledger_).save(site.root, {rule});
        ledger_.commit();
    }
    try {
        harvest(site, ledger_, scope_);
        check();
    } catch (const Error&) {
        ledger_.begin();
        commit();
        throw;
    }
    ledger_.begin();
    log_.save(site);
    commit();
}

FtpSite SiteList::find(std::string_view host) {
    const std::string wanted = host_and_port(url_of(host));
    const std::vector<FtpSite> all = sites();
    const auto found = std::ranges::find(all, wanted, &FtpSite::host);
    if (found == all.end()) {
        fail("{} is not in the site list", wanted);
    }
    return *found;
}

// Throws if the site is already listed, perhaps under another name. Two ports of one machine count
// as two sites.
void SiteList::refuse_duplicate(const FtpSite& site, const std::vector<Address>& addresses,
                                bool force) {
    for (const FtpSite& other : sites()) {
        if (other.host == site.host) {
            fail("{} is already in the site list", site.host);
        }
        if (force || url_of(other.root).port != url_of(site.root).port) {
            continue;
        }
        const bool same_address = std::ranges::count(addresses, other.address, &Address::text) > 0;
        if (same_address ||
            (!site.primary_name.empty() && site.primary_name == other.primary_name)) {
            fail(
                "{} is already in the site list as {}, which has the same {} ({}); --force adds a "
                "virtual host",
                site.host, other.host, same_address ? "address" : "primary name",
                same_address ? other.address : other.primary_name);
        }
    }
}

FtpSite SiteList::add(std::string_view host, const SiteChange& change) {
    const Url url = url_of(host);
    const std::vector<Address> addresses = resolve_host(*url.host);
    FtpSite site{
        .host = host_and_port(url),
        .root = url.text(),
        .primary_name = addresses.empty() ? "" : primary_name_of(*url.host),
        .address = addresses.empty() ? "" : addresses.front().text(),
        .file = change.listing.empty() ? "" : std::filesystem::absolute(change.listing).string(),
        .guarded = change.mailed};
    if (addresses.empty() && change.listing.empty()) {
        throw Error(fmt::format("cannot find the address of {}", *url.host), Exit::incomplete);
    }
    if (change.mailed && !std::ranges::all_of(addresses, [&](const Address& one) {
            return scope_.may_connect(one);
        })) {
        fail("{} has an internal address, which mail may add only if a Subnet line allows it",
             site.host);
    }
    refuse_duplicate(site, addresses, change.force);
    renew(site, [] {});
    return site;
}

FtpSite SiteList::update(std::string_view host, const SiteChange& change) {
    FtpSite site = find(host);
    const size_t before = site.entries();
    site.file =
        change.listing.empty() ? site.file : std::filesystem::absolute(change.listing).string();
    if (const std::vector<Address> addresses = resolve_host(*url_of(site.root).host);
        !addresses.empty()) {
        site.address = addresses.front().text();
    }
    try {
        renew(site, [&] {
            if (!change.force &&
                has_shrunk(before, site.entries(), scope_.config().settings.max_delete)) {
                fail("the new listing has shrunk from {} to {} entries; use --force to accept it",
                     before, site.entries());
            }
        });
    } catch (const Error& error) {
        throw Error(fmt::format("{} keeps its old listing: {}", site.host, error.what()),
                    Exit::incomplete);
    }
    return site;
}

void SiteList::remove(std::string_view host) {
    const FtpSite site = find(host);
    ledger_.begin();
    log_.erase(site);
    RightsLog(ledger_).save(site.root, {});
    commit();
}

std::string describe_counts(const FtpSite& site) {
    return fmt::format("{}, {} {} and {}", counted(site.files, "file"), site.folders,
                       site.folders == 1 ? "directory" : "directories",
                       counted(site.links, "link"));
}

}  // namespace ds
