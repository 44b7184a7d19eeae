// Adds the responses for htdb: URLs.
#pragma once

#include "response/clearance.hpp"
#include "source/sql/connection.hpp"

namespace ds {

class SqlFetcher {
public:
    using Emit = std::function<void(const Record&)>;

    explicit SqlFetcher(Emit emit) : emit_(std::move(emit)) {}

    // Emits the record, after its parts if it is a long listing or streams its rows. The scope
    // must outlive the fetcher.
    void take(Record record, const Scope& scope);

private:
    // One source's database and queries.
    struct Table {
        DatabaseAddress address;
        Patience patience;
        std::optional<SqlQuery> list;
        std::optional<SqlQuery> document;
        std::optional<SqlQuery> rows;
        size_t page_size = 0;
        std::unique_ptr<Connection> connection;
        // While the database is unreachable, ds waits until this time instead of trying for every
        // record.
        Clock::time_point next_attempt;
        std::string last_error;

        void run(const SqlQuery& query, std::span<const std::string> segments,
                 const Connection::Visit& visit);
    };

    struct Job {
        Record& record;
        const Config& config;
        const SourceSettings& settings;
        Table& table;
        std::vector<std::string> segments;
    };

    Table& table_for(const SourceSettings& settings, const Config& config);
    void fetch(Record& record, const Clearance& clearance, const Scope& scope);
    void list(const Job& job, const SqlQuery& query);
    void stream(const Job& job, const SqlQuery& query);
    static void read_document(const Job& job, const SqlQuery& query);
    void emit_part(Record& whole, Record part);

    Emit emit_;
    std::map<const SourceSettings*, Table> tables_;
};

// Emits a record for each row. Returns a message for each fault in the keys. Throws SqlError.
std::vector<std::string> stream_query(const Secret& address, const std::string& query,
                                      const Config& config, const SqlFetcher::Emit& emit);

}  // namespace ds
