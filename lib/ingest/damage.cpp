#include "ingest/damage.hpp"

#include "base/compress.hpp"
#include "base/log.hpp"

namespace ds {
namespace {

constexpr size_t most_named = 10;

}  // namespace

Findings read_documents(Ledger& ledger, const Store& store) {
    Findings findings;
    ledger.each_page([&](const Page& page) {
        findings.shown.at(seed_of(page.url)) += page.is_indexed() ? 1 : 0;
        if (!ledger.is_intact(page)) {
            findings.damaged.push_back(page);
            if (findings.damaged.size() <= most_named) {
                log_error(fmt::format("{} holds a damaged copy of {}", store.ledger().string(),
                                      page.url));
            }
        }
    });
    return findings;
}

void mark_damaged(Ledger& ledger, std::vector<Page> pages, bool drop) {
    constexpr uint64_t no_true_hash = 2;
    ledger.begin();
    for (Page& page : pages) {
        page.recipe = 0;
        page.etag.clear();
        page.hash = page.has_document() ? no_true_hash : 0;
        page.bytes_hash = 0;
        page.links_hash = 0;
        Update update{
            drop ? without_document(page, because(code::damaged, "its stored copy was damaged"))
                 : page,
            {},
            to_blob("")};
        ledger.apply(update);
    }
    ledger.commit();
}

std::string describe_damage(size_t pages) {
    return fmt::format(
        "the ledger's copy of {} is damaged; the next run fetches the crawled documents again, but "
        "you must give any other documents to ds-index again",
        counted(pages, "URL"));
}

}  // namespace ds
