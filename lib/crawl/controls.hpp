// Control requests: a run asks for a URL only to compare the answer with other pages.
//
// Each has a ticket and passes through the whole pipeline, but what comes back is never indexed.
#pragma once

#include "ledger/run_log.hpp"

namespace ds {

class Controls {
public:
    explicit Controls(RunLog& log) : log_(log) {}

    // Queues a request for `like.url`, with that page's validators, unless the run has asked for it
    // already. The result is whether it did.
    bool ask(const Page& like);

    std::optional<ControlAnswer> answer(const std::string& url) { return log_.notes().answer(url); }
    void settle(const Page& request, Visit visit, const Record& record);

    // Removes the requests from the ledger. Their answers stay until the next run.
    void clear();

    // The URL that a request's page stands for.
    static std::string url_of(const Page& page);

private:
    RunLog& log_;
};

}  // namespace ds
