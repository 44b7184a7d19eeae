#include "crawl/frontier.hpp"

#include "crawl/missing_pages.hpp"
#include "crawl/session_check.hpp"
#include "guard/held_updates.hpp"
#include "scope/actions.hpp"
#include "scope/session_ids.hpp"
#include "scope/traps.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

constexpr size_t most_remembered_urls = 250'000;

// Returns true if the validator in a listing shows that the page is unchanged. A listing with
// imprecise times gives only a prefix of the validator. The prefix is enough if the page was last
// fetched long after it was modified, because the fetch then saw every change of that minute.
bool vouches_for(std::string_view listed, const Page& page) {
    using namespace std::chrono_literals;
    return listed == page.etag ||
           (traits_of(page.url).lists_rough_times && page.etag.starts_with(listed) &&
            page.modified && page.checked > *page.modified + 1h);
}

// Returns true if `url` is among the redirects that led to the page.
bool closes_loop(Ledger& ledger, const std::string& url, Page page) {
    for (int64_t step = 0; step < longest_chain && page.kind == PageKind::redirected; ++step) {
        if (page.via == url) {
            return true;
        }
        page = ledger.find(page.via);
    }
    return false;
}

void refuse_as_trap(Step& step, std::string trap) {
    step.verdict = {step.verdict.source, Method::disallow,
                    because(code::trap, "taken for a trap: " + trap)};
    step.trap = std::move(trap);
}

}  // namespace

Frontier::Frontier(RunLog& log, const Config& config)
    : log_(log),
      ledger_(log.ledger()),
      scope_(log, config),
      run_(log.state()),
      confinement_(log),
      only_trees_(is_confined() || std::ranges::all_of(scope_.config().sources, is_file_tree)),
      traps_(log) {}

void Frontier::seed() {
    for (const StartUrl& start : scope_.config().starts) {
        if (is_confined() && !confinement_.covers(start.url)) {
            continue;
        }
        Step step{.kind = start.sitemap ? PageKind::sitemap : PageKind::ordinary};
        step.verdict = scope_.scope().judge(start.url, step.kind);
        if (step.verdict.method == Method::disallow) {
            refuse(start.url, {}, step);
        } else {
            reach(ledger_.find(start.url), {}, step, {});
        }
    }
    seed_changed();
    follow_pending();
}

// A folder that the ledger does not know is reached from the one above it, which has changed too.
void Frontier::seed_changed() {
    for (const auto& [url, extent] : confinement_.places()) {
        const Page page = ledger_.find(url);
        const Verdict verdict = scope_.scope().judge(url);
        if (page.depth && verdict.source != nullptr && verdict.method != Method::disallow) {
            reach(page, page.via, {verdict, {*page.depth}, page.kind}, {});
        }
    }
}

// Returns true if a confined run does not follow the link.
bool Frontier::passes_by(const Origin& from, const Link& link) {
    if (!is_confined() || (link.rel == LinkRel::entry &&
                           (!link.url.ends_with('/') || confinement_.covers(link.url)))) {
        return false;
    }
    const Page folder = link.rel == LinkRel::entry ? ledger_.find(link.url) : Page();
    if (folder.checked && !log_.visit(folder.id)) {
        log_.save(
            Visit{folder.id, Outcome::not_due, run_.attempt, Trail{from.referrer.trail.depth + 1}});
    }
    return link.rel != LinkRel::entry || folder.checked;
}

bool Frontier::leads_on(const Page& page) const {
    return page.follow && page.links_hash != 0 && !(only_trees_ && page.has_document());
}

void Frontier::follow(const Page& page, const Visit& visit, const std::vector<Link>* links) {
    if (visit.trail && traits_of(page.url).is_web_site &&
        traps_->observe(page, visit.fingerprint) && page.has_document()) {
        suspect_missing(page);
    }
    if (visit.trail && leads_on(page)) {
        if (links != nullptr) {
            follow_links(page, *visit.trail, *links);
        } else {
            follow_links(page, *visit.trail, latest_links(log_, page.id));
        }
        follow_pending();
    }
}

void Frontier::suspect_missing(const Page& page) {
    const Source* source = scope_.source(page.source);
    if (source != nullptr && page.depth != 0 && run_.phase == Phase::crawling) {
        const std::string_view prefix = source->prefix;
        const std::string folder = is_own_origin(*source, page.url)
                                       ? std::string(prefix.substr(0, prefix.rfind('/') + 1))
                                       : std::string(origin_of(page.url)) + "/";
        news_ = ask_for_missing_page(log_, page, folder) || news_;
    }
}

