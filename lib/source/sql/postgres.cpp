// Reads rows from PostgreSQL. A pooler such as PgBouncer hands the server's connection to another
// client after any transaction. So each query has a transaction of its own, which holds all its
// settings and is rolled back.
#include <libpq-fe.h>
#include <poll.h>

#include "base/owner.hpp"
#include "base/strings.hpp"
#include "source/sql/connection.hpp"

namespace ds {
namespace {

using namespace std::chrono_literals;
using Result = Owner<PGresult, PQclear>;

constexpr Oid bytea_type = 17;
constexpr Oid text_type = 25;
constexpr std::string_view untyped_parameter = "42P18";

std::string_view field_of(const Result& result, int field) {
    const char* text = PQresultErrorField(result.get(), field);
    return text != nullptr ? text : "";
}

// Returns true if a parameter does not fit its type, such as "abc" for an integer key. That only
// means that no row has this key.
bool is_impossible_value(const Result& result) {
    return field_of(result, PG_DIAG_SQLSTATE).starts_with("22") &&
           contains(field_of(result, PG_DIAG_CONTEXT), "portal parameter $");
}

// The server infers each parameter's type from its context. If the query failed because the server
// could not, this sets the parameter's type to text and returns true, so that the caller retries.
bool settle_type(const Result& failure, std::vector<Oid>& types) {
    const std::string_view digits = cut(field_of(failure, PG_DIAG_MESSAGE_PRIMARY), '$').second;
    const size_t number = to_number<size_t>(cut(digits, ' ').first).value_or(0);
    return field_of(failure, PG_DIAG_SQLSTATE) == untyped_parameter && number != 0 &&
           number <= types.size() && std::exchange(types[number - 1], text_type) != text_type;
}

[[noreturn]] void fail_for(const Result& failure) {
    const std::string_view state = field_of(failure, PG_DIAG_SQLSTATE);
    const std::string_view primary = field_of(failure, PG_DIAG_MESSAGE_PRIMARY);
    throw SqlError(fmt::format("PostgreSQL: {}",
                               primary.empty() ? PQresultErrorMessage(failure.get()) : primary),
                   state.starts_with("42") || state.starts_with("25") ? SqlError::Cause::query
                                                                      : SqlError::Cause::trouble);
}

class PostgresConnection : public Connection {
public:
    PostgresConnection(const DatabaseAddress& address, Patience patience)
        : silence_(patience.silence) {
        std::map<std::string, std::string> settings = address.options;
        if (auto socket = settings.extract("socket")) {
            settings["host"] = socket.mapped();
        }
        if (auto authority = settings.extract("sslca")) {
            settings.insert({{"sslrootcert", authority.mapped()}, {"sslmode", "verify-full"}});
        }
        settings.insert({{"host", address.host},
                         {"port", address.port ? std::to_string(*address.port) : ""},
                         {"user", address.user},
                         {"password", address.password},
                         {"dbname", address.name},
                         {"application_name", "ds-sql"},
                         {"client_encoding", "UTF8"},
                         {"connect_timeout", std::to_string(patience.connecting.count())}});
        std::vector<const char*> keys;
        std::vector<const char*> values;
        for (const auto& [key, value] : settings) {
            keys.push_back(key.c_str());
            values.push_back(value.c_str());
        }
        keys.push_back(nullptr);
        values.push_back(nullptr);

        handle_.reset(PQconnectdbParams(keys.data(), values.data(), 0));
        check(PQstatus(handle_.get()) == CONNECTION_OK ? 1 : 0);
        check(PQenterPipelineMode(handle_.get()));

        // A SQL_ASCII server converts nothing. With a UTF8 client it would only reject the values
        // that are not valid UTF-8.
        const char* encoding = PQparameterStatus(handle_.get(), "server_encoding");
        if (encoding != nullptr && std::string_view(encoding) == "SQL_ASCII") {
            preamble_.push_back("SET LOCAL client_encoding = 'SQL_ASCII'");
        }
    }

    void run(const SqlQuery& query, std::span<const std::string> values,
             const Visit& visit) override {
        std::vector<const char*> parameters;
        for (const std::string& value : values) {
            if (contains(value, std::string_view("\0", 1))) {
                return;  // no row can match, because PostgreSQL text never contains NUL
            }
            parameters.push_back(value.c_str());
        }
        std::vector<Oid>& types = types_.try_emplace(query.text, values.size()).first->second;
        Result failure = attempt(query.text, types, parameters, visit);
        while (failure && settle_type(failure, types)) {
            failure = attempt(query.text, types, parameters, visit);
        }
        if (failure && !is_impossible_value(failure)) {
            fail_for(failure);
        }
    }

private:
    void check(int succeeded) const {
        if (succeeded == 0) {
            throw SqlError(PQerrorMessage(handle_.get()), SqlError::Cause::trouble);
        }
    }

