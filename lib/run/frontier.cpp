#include "run/frontier.hpp"

#include "base/compress.hpp"
#include "base/hash.hpp"
#include "ledger/page_columns.hpp"
#include "policy/traps.hpp"
#include "run/staging.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

constexpr size_t most_remembered_urls = 250'000;
// Times MaxRepeats: how many pages one pattern may add by linking to more of its own kind.
constexpr size_t pattern_budget = 10'000;

std::vector<Link> latest_links(RunLog& log, PageId page) {
    if (const auto held = log.held(page); held && held->update.links) {
        std::string buffer;
        return unpack_links(from_blob(*held->update.links, buffer));
    }
    return log.ledger().links(page);
}

// An FTP listing may give only the start of a file's validator, with the minute or the day of its
// time. That will do if the file was seen when this time had long passed.
bool vouches_for(std::string_view listed, const Page& page) {
    using namespace std::chrono_literals;
    return listed == page.etag || (is_ftp(scheme_of(page.url)) && page.etag.starts_with(listed) &&
                                   page.modified && page.checked > *page.modified + 1h);
}

// Whether `url` is among the redirects that led to the page.
bool closes_loop(Ledger& ledger, const std::string& url, Page page) {
    for (int64_t step = 0; step < longest_chain && page.rel == rel::redirect; ++step) {
        if (page.via == url) {
            return true;
        }
        page = ledger.find(page.via);
    }
    return false;
}

}  // namespace

Frontier::Frontier(RunLog& log, const Config& config)
    : log_(log),
      ledger_(log.ledger()),
      scope_(log, config),
      run_(log.state()),
      only_trees_(std::ranges::all_of(scope_.config().sources, is_file_tree)),
      pattern_counts_(log.visits_by_pattern()) {}

void Frontier::seed() {
    for (const StartUrl& start : scope_.config().starts) {
        Step step{.rel = start.sitemap ? rel::sitemap : ""};
        step.verdict = scope_.scope().judge(start.url, step.rel);
        if (step.verdict.method == Method::disallow) {
            refuse(start.url, {}, step);
        } else {
            reach(start.url, {}, step, {}, 0);
        }
    }
    follow_pending();
}

bool Frontier::leads_on(const Page& page) const {
    return page.follow && page.links_hash != 0 && !(only_trees_ && page.has_document());
}

void Frontier::follow(const Page& page, const Visit& visit, const std::vector<Link>* links) {
    if (visit.trail && leads_on(page)) {
        follow_links(page, *visit.trail, links != nullptr ? *links : latest_links(log_, page.id));
        follow_pending();
    }
}

void Frontier::follow_pending() {
    for (; !pending_.empty(); pending_.pop_front()) {
        const Page page = latest(log_, ledger_.find(pending_.front()));
        if (const auto visit = log_.visit(page.id); visit && visit->trail && leads_on(page)) {
            follow_links(page, *visit->trail, latest_links(log_, page.id));
        }
    }
}

void Frontier::follow_links(const Page& page, const Trail& trail, const std::vector<Link>& links) {
    if (known_.size() + refused_.size() > most_remembered_urls) {
        known_.clear();
        refused_.clear();
    }
    const bool echo = trail.repeats > 0 && page.has_document() &&
                      latest(log_, ledger_.find(page.via)).hash == page.hash;
    const Origin from{page, {page.url, page.rel, scope_.source(page.source), trail}, echo};

    Remark sitemap{RemarkKind::sitemap, page.url, page.source};
    size_t refused_rows = 0;
    for (const Link& link : links) {
        if (link.rel == rel::part) {
            reach_part(from, link.url);
            continue;
        }
        const auto refusal = reach_unchanged_file(from, link) ? std::nullopt : discover(from, link);
        if (refusal && refusal->code == code::scope && scheme_of(page.url) == Scheme::htdb &&
            link.rel == rel::entry && ++refused_rows == links.size()) {
            log_.add(
                {RemarkKind::bad_start, page.url, page.source, 0, 0,
                 fmt::format(
                     "all that it lists is out of scope, such as {}; a Realm line can cover it",
                     link.url)});
        }
        if (link.rel == rel::listed) {
            ++sitemap.count;
            sitemap.accepted += refusal ? 0 : 1;
            if (refusal && sitemap.text.empty()) {
                sitemap.text = link.url + ": " + refusal->text();
            }
        }
    }
    if (sitemap.count > 0) {
        log_.add(sitemap);
    }
}

