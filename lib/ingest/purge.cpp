#include "ingest/purge.hpp"

#include <set>

#include "ledger/run_log.hpp"
#include "response/mirror.hpp"
#include "scope/scope.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

void strip_page(RunLog& log, const Page& old) {
    Ledger& ledger = log.ledger();
    Record record{.url = old.url, .follow = old.follow, .type = old.type};
    try {
        record.links = ledger.links(old.id);
    } catch (const Damaged&) {
        // Damaged links are dropped with the text.
        record.links.reset();
    }
    Update update = plan_update(old, erased_record(record), now());
    update.page.recipe = 0;
    ledger.apply(update);
    log.drop_held(old.id);
}

}  // namespace

Record erased_record(const Record& record) {
    Record bare{.url = record.url,
                .op = Op::remove,
                .follow = record.follow,
                .ticket = record.ticket,
                .part = record.part,
                .parts = record.parts,
                .depth = record.depth,
                .via = record.via,
                .kind = record.kind,
                .type = record.type};
    bare.reason = Reason{"ds-erase", std::string(code::erased), "it was erased"};
    bare.links.emplace();
    for (const Link& link : record.links ? *record.links : std::vector<Link>()) {
        if (traits_of(record.url).is_web_site || link.rel == LinkRel::entry ||
            link.rel == LinkRel::part) {
            bare.links->push_back({link.url, link.rel});
        }
    }
    return bare;
}

// A wildcard ignores case, so only a pass over all URLs finds its pages.
std::vector<Page> erased_pages(Ledger& ledger, const Erasures& erasures) {
    std::vector<Page> pages;
    if (std::ranges::count(erasures.all(), true, &Erasure::is_wildcard) > 0) {
        ledger.each_page([&](const Page& page) {
            if (erasures.covers(page.url)) {
                pages.push_back(page);
            }
        });
        return pages;
    }

    for (const Erasure& erasure : erasures.all()) {
        if (Page page = ledger.find(erasure.url); page.id != 0) {
            pages.push_back(std::move(page));
        }
        const std::string parts = erasure.url + '#';
        ledger.each_page_from(parts, Ledger::Direction::up, [&](const Page& page) {
            if (page.url.starts_with(parts) && erasures.find(page.url) == &erasure) {
                pages.push_back(page);
            }
            return page.url.starts_with(parts);
        });
    }
    return pages;
}

void compact_store(Ledger& ledger, IndexFeed& feed) {
    feed.publish().compact();
    ledger.compact();
    feed.require_current();
}

void purge_erased(Ledger& ledger, IndexFeed& feed, const Store& store, const Config& config) {
    const Erasures due(Erasures::of(store).unpurged());
    if (due.empty()) {
        return;
    }

    RunLog log(ledger);
    ledger.begin();
    for (const Page& page : erased_pages(ledger, due)) {
        strip_page(log, ledger.find(page.id));
    }
    log.forget_absences_via([&](std::string_view via) { return due.covers(via); });
    ledger.commit();
    purge_mirror(ledger, due, store, config);
    compact_store(ledger, feed);

    Erasures::edit(store, [&](std::vector<Erasure>& all) {
        for (Erasure& one : all) {
            one.is_purged =
                one.is_purged || std::ranges::count(due.all(), one.url, &Erasure::url) > 0;
        }
    });
}

void purge_mirror(Ledger& ledger, const Erasures& erasures, const Store& store,
                  const Config& config) {
    std::set<std::pair<Path, Path>> roots{
        {config.settings.mirror.root, config.settings.mirror.headers_root}};
    for (const Source& source : config.sources) {
        roots.emplace(source.settings.mirror.root, source.settings.mirror.headers_root);
    }
    roots.erase({{}, {}});
    if (roots.empty() || erasures.empty()) {
        return;
    }

    const Scope scope(config);
    for (const Page& page : erased_pages(ledger, erasures)) {
        const std::string url(without_part(page.url));
        drop_deferred_copy(store.deferred_mirror(), url);
        const std::optional<Route> route = scope.route(url, scope.source_of(url));
        for (const auto& [root, headers_root] : roots) {
            remove_from_mirror({root, headers_root}, url);
            remove_from_mirror({root, headers_root}, route ? route->url : url);
        }
    }
}

// A part comes back only with the file or the table that it is a part of.
void readmit(Ledger& ledger, const Erasures& erasures) {
    ledger.begin();
    std::set<std::string> urls;
    ledger.each_troubled_page([&](const Page& page) {
        if (page.reason && page.reason->code == code::erased && !erasures.covers(page.url)) {
            urls.insert({page.url, page.kind == PageKind::part ? page.via : page.url});
        }
    });
    for (const std::string& url : urls) {
        if (Page page = ledger.find(url); page.id != 0) {
            page.recipe = 0;
            ledger.save(page);
        }
    }
    ledger.commit();
}

}  // namespace ds
