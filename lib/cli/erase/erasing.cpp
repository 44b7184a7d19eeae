#include "cli/erase/erasing.hpp"

#include <ranges>
#include <set>

#include "base/json_writer.hpp"
#include "base/log.hpp"
#include "base/stream.hpp"
#include "base/utf8.hpp"
#include "cli/confirm.hpp"
#include "cli/erase/purging.hpp"
#include "ingest/purge.hpp"
#include "url/identity.hpp"
#include "url/wildcard.hpp"

namespace ds {
namespace {

constexpr size_t most_previewed = 20;

std::vector<Store> stores_with_ledgers(const Context& context) {
    std::vector<Store> stores;
    for (const std::string& domain : stored_domains(context.store.root)) {
        const Store store{context.store.root, domain};
        const auto is_named = [&](const std::string& name) {
            return name == domain || name == store.whole_domain();
        };
        if (context.domains.empty() || std::ranges::any_of(context.domains, is_named)) {
            stores.push_back(store);
        }
    }
    return stores.empty() ? context.stores() : stores;
}

// A star is a wildcard, and a folder stands for all that is in it. A known URL always means itself.
Erasure erasure_for(const std::string& argument, std::span<const Store> stores) {
    const auto is_known = [&](const std::string& url) {
        return std::ranges::any_of(stores, [&](const Store& store) {
            return Ledger(store.ledger(), Ledger::Access::read).find(url).id != 0;
        });
    };
    std::string url = identity_of(argument);
    if (!is_known(url)) {
        url = contains(argument, "*") ? typed_url(argument, ".") : url_from_argument(argument);
        url += traits_of(url).is_file_tree && is_known(url + '/') ? "/" : "";
    }
    if (url.ends_with('/') && !traits_of(url).is_web_site) {
        return {url + '*', true, now()};
    }
    return {url, contains(url, "*") && !is_known(url), now()};
}

// The documents that some erasures would take.
struct Toll {
    std::set<std::string> urls;
    std::set<std::string> copies;  // they have the same text, but are not covered
};

Toll toll_of(const Erasures& erasures, std::span<const Store> stores) {
    Toll toll;
    std::set<uint64_t> hashes;
    for (const Store& store : stores) {
        Ledger ledger(store.ledger(), Ledger::Access::read);
        for (const Page& page : erased_pages(ledger, erasures)) {
            if (page.has_document()) {
                toll.urls.insert(page.url);
                hashes.insert(page.hash);
            }
        }
    }
    for (const Store& store : stores) {
        Ledger ledger(store.ledger(), Ledger::Access::read);
        ledger.each_document([&](const Ledger::DocumentSummary& one) {
            if (hashes.contains(one.hash)) {
                toll.copies.insert(ledger.find(one.page).url);
            }
        });
    }
    std::erase_if(toll.copies, [&](const std::string& url) { return toll.urls.contains(url); });
    return toll;
}

void name_some(const std::set<std::string>& urls, std::string_view verb) {
    const size_t most = verbosity() == Verbosity::verbose ? urls.size() : most_previewed;
    for (const std::string& url : urls | std::views::take(most)) {
        log_error(fmt::format("{}: {}", verb, url));
    }
    if (urls.size() > most) {
        log_error(fmt::format("and {} more; -v names them all", urls.size() - most));
    }
}

// A mistyped URL must not pass for an erased document.
bool names_something(const Erasure& erasure, const Toll& toll, std::span<const Store> stores) {
    const bool is_known =
        std::ranges::any_of(toll.urls,
                            [&](const std::string& url) { return erasure.covers(url); }) ||
        std::ranges::any_of(
            stores, [&](const Store& store) { return Erasures::of(store).covers(erasure.url); });
    if (!is_known) {
        log_error(fmt::format("the store has no document at {}, but it is kept out from now on",
                              erasure.url));
    }
    return is_known;
}

void require_arguments(const Context& context) {
    if (context.arguments.empty()) {
        fail("name a URL, a file, a folder or a pattern");
    }
}

}  // namespace

Exit erase_documents(const Context& context, bool asks) {
    require_arguments(context);
    const std::vector<Store> stores = stores_with_ledgers(context);
    std::vector<Erasure> wanted;
    std::ranges::transform(
        context.arguments, std::back_inserter(wanted),
        [&](const std::string& argument) { return erasure_for(argument, stores); });

    const Toll toll = toll_of(Erasures(wanted), stores);
    if (asks && std::ranges::count(wanted, true, &Erasure::is_wildcard) > 0) {
        name_some(toll.urls, "would erase");
        if (!confirm(fmt::format("Erase {}, and keep out all that match?",
                                 counted(toll.urls.size(), "document")))) {
            fail("nothing was erased; answer yes, or give -w, to erase {}",
                 counted(toll.urls.size(), "document"));
        }
    }
    const auto known = std::ranges::count_if(
        wanted, [&](const Erasure& one) { return names_something(one, toll, stores); });

    // All domains hide the documents before the slow work starts in any.
    for (const Store& store : stores) {
        Erasures::edit(store, [&](std::vector<Erasure>& all) {
            all.insert(all.end(), wanted.begin(), wanted.end());
        });
    }
    Exit exit = known == std::ssize(wanted) ? Exit::done : Exit::no_match;
    for (const Store& store : stores) {
        try {
            see_to_purge(context, store);
        } catch (const Error& error) {
            log_error(
                fmt::format("searches no longer show the documents, but {} still has their text; "
                            "run ds-erase again when this is mended: {}",
                            store.folder().string(), error.what()));
            exit = worse_of(error.exit(), exit);
        }
    }

    name_some(toll.copies, "a copy with the same text is not erased");
    warn(
        "erased {}; ds-erase cannot reach the originals, earlier dumps and backups, or copies of "
        "the index",
        counted(toll.urls.size(), "document"));
    return exit;
}

Exit undo_erasures(const Context& context) {
    require_arguments(context);
    const std::vector<Store> stores = stores_with_ledgers(context);
    Exit exit = Exit::done;
    for (const std::string& argument : context.arguments) {
        const std::string url = erasure_for(argument, stores).url;
        size_t undone = 0;
        std::string wider;
        for (const Store& store : stores) {
            see_to_purge(context, store);
            Erasures::edit(store, [&](std::vector<Erasure>& all) {
                undone += std::erase_if(
                    all, [&](const Erasure& one) { return one.url == url || one.url == argument; });
                const Erasures left(all);
                Ledger ledger(store.ledger(), Ledger::Access::write);
                readmit(ledger, left);
                wider = left.covers(url) ? left.find(url)->url : wider;
            });
        }

        if (!wider.empty()) {
            log_error(fmt::format("{} stays out, because {} is erased too", url, wider));
        } else if (undone == 0) {
            log_error(fmt::format("{} is not erased; --list shows what is", url));
        } else if (wants_summary()) {
            warn("{} comes back with the next run", url);
        }
        exit = wider.empty() && undone > 0 ? exit : Exit::no_match;
    }
    return exit;
}

Exit list_erasures(const Context& context) {
    if (!context.arguments.empty()) {
        fail("--list takes no arguments");
    }
    Output output;
    for (const Store& store : stores_with_ledgers(context)) {
        const Ledger must_exist(store.ledger(), Ledger::Access::read);
        const Erasures erasures = Erasures::of(store);
        for (const Erasure& one : erasures.all()) {
            if (Output::is_terminal()) {
                output.buffer() +=
                    fmt::format("{}  {}  {}{}", format_rfc3339(one.time), store.domain,
                                printable(one.url), one.is_purged ? "" : "  (not finished)");
            } else {
                JsonWriter json(output.buffer());
                json.begin_object()
                    .member("url", valid_utf8(one.url))
                    .member("pattern", one.is_wildcard)
                    .member("domain", store.domain);
                json.member("erased", format_rfc3339(one.time))
                    .member("finished", one.is_purged)
                    .end_object();
            }
            output.end_line();
        }
    }
    output.flush();
    return Exit::done;
}

}  // namespace ds
