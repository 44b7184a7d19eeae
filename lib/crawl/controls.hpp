// Manages control requests, in which a run fetches a URL only to compare the answer with other
// pages.
//
// Each request has a ticket and passes through the whole pipeline, but its answer is never indexed.
#pragma once

#include "ledger/run_log.hpp"

namespace ds {

class Controls {
public:
    explicit Controls(RunLog& log) : log_(log) {}

    // Queues a request for `like.url`, with the validators of `like`. Returns false, and queues
    // nothing, if the run has already asked for that URL.
    bool ask(const Page& like);

    std::optional<ControlAnswer> answer(const std::string& url) { return log_.notes().answer(url); }
    void settle(const Page& request, Visit visit, const Record& record);

    // Removes the requests from the ledger. Their answers stay until the next run.
    void clear();

    // Returns the URL to fetch for a page, which may be a control request or an ordinary page.
    static std::string url_of(const Page& page);

private:
    RunLog& log_;
};

}  // namespace ds