void Frontier::follow_stored_links(PageId id, std::string_view trap) {
    const Page page = latest(log_, ledger_.find(id));
    if (const auto visit = log_.visit(id); visit && visit->trail && leads_on(page)) {
        follow_links(page, *visit->trail, latest_links(log_, id), trap);
    }
}

void Frontier::follow_pending() {
    for (; !pending_.empty(); pending_.pop_front()) {
        follow_stored_links(pending_.front());
    }
}

void Frontier::follow_links(const Page& page, const Trail& trail, std::span<const Link> links,
                            std::string_view trap) {
    if (known_.size() + refused_.size() > most_remembered_urls) {
        known_.clear();
        refused_.clear();
    }

    Origin from{page, {page.url, page.kind, scope_.source(page.source), trail}, links, trap};
    Remark sitemap{RemarkKind::sitemap, page.url, page.source};
    UnchangedFiles unchanged(ledger_, page.url, trail.depth + 1, run_.attempt);
    size_t refused_rows = 0;
    for (const Link& link : links) {
        if (link.rel == LinkRel::part) {
            reach_part(from, link.url);
            continue;
        }
        if (passes_by(from, link)) {
            continue;
        }
        const auto refusal =
            reach_unchanged_file(from, link, unchanged) ? std::nullopt : discover(from, link);
        if (refusal && refusal->code == code::scope && traits_of(page.url).has_rows &&
            link.rel == LinkRel::entry && ++refused_rows == links.size()) {
            log_.add({RemarkKind::bad_start, page.url, page.source, 0, 0,
                      fmt::format("every URL that it lists is out of scope, such as {}; add a "
                                  "Realm line that covers them",
                                  link.url)});
        }
        if (link.rel == LinkRel::listed) {
            ++sitemap.count;
            sitemap.accepted += refusal ? 0 : 1;
            if (refusal && sitemap.text.empty()) {
                sitemap.text = link.url + ": " + refusal->text();
            }
        }
    }
    unchanged.save();
    if (sitemap.count > 0) {
        log_.add(sitemap);
    }
    if (from.trial == TrapWatch::Links::on_trial) {
        traps_->count(page, from.new_urls);
    }
    if (from.postponed) {
        log_.notes().mark(Mark::postponed, page.url);
    }
}

// Returns false if the link has to be followed in the usual way.
bool Frontier::reach_unchanged_file(const Origin& from, const Link& link, UnchangedFiles& files) {
    if (link.etag.empty() || !only_trees_ || run_.all_due || run_.refetch || run_.attempt > 0 ||
        !scope_.config().reverse_aliases.empty()) {
        return false;
    }
    const Step step = judge_link(scope_.scope(), from.referrer, link.url, link.rel);
    return step.verdict.method == Method::allow &&
           step.trail.depth == from.referrer.trail.depth + 1 &&
           files.take({link.url, scope_.id_of(step.verdict.source), link.etag,
                       scope_.recipe(link.url, step.verdict)});
}

// Returns the URL to follow, or nothing if the link must wait until it is known whether its session
// id may be dropped.
std::optional<std::string> Frontier::url_for(Origin& from, const Link& link) {
    std::string given = reverse_aliased(identity_of(link.url), scope_.config());
    if (!traits_of(given).is_web_site || link.rel == LinkRel::entry ||
        given.find_first_of("?;") == std::string::npos) {
        return given;
    }
    const Verdict verdict = scope_.scope().judge(given);
    const SourceSettings& settings = scope_.config().settings_of(verdict.source);
    const bool may_ask = verdict.method != Method::disallow && link.rel != LinkRel::nofollow &&
                         link.rel != LinkRel::tool && from.trap.empty() &&
                         !action_refusal(given, settings);
    auto url = may_ask ? SessionCheck(log_).url_for(given, settings, from.links)
                       : without_session_id(given, settings);
    if (!url) {
        from.postponed = news_ = true;
        return std::nullopt;
    }
    // If a page redirects to itself with a session id added, the id must stay, because the site
    // does not serve the page without it.
    if (link.rel == LinkRel::redirect && *url == from.page.url) {
        return given;
    }
    if (*url != given && may_ask) {
        log_.add(
            {RemarkKind::trap,
             fmt::format(
                 "{}/ with session ids, which ds removed from the links; KeepParameter keeps them",
                 origin_of(given)),
             0, 1});
    }
    return url;
}

