#include "crawl/intake.hpp"

#include "crawl/receipts.hpp"
#include "crawl/summary.hpp"
#include "guard/feed_settle.hpp"
#include "guard/withdrawals.hpp"
#include "ingest/purge.hpp"
#include "ingest/record_vectors.hpp"
#include "record/json.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

using namespace std::chrono_literals;

constexpr size_t largest_batch = size_t{4} << 20;
constexpr size_t bytes_per_record = 256;
constexpr auto longest_batch = 1s;

constexpr auto pause_before_commit = 10ms;
constexpr auto pause_before_publishing = 200ms;
constexpr auto longest_unpublished = 30s;
// Publishing takes at most 1/share of the time. So do the early commits that release new tickets.
constexpr int share = 10;

size_t weight_of(const Record& record) {
    size_t bytes = bytes_per_record;
    if (record.fields) {
        for (const Field& field : *record.fields) {
            for (const std::string& value : field.values) {
                bytes += value.size();
            }
        }
    }
    return bytes;
}

}  // namespace

Intake::Intake(const Store& store, const Config& config, std::optional<IndexFeed::Start> start)
    : store_(store),
      config_(config),
      lock_(lock_store(store, Role::writer)),
      ledger_(store.ledger(), Ledger::Access::create),
      log_(ledger_),
      rules_(log_, config) {
    if (start) {
        feed_.emplace(ledger_, store, config, *start).catch_up();
    }
}

// ds-erase cannot take the writer lock from this process, so this process does the work for it.
void Intake::follow_erasures() {
    if (const std::string stamp = file_stamp(store_.erasures());
        std::exchange(erasures_stamp_, stamp) == stamp) {
        return;
    }
    erasures_ = Erasures::of(store_);
    if (!feed_) {
        return;
    }
    try {
        purge_erased(ledger_, *feed_, store_, config_);
    } catch (const Error& error) {
        if (error.exit() != Exit::incomplete) {
            throw;
        }
        warn("an erasure is not finished: {}", error.what());
    }
}

void Intake::begin() {
    if (ledger_.is_writing()) {
        return;
    }
    follow_erasures();
    ledger_.begin();
    run_ = log_.state();
    rules_.reload();
    batch_bytes_ = 0;
    ticket_.clear();
    visit_.reset();
    batch_start_ = Clock::now();
    const RunState& known = settler_ ? settler_->frontier().run() : run_;
    if (known.number != run_.number || known.attempt != run_.attempt) {
        settler_.reset();
    }
}

Outcome Intake::settle(const Record& record) {
    // All rows of a table have the same ticket, so its visit is looked up only once.
    if (!record.part || record.ticket != ticket_) {
        ticket_ = record.part ? record.ticket : "";
        visit_ = record.ticket.empty() ? std::nullopt : visit_for(log_, run_, record.ticket);
    }
    const std::optional<Visit>& visit = visit_;
    if (visit && !settler_) {
        settler_.emplace(log_, config_);
    }
    if (record.op == Op::put && !record.fields) {
        if (visit) {
            give_up_on(log_, *visit);
        }
        throw BadRecord(fmt::format("{} has no \"fields\"; is {} missing from the pipeline?",
                                    record.url,
                                    record.body ? "ds-parse" : "a fetcher, or ds-parse,"));
    }

    // A feed's entry is settled by the record for the whole file, not by the records for its parts.
    const auto entry_id = record.part ? std::nullopt : entry_id_in(record.ticket);
    if (visit) {
        return settler_->settle(*visit, record);
    }
    if (auto entry = entry_id ? FeedLog(ledger_).entry(*entry_id) : std::nullopt) {
        fed_sources_.insert(entry->source);
        settle_entry(log_, std::move(*entry), record, rules_);
        return FeedLog(ledger_).entry(*entry_id).value_or(FeedEntry()).outcome;
    }
    const Outcome outcome = write_plainly(ledger_, record, rules_);
    note_refusal(record, outcome);
    ++plain_outcomes_.at(static_cast<size_t>(outcome));
    if (progress_.due()) {
        progress_.show(describe_outcomes(plain_outcomes_));
    }
    return outcome;
}

void Intake::note_refusal(const Record& record, Outcome outcome) {
    if (!record.status) {
        return;
    }
    Refusals& site = refusals_[std::string(origin_of(record.url))];
    if (outcome == Outcome::added || outcome == Outcome::changed || outcome == Outcome::unchanged) {
        ++site.documents_read;
        site.read_since = true;
    } else if (const Page page =
                   outcome == Outcome::failed ? ledger_.find(identity_of(record.url)) : Page();
               page.has_document() && page.is_denied() && !page.is_hidden()) {
        site.urls.push_back(page.url);
        site.read_since = false;
    }
}

