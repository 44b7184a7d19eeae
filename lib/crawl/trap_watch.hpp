// Ends the traps that no rule for a single URL can see: a family of URLs that keeps yielding no new
// text stops being followed.
//
// A web page is a copy if an earlier page of the run has its fingerprint. The links of other pages
// are always followed. Those of a copy are followed on trial, and count against the copy's
// families: the copies of its text, and those that also have its place. A page with new text
// clears the count of the copies that led to it.
#pragma once

#include "ledger/run_log.hpp"

namespace ds {

// 0 if the document has no text.
Fingerprint fingerprint_of_document(const std::string& url, std::string_view blob);

// From what the ledger holds of the page, or will hold. 0 if it has neither text nor links.
Fingerprint stored_fingerprint(RunLog& log, const Page& page);

class TrapWatch {
public:
    explicit TrapWatch(RunLog& log);

    // Takes note of a page that is settled, and tells whether it is known to be a copy.
    bool observe(const Page& page, Fingerprint fingerprint);

    enum class Links { free, on_trial, postponed };

    // Decides on the links of a page that lead to new URLs.
    Links judge(const Page& page, const SourceSettings& settings);

    // A page whose links are on trial has led to so many new URLs.
    void count(const Page& page, size_t urls);

    // Even pages that all differ must end. False if the URL's pattern has had its share of URLs
    // that were reached from a page of the same pattern.
    bool has_room_for(std::string_view url, const SourceSettings& settings);

    static size_t most_of_one_pattern(const SourceSettings& settings);

    // Must come before a commit, so that another process can take the run over.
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
    StringMap<Copy> copies_;  // those whose links are on trial, by URL
    StringMap<int64_t> debts_;
    StringSet unsaved_;  // families
};

}  // namespace ds
