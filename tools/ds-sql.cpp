#include "cli/tools.hpp"

int main(int argc, char** argv) {
    ds::CommandLine line("ds-sql", "[QUERY]",
                         "Add the response for htdb: URLs, or write a query's rows as records.");
    std::string database;
    line.option("--db", "ADDRESS", database, "The database to run the query on");
    return line.run(argc, argv,
                    [&](ds::Context& context) { return ds::sql_tool(context, database); });
}