// Outside a run there are no witnesses (see witnesses.hpp). Several refusals at the end of the
// input may mean that a login has expired, so they hide nothing.
void Intake::hide_refused() {
    for (const auto& [origin, site] : refusals_) {
        if (site.urls.empty()) {
            continue;
        }
        const size_t refused = site.urls.size();
        const bool hides =
            site.documents_read > 0 &&
            (traits_of(origin).is_file_tree ||
             ((site.read_since || refused == 1) &&
              !is_too_many(refused, refused + site.documents_read, config_.settings.max_delete)));
        warn("ds is no longer allowed to read {}, such as {}; {}", counted(refused, "document"),
             site.urls.front(),
             hides ? "each is kept, but hidden from searches until ds can read it again"
                   : "the login may have expired, so each is kept and searches still show it");
        begin();
        for (const std::string& url : hides ? site.urls : std::vector<std::string>()) {
            if (const Page page = ledger_.find(url); page.has_document() && page.is_denied()) {
                hide(ledger_, page);
            }
        }
    }
}

void Intake::take(const Record& record) {
    begin();
    const bool is_erased = record.kind != PageKind::control && !erasures_.empty() &&
                           erasures_.covers(identity_of(record.url));
    const Outcome outcome = is_erased ? settle(erased_record(record)) : settle(record);
    if (auto vectors = vectors_in(record.unknown)) {
        store_vectors(ledger_, identity_of(record.url), std::move(*vectors));
    }
    if (write_receipts_) {
        write_receipts(record, outcome, receipts_);
    }
    if (record.reason && record.reason->code != code::listing && record.kind != PageKind::control) {
        note("{}: {}", record.url, record.reason->text());
    }

    batch_bytes_ += weight_of(record);
    const auto time = Clock::now();
    // Tickets are given out only once they are committed, and the fetcher may be waiting for them.
    const bool awaited =
        settler_ && settler_->frontier().has_news() && time - batch_start_ >= share * commit_time_;
    if (awaited || batch_bytes_ >= largest_batch || time - batch_start_ >= longest_batch) {
        commit();
        if (time - last_publication_ >=
            std::max<Clock::duration>(longest_unpublished, share * publication_time_)) {
            publish();
        }
    }
}

void Intake::commit() {
    if (!ledger_.is_writing()) {
        return;
    }
    if (settler_) {
        settler_->wrap_up();
    }
    for (const SourceId source : std::exchange(fed_sources_, {})) {
        if (!FeedLog(ledger_).has_queued(source)) {
            release_feed(log_, source, config_, {});
        }
    }
    const auto start = Clock::now();
    ledger_.commit();
    commit_time_ = Clock::now() - start;
    if (unmoved_bytes_ += batch_bytes_; unmoved_bytes_ >= largest_batch) {
        unmoved_bytes_ = 0;
        ledger_.checkpoint_in_background();
    }
    if (write_receipts_) {
        write_receipts_(std::exchange(receipts_, {}));
    }
    if (feed_) {
        feed_->catch_up();
    }
}

void Intake::publish() {
    const auto start = Clock::now();
    if (feed_) {
        feed_->publish();
    }
    last_publication_ = Clock::now();
    publication_time_ = last_publication_ - start;
}

void Intake::idle(const std::function<bool(std::chrono::milliseconds)>& readable) {
    const bool awaited = settler_ && (settler_->frontier().has_news() || !log_.has_queued());
    if (!awaited && readable(pause_before_commit)) {
        return;
    }
    commit();
    follow_erasures();
    const auto earliest = last_publication_ + share * publication_time_;
    const auto pause =
        std::max(std::chrono::ceil<std::chrono::milliseconds>(earliest - Clock::now()),
                 pause_before_publishing);
    const bool overdue = Clock::now() > std::max(earliest, last_publication_ + longest_unpublished);
    if (feed_ && !feed_->is_published() && (overdue || !readable(pause))) {
        publish();
    }
}

void Intake::finish() {
    hide_refused();
    commit();
    publish();
    follow_erasures();
    ledger_.sync();
    if (wants_summary() && plain_outcomes_ != decltype(plain_outcomes_){}) {
        warn("{}", describe_outcomes(plain_outcomes_));
    }
}

}  // namespace ds
