// Follows links from the start URLs, and queues what is due. All within the caller's transaction.
//
// A run reaches a page anew each time, through fresh links or stored ones. What it has not
// reached by its end is what the sweep removes.
#pragma once

#include <deque>

#include "run/run_scope.hpp"

namespace ds {

class Frontier {
public:
    Frontier(RunLog& log, const Config& config);

    RunLog& log() { return log_; }
    const RunScope& scope() const { return scope_; }
    const RunState& run() const { return run_; }

    void seed();
    // Goes on from a settled page: by these links, or by its stored ones if they are null.
    void follow(const Page& page, const Visit& visit, const std::vector<Link>* links);
    // Enters the next phase if nothing is outstanding.
    void advance();

    // Whether anything was queued since the news was last forgotten.
    bool has_news() const { return news_; }
    void forget_news() { news_ = false; }

private:
    struct Origin {
        const Page& page;
        Referrer referrer;
        bool echo;  // it has the pattern and the text of the page that led to it
    };

    void follow_links(const Page& page, const Trail& trail, const std::vector<Link>& links);
    void follow_pending();
    bool leads_on(const Page& page) const;
    bool reach_unchanged_file(const Origin& from, const Link& link);
    std::optional<Reason> discover(const Origin& from, const Link& link);
    std::optional<std::string> over_budget(const std::string& url, const Origin& from,
                                           const Step& step, uint64_t& pattern);
    void refuse(const std::string& url, const std::string& via, const Step& step);
    void reach(const std::string& url, const std::string& via, const Step& step,
               std::string_view etag, uint64_t pattern);
    void rest(const Page& page, Visit visit, Outcome outcome);
    void reach_part(const Origin& from, const std::string& url);
    void seed_robots(const std::string& url, const Verdict& verdict);
    bool is_due(const Page& page, const Verdict& verdict, std::string_view etag) const;
    void queue(Visit visit);
    void probe(SourceId source);

    RunLog& log_;
    Ledger& ledger_;
    RunScope scope_;
    RunState run_;
    bool only_trees_;
    bool news_ = false;
    std::deque<PageId> pending_;  // settled, and their stored links are yet to be followed
    std::unordered_map<uint64_t, size_t> pattern_counts_;

    // These only spare work. A link to a known URL adds nothing at that depth or beyond.
    StringMap<int64_t> known_;
    StringSet refused_;
    StringSet sites_;
};

}  // namespace ds
