#include "crawl/trap_watch.hpp"

#include "base/compress.hpp"
#include "base/hash.hpp"
#include "guard/held_updates.hpp"
#include "record/document.hpp"
#include "scope/traps.hpp"

namespace ds {
namespace {

// The pages of one URL pattern may link to at most MaxRepeats times this many pages of that
// pattern.
constexpr size_t pattern_budget = 10'000;

// Once MaxRepeats times this many URLs of a site have brought no new text, each family on the site
// gets only one copy.
constexpr int64_t site_budget = 5;

// A page with new text gives this much credit to the families that led to it, so that their trials
// last longer.
constexpr int64_t bonus = 2;
constexpr size_t most_rewarded_steps = 8;

// The names of the families that a copy belongs to.
struct Families {
    Families(std::string_view url, Fingerprint fingerprint)
        : text(fmt::format("text {:x}", fingerprint)),
          place(fmt::format("place {:x} {}", fingerprint, place_of(url))),
          site(fmt::format("site {}", origin_of(url))) {}

    // This family's debt counts copies and not URLs, because a site may well have a dozen equal
    // versions of a manual, each with a long index.
    std::string text;

    // The debts of these families count URLs.
    std::string place;
    std::string site;
};

}  // namespace

Fingerprint fingerprint_of_document(const std::string& url, std::string_view blob) {
    std::string buffer;
    const Document document = unpack_document(from_blob(blob, buffer));
    return document.first("body").empty()
               ? 0
               : fingerprint_of_text(url, document.first("title"), document.first("body"),
                                     numbers_for(url));
}

Fingerprint stored_fingerprint(RunLog& log, const Page& page) {
    if (page.has_document()) {
        const auto held = log.held(page.id);
        const bool is_new = held && !held->update.document.empty();
        if (const Fingerprint of_text = fingerprint_of_document(
                page.url, is_new ? held->update.document : log.ledger().document(page))) {
            return of_text;
        }
    }
    return page.links_hash == 0 ? 0 : fingerprint_of_links(page.url, latest_links(log, page.id));
}

TrapWatch::TrapWatch(RunLog& log)
    : log_(log),
      first_(log.fingerprints()),
      copies_(log.notes().copies()),
      debts_(log.notes().debts()) {
    log.each_repeating_url(
        [&](std::string_view url) { ++pattern_counts_[hash64(url_pattern(url))]; });
}

// Most pages of a nightly run are unchanged, and their text is read only if it matters.
Fingerprint TrapWatch::learn_fingerprint(const Page& page) {
    auto visit = log_.visit(page.id);
    if (visit && visit->fingerprint == 0) {
        visit->fingerprint = stored_fingerprint(log_, page);
        log_.save(*visit);
    }
    return visit ? visit->fingerprint : 0;
}

bool TrapWatch::is_first(const Page& page, Fingerprint fingerprint) {
    return first_.try_emplace(fingerprint, page.id).first->second == page.id;
}

bool TrapWatch::observe(const Page& page, Fingerprint fingerprint) {
    const bool redirected = page.kind == PageKind::redirected && !copies_.empty();
    const std::string referrer = redirected ? log_.ledger().find(page.via).via : page.via;
    const bool on_trial = copies_.contains(referrer);
    fingerprint = fingerprint == 0 && on_trial ? learn_fingerprint(page) : fingerprint;
    const bool is_copy = fingerprint != 0 && !is_first(page, fingerprint);
    // A file that is indexed only by its name has no fingerprint, but also counts as new content.
    if (on_trial && !is_copy && (fingerprint != 0 || page.has_document())) {
        reward(referrer);
    }
    return is_copy;
}

// A chain of copies of one text is one family, which is rewarded once.
void TrapWatch::reward(std::string_view url) {
    Fingerprint rewarded = 0;
    auto copy = copies_.find(url);
    for (size_t step = 0; copy != copies_.end() && step < most_rewarded_steps; ++step) {
        if (std::exchange(rewarded, copy->second.fingerprint) != copy->second.fingerprint) {
            const Families families(copy->first, rewarded);
            set_debt(families.text, std::min<int64_t>(debt(families.text), 0) - bonus);
            set_debt(families.place, std::min<int64_t>(debt(families.place), 0) - bonus);
            set_debt(families.site, 0);
        }
        copy = copies_.find(copy->second.via);
    }
}

// Returns true if the copy is one of several similar pages, such as download pages or frames, that
// a page with new text lists. Such a list is finite, so it is not a trap.
bool TrapWatch::is_in_real_list(const Page& page, Fingerprint fingerprint) {
    if (copies_.contains(page.via) || has_token(page.url)) {
        return false;
    }
    const Page first = log_.ledger().find(first_.at(fingerprint));
    const std::string pattern = url_pattern(page.url);
    return url_pattern(first.url) == pattern && url_pattern(page.via) != pattern &&
           url_pattern(first.via) == url_pattern(page.via);
}

TrapWatch::Links TrapWatch::judge(const Page& page, const SourceSettings& settings) {
    const Fingerprint fingerprint = learn_fingerprint(page);
    if (fingerprint == 0 || is_first(page, fingerprint)) {
        return Links::free;
    }
    const Families families(page.url, fingerprint);
    const auto most = static_cast<int64_t>(settings.max_repeats);
    // Calendars are exempt from the limit for a place, because a month has thirty days in the same
    // place and events may lie months apart.
    const int64_t of_place = looks_like_calendar(page.url) ? 0 : debt(families.place);
    const bool spent = debt(families.text) >= most || of_place >= most ||
                       (of_place > 0 && debt(families.site) >= site_budget * most);
    return spent && !copies_.contains(page.url) && !is_in_real_list(page, fingerprint)
               ? Links::postponed
               : Links::on_trial;
}

void TrapWatch::count(const Page& page, size_t urls) {
    const Fingerprint fingerprint = learn_fingerprint(page);
    const Families families(page.url, fingerprint);
    set_debt(families.text, debt(families.text) + 1);
    for (const std::string& family : {families.place, families.site}) {
        set_debt(family, debt(family) + static_cast<int64_t>(urls));
    }
    copies_[page.url] = {fingerprint, page.via};
    log_.notes().save(page.url, copies_[page.url]);
}

int64_t TrapWatch::debt(const std::string& family) const {
    const auto found = debts_.find(family);
    return found == debts_.end() ? 0 : found->second;
}

void TrapWatch::set_debt(const std::string& family, int64_t debt) {
    debts_[family] = debt;
    unsaved_.insert(family);
}

void TrapWatch::save() {
    for (const std::string& family : std::exchange(unsaved_, {})) {
        log_.notes().set_debt(family, debt(family));
    }
}

size_t TrapWatch::most_of_one_pattern(const SourceSettings& settings) {
    return settings.max_repeats * pattern_budget;
}

bool TrapWatch::has_room_for(std::string_view url, const SourceSettings& settings) {
    return ++pattern_counts_[hash64(url_pattern(url))] <= most_of_one_pattern(settings);
}

}  // namespace ds
