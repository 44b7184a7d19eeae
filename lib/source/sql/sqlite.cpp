// Reads rows from SQLite. Unless the file is in WAL mode, its application cannot write while ds
// reads. So ds holds locks only briefly, and never while it processes rows.
#include <condition_variable>
#include <mutex>
#include <thread>

#include "source/sql/row_spool.hpp"
#include "source/sql/sqlite_file.hpp"
#include "source/sql/sqlite_queries.hpp"

namespace ds {
namespace {

using namespace std::chrono_literals;

constexpr auto longest_shared_transaction = 50ms;
constexpr auto longest_query_in_place = 500ms;
constexpr uintmax_t copied_bytes_per_millisecond = 200'000;
constexpr int most_attempts = 3;

// Quick queries share a transaction, because locking for each query would cost more than the query.
// A timer thread ends the transaction, because the caller may be blocked on a pipe when it is due.
class SharedTransaction {
public:
    explicit SharedTransaction(sqlite3* handle)
        : handle_(handle), timer_([this](const std::stop_token& stop) { end_when_due(stop); }) {}

    // Begins a transaction if none is open. Use the handle only while holding the returned lock.
    [[nodiscard]] std::unique_lock<std::mutex> enter() {
        std::unique_lock lock(mutex_);
        end_if_due();
        if (!due_) {
            sqlite3_exec(handle_, "BEGIN", nullptr, nullptr, nullptr);
            due_ = Clock::now() + longest_shared_transaction;
            begun_.notify_one();
        }
        return lock;
    }

private:
    void end_if_due() {
        if (due_ && Clock::now() >= *due_) {
            sqlite3_exec(handle_, "ROLLBACK", nullptr, nullptr, nullptr);
            due_.reset();
        }
    }

    void end_when_due(const std::stop_token& stop) {
        std::unique_lock lock(mutex_);
        while (!stop.stop_requested()) {
            begun_.wait(lock, stop, [&] { return due_.has_value(); });
            begun_.wait_until(lock, stop, due_.value_or(Clock::now()), [] { return false; });
            end_if_due();
        }
    }

    sqlite3* handle_;
    std::mutex mutex_;
    std::condition_variable_any begun_;
    std::optional<Clock::time_point> due_;  // nothing while there is no transaction
    std::jthread timer_;
};

// Holds the result of a query that ran while the file was locked.
struct Reading {
    RowSpool rows;
    SqliteHandle copy;  // set instead of `rows` if the query is too slow to run under the lock
    std::exception_ptr failure;  // an error that came after the rows
};

class OpenDatabase {
public:
    OpenDatabase(const std::string& path, Patience patience)
        : file_(path, patience.connecting),
          // Switch to a copy of the file once a query has run for as long as copying would take.
          limit_(std::max(longest_query_in_place,
                          std::chrono::milliseconds(file_.size() / copied_bytes_per_millisecond))),
          queries_(file_.handle(), path, patience.silence),
          transaction_(file_.handle()) {}

    // Returns nothing if the file changed while the query ran.
    std::optional<Reading> read(const SqlQuery& query, std::span<const std::string> values) {
        Reading reading;
        try {
            if (!spool(query, values, reading.rows)) {
                reading.rows = {};
                // This is a new transaction, so a waiting writer has its turn first.
                const auto lock = transaction_.enter();
                reading.copy = file_.copy();
            }
        } catch (const SqlError&) {
            reading.failure = std::current_exception();
        }
        return file_.is_stale() ? std::nullopt : std::optional(std::move(reading));
    }

private:
    bool spool(const SqlQuery& query, std::span<const std::string> values, RowSpool& rows) {
        const auto lock = transaction_.enter();
        return queries_.run(
            query, values, [&](const Row& row) { rows.add(row); }, limit_);
    }

    SqliteFile file_;
    Clock::duration limit_;
    SqliteQueries queries_;
    SharedTransaction transaction_;
};

class SqliteConnection : public Connection {
public:
    SqliteConnection(const DatabaseAddress& address, Patience patience)
        : path_(address.name),
          patience_(patience),
          database_(std::make_unique<OpenDatabase>(path_, patience)) {}

    void run(const SqlQuery& query, std::span<const std::string> values,
             const Visit& visit) override {
        const Reading reading = read(query, values);
        if (reading.copy) {
            SqliteQueries(reading.copy.get(), path_, patience_.silence).run(query, values, visit);
        }
        reading.rows.replay(visit);
        if (reading.failure) {
            std::rethrow_exception(reading.failure);
        }
    }

private:
    Reading read(const SqlQuery& query, std::span<const std::string> values) {
        for (int attempt = 0; attempt < most_attempts; ++attempt) {
            if (std::optional<Reading> reading = database_->read(query, values)) {
                return std::move(*reading);
            }
            database_.reset();
            database_ = std::make_unique<OpenDatabase>(path_, patience_);
        }
        throw SqlError(path_ +
                           ": the database keeps changing while ds reads it; give ds write access "
                           "to its folder, where SQLite keeps its locks",
                       SqlError::Cause::trouble);
    }

    std::string path_;
    Patience patience_;
    std::unique_ptr<OpenDatabase> database_;
};

}  // namespace

std::unique_ptr<Connection> connect_sqlite(const DatabaseAddress& address, Patience patience) {
    return std::make_unique<SqliteConnection>(address, patience);
}

}  // namespace ds
