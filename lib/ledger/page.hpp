// Defines what the ledger knows about one URL, and how a record changes that state.
#pragma once

#include "access/rights.hpp"
#include "record/record.hpp"
#include "record/relatedness.hpp"

namespace ds {

using PageId = int64_t;
using SourceId = int64_t;

struct Page {
    PageId id = 0;  // 0 until it is stored
    std::string url;

    // How a run reached the URL. A page that was written outside a run has no source.
    SourceId source = 0;
    std::optional<int64_t> depth;
    std::string via;
    PageKind kind = PageKind::ordinary;

    // The last definite answer.
    std::optional<int64_t> status;
    std::string type;
    std::string charset;
    std::string lang;
    std::string etag;
    std::optional<Time> modified;
    std::optional<Time> checked;
    std::optional<int64_t> size;
    std::string digest;
    bool truncated = false;
    bool follow = true;
    bool signin = false;
    std::optional<Reason> reason;
    std::vector<std::string> warnings;
    uint64_t recipe = 0;  // a hash of the settings under which the page was read
    uint64_t links_hash = 0;

    // Set if the attempts since the last definite answer have failed in a way that may be
    // temporary.
    std::optional<Reason> failure;
    std::optional<int64_t> failure_status;
    std::optional<Time> failing_since;

    // The page's document.
    uint64_t hash = 0;        // of what it says; 0 if there is no document
    uint64_t bytes_hash = 0;  // of all that is stored; 0 if `hash` covers all of it
    uint64_t change = 0;      // the number of the change under which the document is stored
    uint64_t labels = 0;      // a hash of the source, date and rights that go with the document
    std::optional<Time> indexed;
    int64_t born = 0;  // the run that first stored a document for this page
    std::string canonical;
    std::string duplicate_of;
    CopyRole role = CopyRole::alone;

    // Who may read the page. All three kinds apply.
    Rights given_rights;                // by a stage or an SQL column
    Rights fixed_rights;                // by an Access line
    std::optional<Rights> file_rights;  // set under "Access files"

    bool operator==(const Page&) const = default;

    bool has_document() const { return hash != 0; }

    Rights rights() const {
        return given_rights.with(fixed_rights).with(file_rights.value_or(Rights()));
    }
    bool has_rights() const {
        return file_rights || !given_rights.is_public() || !fixed_rights.is_public();
    }

    // Whether ds is no longer allowed to read the page. Searches omit its document until ds can
    // read it again.
    bool is_hidden() const { return has_document() && failure && failure->code == code::withdrawn; }

    bool is_troubled() const { return failure || reason || !warnings.empty(); }

    bool is_shown() const { return has_document() && duplicate_of.empty() && !is_hidden(); }

    // An index holds the copies too. It lacks a page that differs from its canonical page.
    bool is_indexed() const {
        return has_document() && (duplicate_of.empty() || role == CopyRole::copy) && !is_hidden();
    }

    // Whether the last attempt was refused for lack of permission.
    bool is_denied() const {
        return failure && (failure_status == status::forbidden ||
                           (failure_status == status::unauthorized && failure->code == code::http));
    }
};

// Returns the page's state after the record. `hash` is the hash of the record's document. If
// `hold_bad` is positive, a page that has been failing for that long loses its document.
Page next_state(Page page, const Record& outcome, uint64_t hash, Time time, Seconds hold_bad);

// Returns the page with its document hidden. `cause` is the answer that ds got.
Page withdrawn(Page page, Reason cause, std::optional<int64_t> status, Time time);

// Returns the page without its document.
Page without_document(Page page, Reason why);

// Returns the value for Page::hash, which is never 0. `content` is the result of content_hash().
uint64_t document_hash(const Record& record, uint64_t content);

// Returns the page as ds-list --stored shows it, without fields and links.
Record describe(const Page& page);

}  // namespace ds
