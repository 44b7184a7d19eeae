#include "source/sql/sql_fetcher.hpp"

#include "base/utf8.hpp"
#include "source/sql/keys.hpp"
#include "source/sql/rows.hpp"

namespace ds {
namespace {

using namespace std::chrono_literals;

constexpr size_t largest_page = 10'000;
// Without an HTDBDoc query to fix the number, a key may have any number of segments.
constexpr size_t any_room = 1000;

Patience patience_of(const SourceSettings& settings) {
    return {settings.read_timeout, settings.doc_timeout};
}

[[noreturn]] void not_configured(std::string_view directive) {
    throw SqlError(
        fmt::format("no {} applies to it; that line must come before the Server line", directive),
        SqlError::Cause::query);
}

std::optional<SqlQuery> compiled(const std::string& text, Dialect dialect) {
    return text.empty() ? std::nullopt : std::optional(compile_template(text, dialect));
}

const Secret& address_of(const SourceSettings& settings, const Config& config) {
    if (settings.htdb.address) {
        return *settings.htdb.address;
    }
    if (config.databases.size() != 1) {
        not_configured(config.databases.empty()
                           ? "HTDBAddr"
                           : "HTDBAddr (needed if there are several DBAddr lines)");
    }
    return config.databases.front();
}

std::string describe_segments(std::span<const std::string> segments) {
    std::vector<std::string> parts;
    for (const std::string& segment : segments) {
        parts.push_back(fmt::format("${} = \"{}\"", parts.size() + 1, segment));
    }
    return join(parts, ", ");
}
void end_listing(Record& record, std::string_view what) {
    record.status = status::ok;
    record.give_up(Op::remove, because(code::listing, std::string(what)));
}

}  // namespace

void SqlFetcher::Table::run(const SqlQuery& query, std::span<const std::string> segments,
                            const Connection::Visit& visit) {
    if (!connection) {
        const auto start = Clock::now();
        if (start < next_attempt) {
            throw SqlError(last_error, SqlError::Cause::trouble);
        }
        try {
            connection = connect(address, patience);
        } catch (const SqlError& error) {
            last_error = error.what();
            next_attempt = Clock::now() + 1s + 10 * (Clock::now() - start);
            throw;
        }
    }
    std::vector<std::string> values;
    values.reserve(query.parameters.size());
    for (const SqlParameter& parameter : query.parameters) {
        values.push_back(parameter.segment <= segments.size() ? segments[parameter.segment - 1]
                                                              : "");
    }
    try {
        connection->run(query, values, visit);
    } catch (const SqlError&) {
        connection.reset();
        throw;
    }
}

SqlFetcher::Table& SqlFetcher::table_for(const SourceSettings& settings, const Config& config) {
    if (const auto known = tables_.find(&settings); known != tables_.end()) {
        return known->second;
    }
    const HtdbSettings& htdb = settings.htdb;
    DatabaseAddress address = parse_database_address(address_of(settings, config));
    const Dialect dialect = address.dialect;
    return tables_[&settings] = {
               std::move(address),
               patience_of(settings),
               compiled(htdb.list, dialect),
               compiled(htdb.document, dialect),
               compiled(htdb.rows, dialect),
               htdb.limit == 0 ? largest_page : std::min(htdb.limit, largest_page)};
}

void SqlFetcher::take(Record record, const Scope& scope) {
    if (const auto clearance = clear_for_fetch(record, scope)) {
        record.etag.clear();
        record.modified.reset();
        record.fetched = now();
        try {
            fetch(record, *clearance, scope);
            reduce_to_check(record, clearance->verdict);
        } catch (const SqlError& error) {
            record.status = status::unavailable;
            record.links.reset();
            record.give_up(Op::keep, because(code::database, error.what()));
        }
    }
    emit_(record);
}

void SqlFetcher::fetch(Record& record, const Clearance& clearance, const Scope& scope) {
    const Config& config = scope.config();
    const SourceSettings& settings =
        scope.database_settings(clearance.route, clearance.verdict.source);
    Job job{record, config, settings, table_for(settings, config),
            segments_of(clearance.route.url)};
    const Table& table = job.table;

    if (cut(clearance.route.url, '?').first.ends_with('/') && record.url.ends_with('/')) {
        if (!table.rows && !table.list) {
            not_configured("HTDBList or HTDBRows");
        }
        return table.rows ? stream(job, *table.rows) : list(job, *table.list);
    }
    if (!table.document) {
        not_configured("HTDBDoc");
    }
    // In a public URL, the slashes of a key are not escaped, so the extra segments belong to the
    // last key.
    const size_t used = table.document->highest_segment();
    if (clearance.route.aliased && used > 0 && job.segments.size() > used) {
        job.segments[used - 1] = join(std::span(job.segments).subspan(used - 1), "/");
    }
    read_document(job, *table.document);
}

void SqlFetcher::emit_part(Record& whole, Record part) {
    whole.parts = whole.parts.value_or(0) + 1;
    part.ticket = whole.ticket;
    part.part = whole.parts;
    part.depth = whole.depth;
    part.via = whole.url;
    std::ranges::copy(whole.access, std::back_inserter(part.access));
    if (whole.malformed_access() != nullptr && part.malformed_access() == nullptr) {
        part.unknown.push_back(*whole.malformed_access());
    }
    emit_(part);
}

// One query reads the whole listing, so no row can slip between two pages of it.
void SqlFetcher::list(const Job& job, const SqlQuery& query) {
    const size_t used = job.table.document ? job.table.document->highest_segment() : any_room;
    const size_t room = used - std::min(used, job.segments.size());
    std::vector<Link> links;
    std::vector<Link> pages;
    job.table.run(query, job.segments, [&](const Row& row) {
        if (links.size() == job.table.page_size) {
            Record page{.url = fmt::format("{}?page={}", job.record.url, pages.size() + 1),
                        .links = std::exchange(links, {})};
            end_listing(page, "it is a page of a listing");
            pages.push_back({page.url, LinkRel::part});
            emit_part(job.record, std::move(page));
        }
        const auto value = row.values.empty() ? std::nullopt : row.values.front();
        if (auto url = value ? url_for_value(job.record.url, *value, room) : std::nullopt) {
            links.push_back({std::move(*url), LinkRel::entry});
        }
    });
    std::ranges::move(pages, std::back_inserter(links));
    job.record.links = std::move(links);
    end_listing(job.record, "it lists rows");
}

void SqlFetcher::stream(const Job& job, const SqlQuery& query) {
    KeyCheck keys;
    job.table.run(query, job.segments, [&](const Row& row) {
        const auto value = url_column(row);
        auto url = value ? url_for_value(job.record.url, *value, 1) : std::nullopt;
        if (keys.accepts(url.value_or(""))) {
            Record part{.url = std::move(url).value_or("")};
            add_sections(part, row, job.config, job.settings);
            emit_part(job.record, std::move(part));
        }
    });
    job.record.warnings = keys.faults();
    end_listing(job.record, "it stands for the rows of a query");
}

void SqlFetcher::read_document(const Job& job, const SqlQuery& query) {
    size_t rows = 0;
    job.table.run(query, job.segments, [&](const Row& row) {
        if (++rows == 1) {
            add_row(job.record, row, job.config, job.settings);
        }
    });
    if (rows != 1) {
        job.record.status = status::not_found;
        job.record.links.reset();
        job.record.give_up(Op::remove,
                           because(code::http, fmt::format("HTDBDoc gives {}, not one, for {}",
                                                           counted(rows, "row"),
                                                           describe_segments(job.segments))));
    }
}

std::vector<std::string> stream_query(const Secret& address, const std::string& query,
                                      const Config& config, const SqlFetcher::Emit& emit) {
    KeyCheck keys;
    connect(parse_database_address(address), patience_of(config.settings))
        ->run({query}, {}, [&](const Row& row) {
            const std::string_view key = url_column(row).value_or("");
            Record record{.url = is_valid_utf8(key)
                                     ? std::string(key)
                                     : decode(key, config.settings.remote_charset).text};
            if (keys.accepts(record.url)) {
                add_sections(record, row, config, config.settings);
                add_fixed_access(record, config.settings);
                emit(record);
            }
        });
    return keys.faults();
}

}  // namespace ds