    // Runs the whole transaction in one round trip. Returns the first error, or null.
    Result attempt(const std::string& text, std::span<const Oid> types,
                   std::span<const char* const> parameters, const Visit& visit) {
        for (const char* command : preamble_) {
            send(command);
        }
        send(text.c_str(), types, parameters);
        send("ROLLBACK");
        check(PQpipelineSync(handle_.get()));

        Result failure;
        for (size_t i = 0; i < preamble_.size(); ++i) {
            receive(failure);
        }
        if (!failure) {
            check(PQsetSingleRowMode(handle_.get()));
        }
        receive(failure, visit);
        finish_pipeline(failure);

        // After an error, the server skips the ROLLBACK in the pipeline, so send another.
        if (PQtransactionStatus(handle_.get()) == PQTRANS_INERROR) {
            send("ROLLBACK");
            check(PQpipelineSync(handle_.get()));
            finish_pipeline(failure);
        }
        return failure;
    }

    void send(const char* command, std::span<const Oid> types = {},
              std::span<const char* const> parameters = {}) {
        check(PQsendQueryParams(handle_.get(), command, static_cast<int>(parameters.size()),
                                types.data(), parameters.data(), nullptr, nullptr, 0));
    }

    // Takes the results of one command.
    void receive(Result& failure, const Visit& visit = {}) {
        std::vector<std::string> names;
        while (Result result = next_result()) {
            const ExecStatusType status = PQresultStatus(result.get());
            if (status == PGRES_SINGLE_TUPLE) {
                deliver(result.get(), names, visit);
            } else if (status == PGRES_COPY_OUT || status == PGRES_COPY_IN) {
                throw SqlError("PostgreSQL: COPY is not supported; use a query such as SELECT",
                               SqlError::Cause::query);
            } else if (status == PGRES_FATAL_ERROR && ends_connection(result)) {
                fail_for(result);
            } else if (status == PGRES_FATAL_ERROR && !failure) {
                failure = std::move(result);
            }
        }
    }

    bool ends_connection(const Result& error) const {
        return PQstatus(handle_.get()) != CONNECTION_OK ||
               field_of(error, PG_DIAG_SEVERITY_NONLOCALIZED) != "ERROR";
    }

    // Takes the results of the closing ROLLBACK and of the synchronisation point.
    void finish_pipeline(Result& failure) {
        receive(failure);
        check(PQresultStatus(next_result().get()) == PGRES_PIPELINE_SYNC ? 1 : 0);
    }

    // Waits for the next result with a timeout. libpq alone would wait forever for a stalled
    // server.
    Result next_result() {
        while (PQisBusy(handle_.get()) != 0) {
            pollfd socket{PQsocket(handle_.get()), POLLIN, 0};
            if (poll(&socket, 1, static_cast<int>(std::min(silence_, Seconds(24h)) / 1ms)) == 0) {
                throw SqlError("PostgreSQL: no answer within DocTimeOut", SqlError::Cause::trouble);
            }
            check(PQconsumeInput(handle_.get()));
        }
        return Result(PQgetResult(handle_.get()));
    }

    static void deliver(const PGresult* result, std::vector<std::string>& names,
                        const Visit& visit) {
        const int columns = PQnfields(result);
        for (int column = static_cast<int>(names.size()); column < columns; ++column) {
            names.emplace_back(PQfname(result, column));
        }
        std::vector<Owner<unsigned char, PQfreemem>> binaries;
        std::vector<std::optional<std::string_view>> row;
        for (int column = 0; column < columns; ++column) {
            const char* text = PQgetvalue(result, 0, column);
            auto size = static_cast<size_t>(PQgetlength(result, 0, column));
            if (PQftype(result, column) == bytea_type) {
                binaries.emplace_back(
                    PQunescapeBytea(reinterpret_cast<const unsigned char*>(text), &size));
                text = reinterpret_cast<const char*>(binaries.back().get());
            }
            row.push_back(PQgetisnull(result, 0, column) != 0
                              ? std::nullopt
                              : std::optional(std::string_view(text, size)));
        }
        visit({names, row});
    }

    Seconds silence_;
    Owner<PGconn, PQfinish> handle_;
    std::vector<const char*> preamble_{"BEGIN READ ONLY", "SET LOCAL DateStyle = ISO"};
    StringMap<std::vector<Oid>> types_;  // the types of each query's parameters, by query text
};

}  // namespace

std::unique_ptr<Connection> connect_postgres(const DatabaseAddress& address, Patience patience) {
    return std::make_unique<PostgresConnection>(address, patience);
}

}  // namespace ds