// Nearly all of a nightly run over a tree is this case, so it goes without loading the page.
bool Frontier::reach_unchanged_file(const Origin& from, const Link& link) {
    if (link.etag.empty() || !only_trees_ || run_.all_due || run_.refetch || run_.attempt > 0 ||
        !scope_.config().reverse_aliases.empty()) {
        return false;
    }
    const Step step = judge_link(scope_.scope(), from.referrer, link.url, link.rel);
    return step.verdict.method == Method::allow &&
           log_.save_if_unchanged({.url = link.url,
                                   .source = scope_.id_of(step.verdict.source),
                                   .depth = step.trail.depth,
                                   .via = from.page.url,
                                   .etag = link.etag,
                                   .recipe = scope_.recipe(link.url, step.verdict)},
                                  run_.attempt);
}

// Gives the reason if the link is refused.
std::optional<Reason> Frontier::discover(const Origin& from, const Link& link) {
    const bool hop = is_hop(link.rel, from.page.rel);
    const bool ordinary = hop && link.rel != rel::entry && link.rel != rel::listed;
    if (const auto known = ordinary ? known_.find(link.url) : known_.end();
        known != known_.end() && known->second <= from.referrer.trail.depth + 1) {
        return std::nullopt;
    }

    const std::string given = reverse_aliased(identity_of(link.url), scope_.config());
    const bool may_have_session = is_http(scheme_of(given)) && link.rel != rel::entry;
    std::string url = may_have_session ? without_session_id(given) : given;
    // A site that redirects a page to itself with a session id shows it in no other way.
    url = !hop && url == from.page.url ? given : url;
    Step step = judge_link(scope_.scope(), from.referrer, url, link.rel);

    // Folders list a tree in full, so the links in its files add nothing to it.
    if (ordinary && step.verdict.source != nullptr && is_file_tree(*step.verdict.source)) {
        return std::nullopt;
    }
    uint64_t pattern = 0;
    if (auto trap = over_budget(url, from, step, pattern)) {
        step.verdict = {step.verdict.source, Method::disallow,
                        because(code::trap, "taken for a trap: " + *trap)};
        step.trap = std::move(*trap);
    } else if (link.rel == rel::redirect && closes_loop(ledger_, url, from.page)) {
        step.verdict = {step.verdict.source, Method::disallow,
                        because(code::hops, "the redirects go round in a loop")};
    }

    if (step.verdict.method == Method::disallow) {
        if (ordinary && scope_.scope().judge(url).method == Method::disallow) {
            known_[link.url] = 0;
        }
        step.verdict.source = step.trail.depth == 0 ? from.referrer.source : step.verdict.source;
        refuse(url, from.page.url, step);
        return step.verdict.reason;
    }
    if (url != given) {
        log_.add({RemarkKind::trap,
                  fmt::format("{}/ with session ids, which were removed", origin_of(url)), 0, 1});
    }
    if (ordinary) {
        known_[link.url] = step.trail.depth;
    }
    reach(url, from.page.url, step, link.etag, pattern);
    return std::nullopt;
}

// Some traps make up pages that no rule for single URLs can tell from real ones.
std::optional<std::string> Frontier::over_budget(const std::string& url, const Origin& from,
                                                 const Step& step, uint64_t& pattern) {
    if (step.trail.repeats == 0 || step.verdict.method == Method::disallow) {
        return std::nullopt;
    }
    const std::string name = url_pattern(url);
    pattern = hash64(name) + (from.echo ? 1 : 0);
    const size_t most = scope_.config().settings_of(step.verdict.source).max_repeats *
                        (from.echo ? 1 : pattern_budget);
    if (pattern_counts_[pattern] < most || log_.visit(ledger_.find(url).id)) {
        return std::nullopt;
    }
    return fmt::format("{}, after {} pages that {}link to more of their kind (MaxRepeats)", name,
                       most, from.echo ? "say the same and " : "");
}

