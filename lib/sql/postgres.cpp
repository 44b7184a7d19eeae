#include <libpq-fe.h>
#include <poll.h>

#include "base/owner.hpp"
#include "base/strings.hpp"
#include "sql/connection.hpp"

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

// Such as "abc" for an integer key. No row has that key.
bool is_impossible_value(const Result& result) {
    return field_of(result, PG_DIAG_SQLSTATE).starts_with("22") &&
           contains(field_of(result, PG_DIAG_CONTEXT), "portal parameter $");
}

class PostgresConnection : public Connection {
public:
    PostgresConnection(const DatabaseAddress& address, Patience patience)
        : silence_(patience.silence) {
        std::map<std::string, std::string> settings = address.options;
        if (auto socket = settings.extract("socket")) {
            settings["host"] = socket.mapped();
        }
        std::erase_if(settings, [](const auto& setting) {
            return is_one_of(setting.first, {"dbmode", "setnames"});
        });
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
        check(PQsendQuery(handle_.get(),
                          "SET default_transaction_read_only = on; SET DateStyle = ISO"));
        require_success(last_result());
    }

    void run(const SqlQuery& query, std::span<const std::string> values,
             const Visit& visit) override {
        std::vector<const char*> parameters;
        for (const std::string& value : values) {
            if (contains(value, std::string_view("\0", 1))) {
                return;  // no text there has this byte
            }
            parameters.push_back(value.c_str());
        }
        check(PQsendQueryPrepared(handle_.get(), prepare(query).c_str(),
                                  static_cast<int>(parameters.size()), parameters.data(), nullptr,
                                  nullptr, 0));
        check(PQsetSingleRowMode(handle_.get()));

        std::vector<std::string> names;
        while (const Result result = next_result()) {
            if (PQresultStatus(result.get()) == PGRES_SINGLE_TUPLE) {
                deliver(result.get(), names, visit);
            } else if (!is_impossible_value(result)) {
                require_success(result);
            }
        }
    }

private:
    void check(int succeeded) const {
        if (succeeded == 0) {
            throw SqlError(PQerrorMessage(handle_.get()), SqlError::Cause::trouble);
        }
    }

    static void require_success(const Result& result) {
        const ExecStatusType status = PQresultStatus(result.get());
        if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) {
            const std::string_view state = field_of(result, PG_DIAG_SQLSTATE);
            const std::string_view primary = field_of(result, PG_DIAG_MESSAGE_PRIMARY);
            throw SqlError(
                fmt::format("PostgreSQL: {}",
                            primary.empty() ? PQresultErrorMessage(result.get()) : primary),
                state.starts_with("42") || state.starts_with("25") ? SqlError::Cause::query
                                                                   : SqlError::Cause::trouble);
        }
    }

    // libpq itself would wait for ever for a server that has stopped.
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

    Result last_result() {
        Result last;
        while (Result result = next_result()) {
            last = std::move(result);
        }
        return last;
    }

    // The server infers each parameter's type from its place. Where it cannot, it is text.
    const std::string& prepare(const SqlQuery& query) {
        const auto [entry, is_new] =
            names_.try_emplace(query.text, fmt::format("ds{}", names_.size()));
        std::vector<Oid> types(query.parameters.size());
        while (is_new) {
            check(PQsendPrepare(handle_.get(), entry->second.c_str(), query.text.c_str(),
                                static_cast<int>(types.size()), types.data()));
            const Result result = last_result();
            const std::string_view digits =
                cut(field_of(result, PG_DIAG_MESSAGE_PRIMARY), '$').second;
            const size_t number = to_number<size_t>(cut(digits, ' ').first).value_or(0);
            if (field_of(result, PG_DIAG_SQLSTATE) != untyped_parameter || number == 0 ||
                number > types.size() || std::exchange(types[number - 1], text_type) == text_type) {
                require_success(result);
                break;
            }
        }
        return entry->second;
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
    StringMap<std::string> names_;  // of the prepared statements, by their text
};

}  // namespace

std::unique_ptr<Connection> connect_postgres(const DatabaseAddress& address, Patience patience) {
    return std::make_unique<PostgresConnection>(address, patience);
}

}  // namespace ds
