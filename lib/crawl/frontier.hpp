// Follows links from the start URLs, and queues the URLs that are due. Everything happens within
// the caller's transaction.
//
// Every run has to reach each page again, through fetched or stored links. The sweep removes the
// pages that the run has not reached by its end.
#pragma once

#include <deque>

#include "crawl/confinement.hpp"
#include "crawl/run_scope.hpp"
#include "crawl/trap_watch.hpp"
#include "erasure/erasures.hpp"
#include "ledger/unchanged_files.hpp"

namespace ds {

class Frontier {
public:
    Frontier(RunLog& log, const Config& config);

    RunLog& log() { return log_; }
    const RunScope& scope() const { return scope_; }
    const RunState& run() const { return run_; }

    bool is_confined() const { return !confinement_.empty(); }

    // Returns the pages that the run should have reached, and has not.
    PagesBySource unreached() {
        return is_confined() ? confinement_.unreached(log_) : log_.unreached();
    }

    void seed();

    // Follows the links of a settled page. If `links` is null, the page's stored links are used.
    void follow(const Page& page, const Visit& visit, const std::vector<Link>* links);

    // Queues a control request that tests whether the page's site answers 200 for missing pages.
    void suspect_missing(const Page& page);

    // Enters the next phase if the queue is empty. Must be called before each commit.
    void advance();

    // Returns true if anything was queued since the last call of forget_news().
    bool has_news() const { return news_; }
    void forget_news() { news_ = false; }

private:
    // A page whose links are being followed.
    struct Origin {
        const Page& page;
        Referrer referrer;
        std::span<const Link> links;
        std::string_view trap;  // if set, links to new URLs are refused as part of this trap
        std::optional<TrapWatch::Links> trial;  // decided at its first link to a new URL
        size_t new_urls = 0;
        bool postponed = false;
    };

    void follow_links(const Page& page, const Trail& trail, std::span<const Link> links,
                      std::string_view trap = {});
    void follow_stored_links(PageId id, std::string_view trap = {});
    void follow_pending();
    void seed_changed();
    bool passes_by(const Origin& from, const Link& link);
    bool leads_on(const Page& page) const;
    bool reach_unchanged_file(const Origin& from, const Link& link, UnchangedFiles& files);
    std::optional<Reason> discover(Origin& from, const Link& link);
    std::optional<std::string> url_for(Origin& from, const Link& link);
    bool admit(Origin& from, const Page& target, Step& step);
    void judge_redirect(const Origin& from, const std::string& url, Step& step);
    void refuse(const std::string& url, const std::string& via, const Step& step);
    void reach(Page page, const std::string& via, const Step& step, std::string_view etag);
    void pass_over(const Page& page, Visit visit, Outcome outcome);
    void reach_part(const Origin& from, const std::string& url);
    void seed_robots(const std::string& url, const Verdict& verdict);
    bool is_due(const Page& page, const Verdict& verdict, std::string_view etag) const;
    void queue(Visit visit);
    void restart();
    void follow_postponed();
    void close_traps();
    void probe();
    void take_next_step();

    RunLog& log_;
    Ledger& ledger_;
    RunScope scope_;
    RunState run_;
    Confinement confinement_;
    bool only_trees_;
    bool news_ = false;
    std::deque<PageId> pending_;  // settled pages whose stored links are yet to be followed
    std::optional<TrapWatch> traps_;

    // These caches only save work. `known_` maps a URL to the depth at or beyond which another link
    // to it changes nothing.
    StringMap<int64_t> known_;
    StringSet refused_;
    StringSet sites_;
    Erasures erasures_ = Erasures::of(ledger_.store());
};

}  // namespace ds
