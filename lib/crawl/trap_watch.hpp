// Detects the traps that cannot be recognised from a single URL. The crawl stops following a family
// of URLs that keeps yielding no new text.
//
// A web page is a copy if an earlier page of the run has the same fingerprint. The links of a page
// that is not a copy are always followed. The links of a copy are followed on trial, and add to the
// debt of the copy's families: all copies of the same text, and the copies that also have the same
// place_of(). A page with new text clears the debt of the copies that led to it.
#pragma once

#include "ledger/run_log.hpp"

namespace ds {

// Returns 0 if the document has no text.
Fingerprint fingerprint_of_document(const std::string& url, std::string_view blob);

// Returns the fingerprint of the page's held update, or else of the stored page. Returns 0 if the
// page has neither text nor links.
Fingerprint stored_fingerprint(RunLog& log, const Page& page);

class TrapWatch {
public:
    explicit TrapWatch(RunLog& log);

    // Records a settled page. Returns true if the page is known to be a copy.
    bool observe(const Page& page, Fingerprint fingerprint);

    enum class Links { free, on_trial, postponed };

    // Decides how to treat the page's links to new URLs.
    Links judge(const Page& page, const SourceSettings& settings);

    // Records that a page whose links are on trial has led to `urls` new URLs.
    void count(const Page& page, size_t urls);

    // Counts a URL that was reached from a page of the same pattern, and returns false once the
    // pattern has too many. This limit ends the traps whose pages all differ.
    bool has_room_for(std::string_view url, const SourceSettings& settings);

    static size_t most_of_one_pattern(const SourceSettings& settings);

    // Must be called before each commit, so that another process can take over the run.
    void save();

private:
    Fingerprint learn_fingerprint(const Page& page);
    bool is_first(const Page& page, Fingerprint fingerprint);
    bool is_in_real_list(const Page& page, Fingerprint fingerprint);
    void reward(std::string_view url);
    int64_t debt(const std::string& family) const;
    void set_debt(const std::string& family, int64_t debt);

    RunLog& log_;
    std::unordered_map<Fingerprint, PageId> first_;
    std::unordered_map<uint64_t, size_t> pattern_counts_;
    StringMap<Copy> copies_;  // the copies whose links are on trial, by URL
    StringMap<int64_t> debts_;
    StringSet unsaved_;  // the families whose debts have changed since save()
};

}  // namespace ds
