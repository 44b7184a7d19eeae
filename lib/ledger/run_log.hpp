// Records the latest run in the ledger: its sources, what it has reached, and what is due.
#pragma once

#include <map>
#include <set>

#include "ledger/run_notes.hpp"
#include "scope/fingerprint.hpp"
#include "scope/following.hpp"

namespace ds {

// The ledger stores the numbers of these enumerations.

enum class Phase {
    finished,
    resuming,  // finishing what an interrupted attempt left due, before checking the rest again
    crawling,
    probing,  // requesting the documents that nothing links to any more
};

enum class Outcome {
    queued,
    lost,
    passed,  // it was not a document before, and is not one now
    broken,  // like passed, but with an error status
    unchanged,
    added,
    changed,
    removed,
    failed,
    held,
    not_due,  // it is not a document, and was not due
};
constexpr size_t outcome_count = 11;
using OutcomeCounts = std::array<size_t, outcome_count>;

enum class Standing {
    idle,
    active,
    retired,  // the configuration no longer has this source
};

enum class RemarkKind {
    unread,         // a start URL failed
    unread_folder,  // a folder with entries in the ledger failed
    unread_leaf,    // a URL with nothing stored below it failed, which does not block the sweep
    bad_start,
    trap,
    sitemap,
    warning,  // the subject is a line for the summary
};

struct RunState {
    int64_t number = 0;
    int64_t attempt = 0;
    Phase phase = Phase::finished;
    bool paused = false;  // true if the run has used up its budget
    bool all_due = false;
    bool refetch = false;
    std::string pipeline;  // the user's own pipeline, if any
    std::string config;
    Time started;
    int64_t issued = 0;             // the last place in the queue that was given a ticket
    std::optional<int64_t> budget;  // how many more documents may get a ticket
};

struct SourceEntry {
    SourceId id = 0;
    SourceName name;
    std::string config;
    Standing standing = Standing::idle;
    std::string pipe;  // the operator's own stages, as of the source's last crawl
};

struct Visit {
    PageId page = 0;
    Outcome outcome = Outcome::queued;
    int64_t attempt = 0;
    std::optional<Trail> trail;   // absent if no start URL leads to the page
    Fingerprint fingerprint = 0;  // set for a web page once it is known
    bool refetch = false;         // fetch without validators
};

// An update that waits for the end of the run, where the deletion guard sees it.
struct HeldUpdate {
    Update update;
    uint64_t likeness = 0;  // equal for pages with the same text
    std::string redirect;
};

struct Remark {
    RemarkKind kind{};
    std::string subject;
    SourceId source = 0;
    int64_t count = 0;
    int64_t accepted = 0;
    std::string text;
};

struct Absence {
    std::string url;
    std::string via;
    Reason reason;
    int64_t run = 0;
    Time time;
};

using PagesBySource = std::map<SourceId, std::vector<PageId>>;

// One document, as the deletion guard compares it with others.
struct StoredDocument {
    uint64_t hash = 0;
    PageId page = 0;
    SourceId source = 0;
    int64_t born = 0;
};

class RunLog {
public:
    explicit RunLog(Ledger& ledger) : ledger_(ledger), database_(ledger.database_) {}

    Ledger& ledger() { return ledger_; }
    RunNotes notes() { return RunNotes(ledger_); }

    RunState state();
    void save(const RunState& state);
    // Forgets the visits, queue, held updates, remarks and notes of the last run. The held updates
    // of bridges are kept.
    void clear();
    // Keeps only the visits of this attempt, and marks them as not yet reached.
    void forget_trails(int64_t attempt);

    std::vector<SourceEntry> sources();
    // Returns 0 if there is no such source.
    SourceId id_of(const SourceName& name);
    // Gives a new source its id.
    void save(SourceEntry& source);
    void erase(const SourceEntry& source);
    std::vector<std::string> arguments(SourceId source);
    std::map<SourceId, std::vector<std::string>> arguments();
    bool has_argument(const std::string& url);
    void add_argument(const std::string& url, SourceId source);
    void forget_argument(const std::string& url);

    std::optional<Visit> visit(PageId page);
    void save(const Visit& visit);
    // Maps each fingerprint to the oldest page that has it, among the pages that the run has
    // reached.
    std::unordered_map<Fingerprint, PageId> fingerprints();
    std::vector<PageId> pages_with(Fingerprint fingerprint);

    // Visits the URLs that were reached from a page with the same URL pattern.
    void each_repeating_url(const std::function<void(std::string_view)>& visit);

    // Returns the sources in which this run has found a readable document.
    std::set<SourceId> readable_sources();
    OutcomeCounts tally();

    // Counts for each source, but leaves out the pages to which nothing happened.
    std::map<SourceId, OutcomeCounts> tally_of_news();

    std::vector<PageId> pages_with(Outcome outcome);
    // Returns the pages that no start URL has led to.
    PagesBySource unreached();

    // Does the same for the URLs that continue `start`, except beneath folders that were not due.
    void add_unreached_below(const std::string& start, PagesBySource& pages);

    std::vector<PageId> pages_of(SourceId source);
    size_t count_documents(SourceId source);
    std::map<SourceId, size_t> documents_by_source();
    std::vector<StoredDocument> documents();

    // Visits the URLs of all pages and absences, until `visit` returns false.
    void each_known_url(const std::function<bool(std::string_view)>& visit);

    // Adds to a page's balance of parts. The balance is 0 once all parts have arrived.
    void count_parts(PageId page, int64_t count);
    std::vector<PageId> short_of_parts();
    void forget_parts();

    void enqueue(PageId page);
    void dequeue(PageId page);
    bool has_queued(int64_t after_place = 0);
    int64_t last_place();
    // Returns the next places in the queue, in order, each with its page.
    std::vector<std::pair<int64_t, PageId>> queued(int64_t after_place, size_t most);

    void hold(const HeldUpdate& held);
    std::optional<HeldUpdate> held(PageId page);
    PagesBySource held_pages();
    void drop_held(PageId page);

    // For a trap, the counts add up. For other kinds, the latest remark on a subject replaces
    // earlier ones.
    void add(const Remark& remark);
    std::vector<Remark> remarks();

    // Maps the hash of each warning that earlier runs gave to its configuration file.
    std::map<std::string, std::string> known_warnings();
    void remember_warning(const std::string& hash, const std::string& config);
    void forget_warning(const std::string& hash);

    void save(const Absence& absence);
    std::optional<Absence> absence(const std::string& url);
    void each_absence(const std::function<void(const Absence&)>& visit);
    std::vector<Absence> absences(int64_t run, std::string_view code);
    void forget_absences_before(Time time);
    void forget_absences_via(const std::function<bool(std::string_view via)>& is_forgotten);

private:
    Ledger& ledger_;
    Database& database_;
};

}  // namespace ds
