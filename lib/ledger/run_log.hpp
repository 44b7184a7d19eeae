// The ledger's account of the latest run: its sources, what it has reached, and what is due.
#pragma once

#include <map>
#include <set>

#include "ledger/run_notes.hpp"
#include "scope/fingerprint.hpp"
#include "scope/following.hpp"

namespace ds {

// The numbers of these enumerations are stored.

enum class Phase {
    finished,
    resuming,  // doing what an interrupted attempt left due, before looking at the rest again
    crawling,
    probing,  // asking after the documents that nothing links to any more
};

enum class Outcome {
    queued,
    lost,
    passed,  // it was no document and is none
    broken,  // the same, with an error status
    unchanged,
    added,
    changed,
    removed,
    failed,
    held,
    not_due,  // it is no document, and was not due
};
constexpr size_t outcome_count = 11;

enum class Standing {
    idle,
    active,
    retired,  // its configuration no longer has it
};

enum class RemarkKind {
    unread,         // a start URL failed
    unread_folder,  // so did one that has entries in the ledger
    unread_leaf,    // or something with nothing stored below it, which stands in no sweep's way
    bad_start,
    trap,
    sitemap,
    warning,  // the subject is a line for the summary
};

struct RunState {
    int64_t number = 0;
    int64_t attempt = 0;
    Phase phase = Phase::finished;
    bool paused = false;  // by its budget
    bool all_due = false;
    bool refetch = false;
    std::string pipeline;  // the user's own
    std::string config;
    Time started;
    int64_t issued = 0;             // the last place in the queue that was given a ticket
    std::optional<int64_t> budget;  // documents that may still be given one
};

struct SourceEntry {
    SourceId id = 0;
    SourceName name;
    std::string config;
    Standing standing = Standing::idle;
    std::string pipe;  // the operator's own stages that it was last crawled through
};

struct Visit {
    PageId page = 0;
    Outcome outcome = Outcome::queued;
    int64_t attempt = 0;
    std::optional<Trail> trail;   // none if no start URL leads to it
    Fingerprint fingerprint = 0;  // of a web page, once that is known
    bool refetch = false;         // without validators
};

// An update that waits for the end of the run, where the deletion guard sees it.
struct HeldUpdate {
    Update update;
    uint64_t likeness = 0;  // equal for pages that say the same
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

// One document, as the guard compares it with others.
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
    // Forgets the visits, queue, held updates, remarks and notes of the last run. Feeds keep theirs.
    void clear();
    // Keeps only this attempt's visits, and those as not yet reached.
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
    // Saves the visit only if the page has none yet and is stored just as `expected` has it: url,
    // source, depth, via, etag and recipe, with a document and no failure.
    bool save_if_unchanged(const Page& expected, int64_t attempt);
    // Each fingerprint with the oldest page that has it, of those that the run has reached.
    std::unordered_map<Fingerprint, PageId> fingerprints();
    std::vector<PageId> pages_with(Fingerprint fingerprint);

    // The URLs that were reached from a page of their own pattern.
    void each_repeating_url(const std::function<void(std::string_view)>& visit);

    // The sources in which this run has found a document that it can read.
    std::set<SourceId> readable_sources();
    std::array<size_t, outcome_count> tally();
    std::vector<PageId> pages_with(Outcome outcome);
    // The pages that no start URL has led to.
    PagesBySource unreached();
    std::vector<PageId> pages_of(SourceId source);
    size_t count_documents(SourceId source);
    std::vector<StoredDocument> documents();

    // The URLs of all pages and absences, until `visit` returns false.
    void each_known_url(const std::function<bool(std::string_view)>& visit);

    // Adds to a page's balance of parts, which is 0 once all have come.
    void count_parts(PageId page, int64_t count);
    std::vector<PageId> short_of_parts();
    void forget_parts();

    void enqueue(PageId page);
    void dequeue(PageId page);
    bool has_queued(int64_t after_place = 0);
    int64_t last_place();
    // Places in the queue with their pages, in order.
    std::vector<std::pair<int64_t, PageId>> queued(int64_t after_place, size_t most);

    void hold(const HeldUpdate& held);
    std::optional<HeldUpdate> held(PageId page);
    PagesBySource held_pages();
    void drop_held(PageId page);

    // Counts add up for traps, and otherwise the latest remark on a subject stands.
    void add(const Remark& remark);
    std::vector<Remark> remarks();

    // The hashes of the warnings that earlier runs gave, each with its configuration file.
    std::map<std::string, std::string> known_warnings();
    void remember_warning(const std::string& hash, const std::string& config);
    void forget_warning(const std::string& hash);

    void save(const Absence& absence);
    std::optional<Absence> absence(const std::string& url);
    void each_absence(const std::function<void(const Absence&)>& visit);
    std::vector<Absence> absences(int64_t run, std::string_view code);
    void forget_absences_before(Time time);

private:
    Ledger& ledger_;
    Database& database_;
};

}  // namespace ds