// Checks an ordinary link for traps. Returns false if the link must wait. A refusal is recorded in
// `step`.
bool Frontier::admit(Origin& from, const Page& target, Step& step) {
    if (const auto visit = target.id == 0 ? std::nullopt : log_.visit(target.id);
        visit && visit->trail) {
        return true;
    }
    if (!from.trap.empty()) {
        refuse_as_trap(step, std::string(from.trap));
        return true;
    }
    const SourceSettings& settings = scope_.config().settings_of(step.verdict.source);
    if (!from.trial) {
        from.trial = traps_->judge(from.page, settings);
    }
    if (from.trial == TrapWatch::Links::postponed) {
        from.postponed = true;
        return false;
    }
    ++from.new_urls;
    if (step.trail.repeats > 0 && !traps_->has_room_for(target.url, settings)) {
        refuse_as_trap(
            step,
            fmt::format(
                "{}, whose pages have linked to more than {} URLs of the same pattern (MaxRepeats)",
                url_pattern(target.url), TrapWatch::most_of_one_pattern(settings)));
    }
    return true;
}

// One of the redirects in a loop may have set a cookie, so the loop's first page gets one more try.
void Frontier::judge_redirect(const Origin& from, const std::string& url, Step& step) {
    const auto tried_from = log_.notes().find(Mark::second_try, from.page.url);
    if (tried_from != url && !closes_loop(ledger_, url, from.page)) {
        return;
    }
    const Page start = ledger_.find(url);
    const auto visit = log_.visit(start.id);
    if (!tried_from && visit && !log_.notes().find(Mark::second_try, url)) {
        const std::vector<Link> links = latest_links(log_, start.id);
        log_.notes().mark(Mark::second_try, url, links.empty() ? "" : links.front().url);
        return queue(*visit);
    }
    if (tried_from) {
        step.verdict = {step.verdict.source, Method::disallow,
                        because(code::hops, "the redirects go round in a loop")};
    }
}

// Follows one link. Returns the reason if the link is refused.
std::optional<Reason> Frontier::discover(Origin& from, const Link& link) {
    const bool ordinary = is_hop(link.rel, from.page.kind) && link.rel != LinkRel::entry &&
                          link.rel != LinkRel::listed;
    if (const auto known = ordinary ? known_.find(link.url) : known_.end();
        known != known_.end() && known->second <= from.referrer.trail.depth + 1) {
        return std::nullopt;
    }
    const auto url = url_for(from, link);
    if (!url) {
        return std::nullopt;
    }

    Step step = judge_link(scope_.scope(), from.referrer, *url, link.rel);
    // Folders list a tree in full, so the links in its files add nothing to it.
    if (ordinary && step.verdict.source != nullptr && is_file_tree(*step.verdict.source)) {
        return std::nullopt;
    }
    Page target;
    if (step.verdict.method != Method::disallow) {
        target = ledger_.find(*url);
        if (ordinary && !admit(from, target, step)) {
            return std::nullopt;
        }
        if (link.rel == LinkRel::redirect) {
            judge_redirect(from, *url, step);
        }
    }

    if (step.verdict.method == Method::disallow) {
        if (ordinary && scope_.scope().judge(*url).method == Method::disallow) {
            known_[link.url] = 0;
        }
        step.verdict.source = step.trail.depth == 0 ? from.referrer.source : step.verdict.source;
        refuse(*url, from.page.url, step);
        return step.verdict.reason;
    }
    if (ordinary) {
        known_[link.url] = step.trail.depth;
    }
    reach(std::move(target), from.page.url, step, link.etag);
    return std::nullopt;
}

void Frontier::refuse(const std::string& url, const std::string& via, const Step& step) {
    const Reason reason = step.verdict.reason.value_or(Reason());
    if (step.trail.depth == 0 && (via.empty() || !is_guide(step.kind))) {
        log_.add({.kind = RemarkKind::bad_start,
                  .subject = via.empty() ? url : via,
                  .source = scope_.id_of(step.verdict.source),
                  .text = via.empty() ? reason.text()
                                      : fmt::format("it redirects to {}: {}", url, reason.text())});
    }
    if (refused_.insert(url).second) {
        log_.save(Absence{url, via, reason, run_.number, run_.started});
        if (reason.code == code::trap) {
            log_.add({RemarkKind::trap, step.trap, 0, 1});
        }
    }
}

