// What the ledger knows of one URL, and the one function that changes it.
#pragma once

#include "record/record.hpp"

namespace ds {

using PageId = int64_t;
using SourceId = int64_t;

struct Page {
    PageId id = 0;  // 0 until it is stored
    std::string url;

    // How a run reached it. Plain writes have no source.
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
    uint64_t recipe = 0;  // of the settings that it was read under
    uint64_t links_hash = 0;

    // Attempts have failed since then, in a way that may pass.
    std::optional<Reason> failure;
    std::optional<int64_t> failure_status;
    std::optional<Time> failing_since;

    // Its document.
    uint64_t hash = 0;    // 0 if there is none
    uint64_t change = 0;  // under which it is stored
    uint64_t labels = 0;  // a hash of the source and the date that are stored with it
    std::optional<Time> indexed;
    int64_t born = 0;  // the run that first stored one
    std::string canonical;
    std::string duplicate_of;

    bool operator==(const Page&) const = default;

    bool has_document() const { return hash != 0; }

    // ds may no longer read it, so its document is kept out of searches until it can.
    bool is_hidden() const { return has_document() && failure && failure->code == code::withdrawn; }

    bool is_troubled() const { return failure || reason || !warnings.empty(); }

    bool is_shown() const { return has_document() && duplicate_of.empty() && !is_hidden(); }

    // The last attempt was refused for want of permission.
    bool is_denied() const {
        return failure && (failure_status == status::forbidden ||
                           (failure_status == status::unauthorized && failure->code == code::http));
    }
};

// `hash` is that of the record's document. A page that has been failing for a positive
// `hold_bad` loses its document.
Page next_state(Page page, const Record& outcome, uint64_t hash, Time time, Seconds hold_bad);

// The page once its document is hidden. `cause` is what ds was answered.
Page withdrawn(Page page, Reason cause, std::optional<int64_t> status, Time time);

// The page without its document.
Page without_document(Page page, Reason why);

// Never 0. `packed` is from pack_document().
uint64_t document_hash(const Record& record, std::string_view packed);

// The page as ds-list --stored shows it, without fields and links.
Record describe(const Page& page);

}  // namespace ds
