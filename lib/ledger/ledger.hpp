// Keeps the ledger of one domain: every URL's state, and the documents in the order of their
// changes.
#pragma once

#include <functional>
#include <future>

#include "base/store.hpp"
#include "ledger/database.hpp"
#include "ledger/update.hpp"

namespace ds {

// A change that an index has to apply. An empty blob deletes the document.
struct Change {
    uint64_t number;
    std::string url;
    std::string blob;
    std::string source;  // the subject of the source's name, such as a Server's URL
    std::optional<Time> modified;
    bool damaged = false;  // if true, only `number` can be trusted
    Relatedness relatedness;
    Rights rights;
    bool has_file_rights = false;
    std::string vectors;  // from Vectors::pack()
};

// Throws if the store has an index but no ledger. An empty ledger beside that index would invite a
// rebuild, which would empty the only copy that is left.
void require_no_lost_ledger(const Store& store);

class Ledger {
public:
    enum class Access {
        read,     // a ledger of an earlier format is left as it is, unless begin() is called
        write,    // a ledger of an earlier format is migrated at once
        create,   // like write, and a missing ledger is created
        replace,  // like create, even if the index of a lost ledger exists
    };
    enum class Direction { up, down };

    Ledger(const Path& file, Access access);

    uint64_t id() const { return id_; }
    Store store() const {
        return {file_.parent_path().parent_path(), file_.parent_path().filename()};
    }

    // Every write happens between begin() and commit(). A repeated call of either has no effect.
    void begin();
    void commit();
    bool is_writing() const { return !outdated_ && database_.in_transaction(); }
    // Until commit(), everything is read as it was at one moment.
    void begin_reading();
    // Suits a reader that passes over much data once. The file is then mapped, so the
    // caller must be ready for SIGBUS.
    void expect_scan() {
        database_.script("PRAGMA cache_size = -256; PRAGMA mmap_size = 2000000000");
    }

    // Returns a number that changes whenever another process commits.
    int64_t commit_mark() { return database_.value<int64_t>("PRAGMA data_version"); }

    // A commit survives the killing of the process. After sync(), it also survives a power cut.
    void sync() const;
    // Does now the checkpoint that closing the ledger would otherwise do.
    void checkpoint();
    // Starts a checkpoint on another thread, unless one is under way. A writer that calls this
    // after large commits seldom has to wait for the disk.
    void checkpoint_in_background();
    // Rewrites the file and empties its log, so that no byte of deleted data is left. Throws, with
    // exit status 75, if a reader keeps the log in use for a minute.
    void compact();

    void copy_to(const Path& file);
    // Throws if SQLite finds the file inconsistent.
    void check();

    // Returns a page with id 0 if the URL is unknown.
    Page find(std::string url);
    Page find(PageId id);
    // Visits the pages in the order of their URLs.
    void each_page(const std::function<void(const Page&)>& visit);
    // Visits the pages after `url` (up) or before it (down), until `visit` returns false.
    void each_page_from(const std::string& url, Direction direction,
                        const std::function<bool(const Page&)>& visit);

    // Visits the pages that have a failure, a reason or a warning.
    void each_troubled_page(const std::function<void(const Page&)>& visit);

    // Whether the stored document and links still match the hashes in the page.
    bool is_intact(const Page& page);

    std::vector<Link> links(PageId id);
    // Returns the page's document as a blob, or an empty string if there is none.
    std::string document(const Page& page);
    // Returns the subject of the source's name, as in Change.
    std::string subject_of(SourceId source);

    // Stores the page's state, and gives a new page its id. Its document counts as changed if it
    // now has another source or date.
    void save(Page& page);
    void apply(Update& update);
    // Marks the document as a duplicate of `original`, or shows it again if `original` is empty.
    void fold(Page page, const std::string& original, CopyRole role);
    void erase(const Page& page);

    uint64_t last_change();
    uint64_t count_changes_after(uint64_t watermark);
    // Returns the changes after the watermark, up to about `bytes` of them. The ledger keeps only
    // the latest change of each URL.
    std::vector<Change> changes_after(uint64_t watermark, size_t bytes);
    // Forgets the deletions up to the watermark. An index that is further behind must be rebuilt.
    void prune(uint64_t watermark);
    uint64_t pruned_through();
    uint64_t shown_documents();

    // What each_document() tells about a page with a document, so that duplicates can be found.
    struct DocumentSummary {
        PageId page = 0;
        SourceId source = 0;
        uint64_t hash = 0;
        bool is_duplicate = false;
        bool has_canonical = false;
        bool has_failure = false;
        CopyRole role = CopyRole::alone;
    };
    void each_document(const std::function<void(const DocumentSummary&)>& visit);

private:
    // These classes manage their own tables. No other code uses SQL.
    friend class FeedLog;
    friend class LinkText;
    friend class RightsLog;
    friend class RunLog;
    friend class RunNotes;
    friend class SiteLog;
    friend class UnchangedFiles;
    friend class VectorLog;

    // What the parts of a mailbox or the like take from it.
    struct Inheritance {
        std::optional<Rights> file;
        Rights given;
        Rights formerly_given;
    };

    // Must be called before anything is written that not everyone may read.
    void close_to_others();
    void open_format(Access access);
    void upgrade();
    void write_document(Page& page, std::string_view blob, bool intact = true);
    void rewrite_document(Page& page);
    // Tells LinkText that the page's links, or whether they count, are about to change.
    void note_citing(const Page& page, std::string_view new_links);

    Path file_;
    Database database_;
    std::future<void> background_checkpoint_;  // is waited for before the database is closed
    // True if the file has an earlier format. The whole session is then one read transaction, so
    // that a migration by another process cannot affect this reader.
    bool outdated_ = false;
    uint64_t id_ = 0;
    uint64_t last_change_ = 0;  // valid only within a transaction
    bool is_closed_ = false;
    StringMap<Inheritance> changed_wholes_;  // by URL; see RightsLog
};

}  // namespace ds
