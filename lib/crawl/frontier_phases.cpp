// Moves a run from one phase to the next whenever the frontier's queue is empty.
#include "crawl/frontier.hpp"
#include "crawl/missing_pages.hpp"
#include "crawl/witnesses.hpp"
#include "scope/actions.hpp"
#include "scope/traps.hpp"

namespace ds {
namespace {

std::string name_trap(std::span<const Page> copies) {
    const std::string first = url_pattern(copies.front().url);
    const bool alike = std::ranges::all_of(
        copies, [&](const Page& page) { return url_pattern(page.url) == first; });
    return fmt::format("{}, whose pages bring no new text (MaxRepeats)",
                       alike ? first : common_folder(copies) + "*");
}

}  // namespace

void Frontier::restart() {
    log_.forget_trails(run_.attempt);
    Controls(log_).clear();
    traps_.emplace(log_);
    known_.clear();
    refused_.clear();
    sites_.clear();
    seed();
}

// Pages that have arrived in the meantime may have shown that the postponed links are worth
// following.
void Frontier::follow_postponed() {
    for (const MarkedUrl& postponed : log_.notes().take(Mark::postponed)) {
        pending_.push_back(ledger_.find(postponed.url).id);
    }
    follow_pending();
}

// The pages that are still postponed when nothing else is due are the ends of traps.
void Frontier::close_traps() {
    std::map<std::pair<std::string, Fingerprint>, std::vector<Page>> traps;
    for (const MarkedUrl& postponed : log_.notes().take(Mark::postponed)) {
        Page page = ledger_.find(postponed.url);
        const Fingerprint fingerprint = log_.visit(page.id).value_or(Visit()).fingerprint;
        traps[{std::string(origin_of(page.url)), fingerprint}].push_back(std::move(page));
    }
    for (auto& [family, copies] : traps) {
        const std::string name = name_trap(copies);
        for (const Page& copy : copies) {
            follow_stored_links(copy.id, name);
        }
        ask_for_missing_pages_near(log_, copies);
    }
    follow_pending();
}

// Requests the web pages that the run has not reached. The answers distinguish a page that was
// taken down from a site that is hidden behind a login form or an error page.
void Frontier::probe() {
    for (const auto& [id, pages] : unreached()) {
        const Source* source = scope_.source(id);
        if (source == nullptr || is_file_tree(*source) || source->kind == SourceKind::bridge) {
            continue;
        }
        for (const PageId unreached : pages) {
            const Page page = ledger_.find(unreached);
            if (!page.has_document() || !page.duplicate_of.empty() ||
                !traits_of(page.url).is_network || page.kind == PageKind::entry ||
                page.kind == PageKind::part || log_.visit(page.id)) {
                continue;
            }
            const auto absence = log_.absence(page.url);
            if ((!absence || absence->run != run_.number) &&
                scope_.scope().judge(page.url).method == Method::allow &&
                !action_refusal(page.url, source->settings)) {
                queue({.page = page.id, .attempt = run_.attempt});
            }
        }
    }
}

// Each step is taken only while the steps before it have queued nothing.
void Frontier::take_next_step() {
    run_ = log_.state();
    const auto idle_in = [&](Phase phase) { return run_.phase == phase && !log_.has_queued(); };
    if (idle_in(Phase::resuming)) {
        run_.phase = Phase::crawling;
        restart();
    }
    if (idle_in(Phase::crawling)) {
        follow_postponed();
    }
    if (idle_in(Phase::crawling)) {
        close_traps();
    }
    if (idle_in(Phase::crawling)) {
        drop_missing_pages(log_, run_.number);
        run_.phase = Phase::probing;
        probe();
    }
    if (idle_in(Phase::probing)) {
        call_witnesses(log_);
    }
    log_.save(run_);
}

void Frontier::advance() {
    if (run_.phase != Phase::finished && !log_.has_queued()) {
        take_next_step();
    }
    traps_->save();
}

}  // namespace ds