void Frontier::refuse(const std::string& url, const std::string& via, const Step& step) {
    const Reason reason = step.verdict.reason.value_or(Reason());
    if (step.trail.depth == 0 && (via.empty() || !rel::is_guide(step.rel))) {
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
    if (!etag.empty()) {
        return !vouches_for(etag, page) || run_.refetch;
    }
    const Seconds period = scope_.config().settings_of(verdict.source).period;
    return period <= Seconds(0) || now() - *page.checked >= period || *page.checked > now();
}

void Frontier::reach(const std::string& url, const std::string& via, const Step& step,
                     std::string_view etag, uint64_t pattern) {
    Page page = ledger_.find(url);
    const auto earlier = page.id == 0 ? std::nullopt : log_.visit(page.id);
    if (earlier && earlier->trail && earlier->trail->depth <= step.trail.depth) {
        return;
    }
    const SourceId source = scope_.id_of(step.verdict.source);
    const bool fed = scope_.is_bridge(page.source);
    if (!fed && (page.id == 0 || page.source != source || page.depth != step.trail.depth ||
                 page.via != via || page.rel != step.rel)) {
        page.source = source;
        page.depth = step.trail.depth;
        page.via = via;
        page.rel = step.rel;
        ledger_.save(page);
    }
    seed_robots(url, step.verdict);

    Visit visit = earlier.value_or(Visit{.page = page.id, .attempt = run_.attempt});
    visit.trail = step.trail;
    if (earlier) {
        // By a shorter way its links may lead further.
        log_.save(visit);
        if (visit.outcome != Outcome::queued) {
            pending_.push_back(page.id);
        }
        return;
    }

    visit.pattern = pattern;
    ++pattern_counts_[pattern];
    if (fed) {
        return rest(page, visit, Outcome::rested);
    }
    const bool outdated = page.recipe != scope_.recipe(page, step.verdict);
    visit.refetch = outdated || run_.refetch;
    if (run_.attempt > 0) {
        log_.drop_held(page.id);
    }
    if (step.verdict.method != Method::skip && (outdated || is_due(page, step.verdict, etag))) {
        return queue(visit);
    }
    rest(page, visit, page.has_document() ? Outcome::unchanged : Outcome::rested);
}

void Frontier::rest(const Page& page, Visit visit, Outcome outcome) {
    visit.outcome = outcome;
    log_.save(visit);
    if (leads_on(page)) {
        pending_.push_back(page.id);
    }
}

// A page of a long listing is never fetched by itself, and is no hop away from the listing.
void Frontier::reach_part(const Origin& from, const std::string& url) {
    const Page page = ledger_.find(url);
    const auto earlier = log_.visit(page.id);
    if (page.via == from.page.url &&
        (!earlier || !earlier->trail || earlier->trail->depth > from.referrer.trail.depth)) {
        rest(page, {.page = page.id, .attempt = run_.attempt, .trail = from.referrer.trail},
             Outcome::rested);
    }
}

// A site's robots.txt is where its sitemaps are named.
void Frontier::seed_robots(const std::string& url, const Verdict& verdict) {
    const Source* source = verdict.source;
    if (source == nullptr || !source->settings.robots || !source->pattern ||
        verdict.method == Method::skip || !is_http(scheme_of(url)) ||
        !sites_.emplace(origin_of(url)).second) {
        return;
    }
    if (const auto route = scope_.scope().route(url, source); route && !route->aliased) {
        reach(std::string(origin_of(url)) + "/robots.txt", url,
              {.verdict = {source}, .rel = rel::robots}, {}, 0);
    }
}

void Frontier::queue(Visit visit) {
    visit.outcome = Outcome::queued;
    log_.save(visit);
    log_.enqueue(visit.page);
    news_ = true;
}

// Their answers tell a page that was taken down from a site that hides behind a sign-in form or
// an error page.
void Frontier::probe(SourceId source) {
    for (const PageId id : log_.unreached(source)) {
        const Page page = ledger_.find(id);
        if (!page.has_document() || !is_network(scheme_of(page.url)) || page.rel == rel::entry ||
            page.rel == rel::part || log_.visit(id)) {
            continue;
        }
        const auto absence = log_.absence(page.url);
        if ((!absence || absence->run != run_.number) &&
            scope_.scope().judge(page.url).method == Method::allow) {
            queue({.page = id, .attempt = run_.attempt});
        }
    }
}

void Frontier::advance() {
    while ((run_.phase == Phase::resuming || run_.phase == Phase::crawling) && !log_.has_queued()) {
        run_ = log_.state();
        if (run_.phase == Phase::resuming) {
            run_.phase = Phase::crawling;
            log_.forget_trails(run_.attempt);
            pattern_counts_.clear();
            known_.clear();
            refused_.clear();
            sites_.clear();
            seed();
        } else if (run_.phase == Phase::crawling) {
            run_.phase = Phase::probing;
            for (const Source& source : scope_.config().sources) {
                if (!is_file_tree(source) && source.kind != SourceKind::bridge) {
                    probe(scope_.id_of(&source));
                }
            }
        }
        log_.save(run_);
    }
}

}  // namespace ds