bool Frontier::is_due(const Page& page, const Verdict& verdict, std::string_view etag) const {
    if (run_.all_due || page.failure || !page.checked) {
        return true;
    }
    if (!etag.empty() || is_confined()) {
        return etag.empty() || !vouches_for(etag, page) || run_.refetch;
    }
    // Only a listing shows that the rights of its files have changed, so no Period delays it.
    const SourceSettings& settings = scope_.config().settings_of(verdict.source);
    const Seconds period =
        settings.access.takes_files && page.file_rights ? Seconds(0) : settings.period;
    return period <= Seconds(0) || now() - *page.checked >= period || *page.checked > now();
}

void Frontier::reach(Page page, const std::string& via, const Step& step, std::string_view etag) {
    const auto earlier = page.id == 0 ? std::nullopt : log_.visit(page.id);
    if (earlier && earlier->trail && earlier->trail->depth <= step.trail.depth) {
        return;
    }
    const SourceId source = scope_.id_of(step.verdict.source);
    const bool fed = scope_.is_bridge(page.source);
    if (!fed && (page.id == 0 || page.source != source || page.depth != step.trail.depth ||
                 page.via != via || page.kind != step.kind)) {
        page.source = source;
        page.depth = step.trail.depth;
        page.via = via;
        page.kind = step.kind;
        ledger_.save(page);
    }
    seed_robots(page.url, step.verdict);

    Visit visit = earlier.value_or(Visit{.page = page.id, .attempt = run_.attempt});
    visit.trail = step.trail;
    if (earlier) {
        // The page is now reached at a smaller depth, so its links may lead further.
        log_.save(visit);
        if (visit.outcome != Outcome::queued) {
            pending_.push_back(page.id);
        }
        return;
    }

    if (fed || (erasures_.covers(page.url) && !is_guide(page.kind))) {
        return pass_over(page, visit, Outcome::not_due);
    }
    const bool outdated = page.recipe != scope_.recipe(page, step.verdict);
    visit.refetch = outdated || run_.refetch;
    if (run_.attempt > 0) {
        log_.drop_held(page.id);
    }
    if (step.verdict.method != Method::skip && (outdated || is_due(page, step.verdict, etag))) {
        return queue(visit);
    }
    pass_over(page, visit, page.has_document() ? Outcome::unchanged : Outcome::not_due);
}

void Frontier::pass_over(const Page& page, Visit visit, Outcome outcome) {
    visit.outcome = outcome;
    log_.save(visit);
    if (traits_of(page.url).is_web_site) {
        traps_->observe(page, 0);
    }
    if (leads_on(page)) {
        pending_.push_back(page.id);
    }
}

// A part, such as one page of a long listing, is never fetched by itself. It has the same depth as
// the page that it is a part of.
void Frontier::reach_part(const Origin& from, const std::string& url) {
    const Page page = ledger_.find(url);
    const auto earlier = log_.visit(page.id);
    if (page.via == from.page.url &&
        (!earlier || !earlier->trail || earlier->trail->depth > from.referrer.trail.depth)) {
        pass_over(page, {.page = page.id, .attempt = run_.attempt, .trail = from.referrer.trail},
                  Outcome::not_due);
    }
}

// Reaches the site's robots.txt, because that file names the site's sitemaps.
void Frontier::seed_robots(const std::string& url, const Verdict& verdict) {
    const Source* source = verdict.source;
    if (source == nullptr || !source->settings.robots || !source->pattern ||
        verdict.method == Method::skip || !traits_of(url).is_web_site ||
        !sites_.emplace(origin_of(url)).second) {
        return;
    }
    if (const auto route = scope_.scope().route(url, source); route && !route->aliased) {
        reach(ledger_.find(std::string(origin_of(url)) + "/robots.txt"), url,
              {.verdict = {source}, .kind = PageKind::robots}, {});
    }
}

void Frontier::queue(Visit visit) {
    visit.outcome = Outcome::queued;
    log_.save(visit);
    log_.enqueue(visit.page);
    news_ = true;
}

}  // namespace ds
