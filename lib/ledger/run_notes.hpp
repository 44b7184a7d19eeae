// Keeps the notes that a run takes while it looks for traps, session ids, login pages and "not
// found" pages. The notes are in the ledger because several processes take turns at one run.
#pragma once

#include "ledger/ledger.hpp"
#include "scope/fingerprint.hpp"

namespace ds {

// The answer to a control request, which ds makes only to learn how a site behaves.
struct ControlAnswer {
    int64_t status = 0;  // 0 if the pipeline dropped the record
    bool signin = false;
    bool redirects = false;
    // Both are 0 if the answer has neither text nor links.
    Fingerprint with_numbers = 0;
    Fingerprint without_numbers = 0;
    std::string trouble;  // why the answer is not a document
};

// The ledger stores these numbers. Some marks come with a second URL.
enum class Mark {
    witness,         // a readable page that is requested again, to see whether it still is readable
    postponed,       // a page whose links have to wait
    trap_end,        // a page at the end of a trap
    made_up,         // a URL that cannot exist, with the folder that it tests
    second_try,      // the start of a redirect loop, with the URL that it first led to
    session_sample,  // a URL pattern, with the link that is tried with and without its session id
    changed,         // a folder or file to which the run is confined
    changed_tree,    // the same, with all that lies beneath it
};

struct MarkedUrl {
    std::string url;
    std::string other_url;
};

// A page with the same text as an earlier one. Its links are followed on trial.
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
    // Returns the URLs that have this mark, in sorted order.
    std::vector<MarkedUrl> marked(Mark kind);
    // Like marked(), and also removes the marks.
    std::vector<MarkedUrl> take(Mark kind);

    void save(const std::string& url, const Copy& copy);
    StringMap<Copy> copies();

    // A family's debt counts the pages that its copies have led to without any new text; see
    // TrapWatch.
    void set_debt(const std::string& family, int64_t debt);
    StringMap<int64_t> debts();

private:
    Database& database_;
};

}  // namespace ds
