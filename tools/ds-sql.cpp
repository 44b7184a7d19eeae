// ds-sql: add the response for htdb: URLs, or write a query's rows as records.
#include "base/log.hpp"
#include "cli/command_line.hpp"
#include "cli/fetch/fetch_stage.hpp"
#include "source/sql/sql_fetcher.hpp"

namespace ds {
namespace {

class SqlStage : public FetchStage {
public:
    explicit SqlStage(const Context& context)
        : FetchStage(context, FetcherKind::sql), fetcher_(emitter()) {}

private:
    void fetch(Record record, const Scope& scope) override {
        fetcher_.take(std::move(record), scope);
    }

    SqlFetcher fetcher_;
};

Exit print_rows(const Secret& address, const std::string& query, const Config& config) {
    Output output;
    std::vector<std::string> faults;
    try {
        faults = stream_query(address, query, config, [&](const Record& record) {
            encode(record, output.buffer());
            output.end_line();
        });
    } catch (const SqlError&) {
        output.flush();
        throw;
    }
    output.flush();
    if (!faults.empty()) {
        fail("{}", join(faults, "; "));
    }
    return Exit::done;
}

Exit sql_tool(const Context& context, const std::string& database) {
    if (context.arguments.empty() && database.empty()) {
        return SqlStage(context).run();
    }
    if (context.arguments.size() != 1) {
        fail("give one query, in quotes");
    }
    const Config config = context.load_config();
    const auto address =
        database.empty() ? config.settings.htdb.address : Secret{database, {}, {"--db"}};
    if (!address) {
        fail("name the database with --db or HTDBAddr");
    }
    return print_rows(*address, context.arguments.front(), config);
}

}  // namespace
}  // namespace ds

int main(int argc, char** argv) {
    ds::CommandLine line("ds-sql", "[QUERY]",
                         "Fetch htdb: URLs from a database, or write a query's rows as records.");
    std::string database;
    line.option("--db", "ADDRESS", database, "The database to run the query on");
    return line.run(argc, argv,
                    [&](ds::Context& context) { return ds::sql_tool(context, database); });
}
