// What a run notes down while it looks for traps, session ids, login pages and "not found" pages.
// The notes are in the ledger because several processes take turns at one run.
#pragma once

#include "ledger/ledger.hpp"
#include "scope/fingerprint.hpp"

namespace ds {

// What a control request was answered.
struct ControlAnswer {
    int64_t status = 0;  // 0 if the pipeline dropped the record
    bool signin = false;
    bool redirects = false;
    // Both are 0 if the answer has neither text nor links.
    Fingerprint with_numbers = 0;
    Fingerprint without_numbers = 0;
    std::string trouble;  // why it is no document
};

// The ledger stores these numbers. Some marks come with a second URL.
enum class Mark {
    witness,         // a readable page that is requested again, to see whether it still is readable
    postponed,       // a page whose links have to wait
    trap_end,        // a page at the end of a trap
    made_up,         // a URL that cannot exist, with the folder that it tests
    second_try,      // the start of a loop of redirects, with the URL that it led to at first
    session_sample,  // a pattern of URLs, with the link that is tried with and without its session
                     // id
};

struct MarkedUrl {
    std::string url;
    std::string other_url;
};

// A page that says the same as an earlier one, and whose links are followed on trial.
struct Copy {
    Fingerprint fingerprint = 0;
    std::string via;
};

class RunNotes {
public:
    explicit RunNotes(Ledger& ledger) : database_(ledger.database_) {}

    void clear();

    void save(const std::string& url, const ControlAnswer& answer);
    std::optional<ControlAnswer> answer(const std::string& url);

    void mark(Mark kind, const std::string& url, std::string_view other_url = {});
    // Returns the mark's second URL, which may be empty, or nothing if the URL has no such mark.
    std::optional<std::string> find(Mark kind, const std::string& url);
    // In the order of the URLs.
    std::vector<MarkedUrl> marked(Mark kind);
    // The same, and removes those marks.
    std::vector<MarkedUrl> take(Mark kind);

    void save(const std::string& url, const Copy& copy);
    StringMap<Copy> copies();

    // A family's debt counts what its copies have led to without any new text; see TrapWatch.
    void set_debt(const std::string& family, int64_t debt);
    StringMap<int64_t> debts();

private:
    Database& database_;
};

}  // namespace ds
