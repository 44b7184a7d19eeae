// The ledger of one domain: every URL's state, and the documents in the order of their changes.
#pragma once

#include <functional>

#include "base/store.hpp"
#include "ledger/database.hpp"
#include "ledger/page.hpp"

namespace ds {

constexpr int64_t ledger_format = 1;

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
    std::string source;  // its name without the directive, such as a Server's URL
    std::optional<Time> modified;
};

// Throws if the store has an index but no ledger. An empty ledger beside that index would invite a
// rebuild, which would empty the only copy that is left.
void require_no_lost_ledger(const Store& store);

class Ledger {
public:
    // Only `replace` makes a new ledger beside the index of one that has been lost.
    enum class IfMissing { create, replace, fail };
    enum class Direction { up, down };

    Ledger(const Path& file, IfMissing if_missing);

    uint64_t id() const { return id_; }
    Database& database() { return database_; }

    // Every write happens between these two. Both may be called again without effect.
    void begin();
    void commit();
    // From here on, all that is read is as of one moment.
    void begin_reading() { database_.run("BEGIN"); }
    // What is committed survives a kill; after this it survives a power cut too.
    void sync() const;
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

private:
    void write_document(Page& page, std::string_view blob);

    Path file_;
    Database database_;
    uint64_t id_ = 0;
    uint64_t last_change_ = 0;  // within a transaction
};

}  // namespace ds
