// The ledger of one domain: every URL's state, and the documents in the order of their changes.
#pragma once

#include <functional>

#include "base/store.hpp"
#include "ledger/database.hpp"
#include "ledger/page.hpp"

namespace ds {

// What one record does to one page.
struct Update {
    Page page;
    std::string document;              // a blob, if the page's document is new
    std::optional<std::string> links;  // a blob, if they have changed
};

// What the record makes of the page. Changes nothing.
Update plan_update(const Page& old, const Record& record, Time time, Seconds hold_bad = {});

// What an index has to do: an empty blob deletes.
struct Change {
    uint64_t number;
    std::string url;
    std::string blob;
    std::string source;  // the subject of its name, such as a Server's URL
    std::optional<Time> modified;
    bool damaged = false;  // if so, none of the above but the number can be trusted
};

// Throws if the store has an index but no ledger. An empty ledger beside that index would invite a
// rebuild, which would empty the only copy that is left.
void require_no_lost_ledger(const Store& store);

class Ledger {
public:
    enum class Access {
        read,     // a ledger of an earlier format is left as it is, unless begin() is called
        write,    // such a ledger is migrated at once
        create,   // the same, and a missing ledger is made
        replace,  // the same, even beside the index of a ledger that has been lost
    };
    enum class Direction { up, down };

    Ledger(const Path& file, Access access);

    uint64_t id() const { return id_; }

    // Every write happens between these two. Both may be called again without effect.
    void begin();
    void commit();
    bool is_writing() const { return !outdated_ && database_.in_transaction(); }
    // Until commit(), everything is read as it was at one moment.
    void begin_reading();
    // Keeps memory small for a reader that passes over much data once.
    void use_small_cache() { database_.script("PRAGMA cache_size = -256"); }
    // Returns a number that changes whenever another process commits.
    int64_t commit_mark() { return database_.value<int64_t>("PRAGMA data_version"); }

    // What is committed survives a kill. After this call it survives a power cut too.
    void sync() const;
    // Does now what closing the ledger would otherwise have to do.
    void checkpoint() { database_.checkpoint(); }
    void copy_to(const Path& file);
    // Throws if SQLite finds the file inconsistent.
    void check();

    // A page without an id if the URL is unknown.
    Page find(std::string url);
    Page find(PageId id);
    // In the order of their URLs.
    void each_page(const std::function<void(const Page&)>& visit);
    // The pages whose URLs come after this one, or before it, until `visit` returns false.
    void each_page_from(const std::string& url, Direction direction,
                        const std::function<bool(const Page&)>& visit);

    // The pages that have a failure, a reason or a warning.
    void each_troubled_page(const std::function<void(const Page&)>& visit);

    // Whether the page's stored document and links still have the hashes that the page has.
    bool is_intact(const Page& page);

    std::vector<Link> links(PageId id);
    // A blob; empty if the page has none.
    std::string document(const Page& page);

    // Stores the page's state, and gives a new page its id. Its document counts as changed if it
    // now has another source or date.
    void save(Page& page);
    void apply(Update& update);
    // Hides the document behind another, or shows it again if `original` is empty.
    void fold(Page page, const std::string& original);
    void erase(const Page& page);

    uint64_t last_change();
    // The next changes, up to about `bytes` of them. Only a URL's latest change is kept.
    std::vector<Change> changes_after(uint64_t watermark, size_t bytes);
    // Forgets the deletions up to here. An index that is further behind must start afresh.
    void prune(uint64_t watermark);
    uint64_t pruned_through();
    uint64_t shown_documents();

    // Every page that has a document, with what tells whether it may be a duplicate.
    struct DocumentSummary {
        PageId page = 0;
        SourceId source = 0;
        uint64_t hash = 0;
        bool is_duplicate = false;
        bool has_canonical = false;
        bool has_failure = false;
    };
    void each_document(const std::function<void(const DocumentSummary&)>& visit);

private:
    // These keep their own tables. No other code sees SQL.
    friend class FeedLog;
    friend class RunLog;
    friend class RunNotes;
    friend class SiteLog;

    void open_format(Access access);
    void upgrade();
    void write_document(Page& page, std::string_view blob, bool intact = true);
    void rewrite_document(Page& page);

    Path file_;
    Database database_;
    // The file has an earlier format. It is then read in one transaction from start to end, so
    // that it cannot be migrated under this reader.
    bool outdated_ = false;
    uint64_t id_ = 0;
    uint64_t last_change_ = 0;  // within a transaction
};

}  // namespace ds
