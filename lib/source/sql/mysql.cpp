#include <mariadb/mysql.h>

#include "base/owner.hpp"
#include "base/strings.hpp"
#include "source/sql/connection.hpp"

namespace ds {
namespace {

constexpr size_t first_column_bytes = 256;

const char* or_null(const std::string& text) {
    return text.empty() ? nullptr : text.c_str();
}

[[noreturn]] void fail_with(const char* message, std::string_view state) {
    const bool wrong = state.starts_with("42") || state.starts_with("25");
    throw SqlError(fmt::format("MySQL: {}", *message == '\0' ? "the connection was lost" : message),
                   wrong ? SqlError::Cause::query : SqlError::Cause::trouble);
}

// Receives every column as text, so that no number passes through a narrower type.
class Prepared {
public:
    Prepared(MYSQL* connection, const std::string& text) : statement_(mysql_stmt_init(connection)) {
        check(mysql_stmt_prepare(statement_.get(), text.data(), text.size()));
        const Owner<MYSQL_RES, mysql_free_result> columns(
            mysql_stmt_result_metadata(statement_.get()));
        while (const MYSQL_FIELD* field = columns ? mysql_fetch_field(columns.get()) : nullptr) {
            if (field->type == MYSQL_TYPE_TIMESTAMP && equals_nocase(field->name, date_column)) {
                local_date_ = names_.size();
            }
            names_.emplace_back(field->name);
        }
        columns_.resize(names_.size());
        binds_.resize(names_.size());
        row_.resize(names_.size());
    }

    void run(std::span<const std::string> values, const Connection::Visit& visit) {
        if (values.size() != mysql_stmt_param_count(statement_.get())) {
            fail_with("a query must not use ? placeholders; write $1 instead", "42");
        }
        std::vector<MYSQL_BIND> parameters(values.size());
        for (size_t i = 0; i < values.size(); ++i) {
            parameters[i].buffer_type = MYSQL_TYPE_STRING;
            parameters[i].buffer = const_cast<char*>(values[i].data());
            parameters[i].buffer_length = values[i].size();
        }
        check(mysql_stmt_bind_param(statement_.get(), parameters.data()));
        check(mysql_stmt_execute(statement_.get()));
        bind_columns();
        while (fetch()) {
            visit({names_, row_});
        }
    }

    // Returns the index of the date column, if the server gives that column in its own time zone.
    std::optional<size_t> local_date() const { return local_date_; }

private:
    struct Column {
        std::string buffer = std::string(first_column_bytes, '\0');
        unsigned long length = 0;
        my_bool is_null = 0;
    };

    void check(int failed) const {
        if (failed != 0) {
            fail_with(mysql_stmt_error(statement_.get()), mysql_stmt_sqlstate(statement_.get()));
        }
    }

    // Binding makes the library forget the current row, so it is done only between rows.
    void bind_columns() {
        for (size_t i = 0; i < columns_.size(); ++i) {
            binds_[i].buffer_type = MYSQL_TYPE_STRING;
            binds_[i].buffer = columns_[i].buffer.data();
            binds_[i].buffer_length = columns_[i].buffer.size();
            binds_[i].length = &columns_[i].length;
            binds_[i].is_null = &columns_[i].is_null;
        }
        check(mysql_stmt_bind_result(statement_.get(), binds_.data()));
    }

    bool fetch() {
        const int result = mysql_stmt_fetch(statement_.get());
        if (result == MYSQL_NO_DATA) {
            return false;
        }
        check(result == MYSQL_DATA_TRUNCATED ? 0 : result);
        bool grown = false;
        for (size_t i = 0; i < columns_.size(); ++i) {
            Column& column = columns_[i];
            if (column.is_null == 0 && column.length > column.buffer.size()) {
                column.buffer.resize(column.length);
                binds_[i].buffer = column.buffer.data();
                binds_[i].buffer_length = column.buffer.size();
                grown = true;
                check(mysql_stmt_fetch_column(statement_.get(), &binds_[i],
                                              static_cast<unsigned>(i), 0));
            }
            row_[i] = column.is_null != 0
                          ? std::nullopt
                          : std::optional(std::string_view(column.buffer.data(), column.length));
        }
        if (grown) {
            bind_columns();
        }
        return true;
    }

    Owner<MYSQL_STMT, mysql_stmt_close> statement_;
    std::vector<std::string> names_;
    std::optional<size_t> local_date_;
    std::vector<Column> columns_;
    std::vector<MYSQL_BIND> binds_;
    std::vector<std::optional<std::string_view>> row_;
};

class MysqlSession {
public:
    MysqlSession(const DatabaseAddress& address, Patience patience) : handle_(mysql_init(nullptr)) {
        const char* socket = option_of(address, "socket");
        set(MYSQL_OPT_CONNECT_TIMEOUT, static_cast<unsigned>(patience.connecting.count()));
        set(MYSQL_OPT_READ_TIMEOUT, static_cast<unsigned>(patience.silence.count()));
        set(MYSQL_OPT_LOCAL_INFILE, 0U);
        mysql_options(handle_.get(), MYSQL_SET_CHARSET_NAME, "utf8mb4");
        if (address.port && socket == nullptr) {
            set(MYSQL_OPT_PROTOCOL, static_cast<unsigned>(MYSQL_PROTOCOL_TCP));
        }
        ask_for_tls(address);

        if (mysql_real_connect(handle_.get(), or_null(address.host), or_null(address.user),
                               or_null(address.password), or_null(address.name),
                               address.port.value_or(0), socket, 0) == nullptr) {
            fail_with(mysql_error(handle_.get()), {});
        }
        // Unless it is told to verify the server, the library silently falls back to plain text.
        if (address.tls >= TlsMode::required && mysql_get_ssl_cipher(handle_.get()) == nullptr) {
            fail_with("the address requires TLS, and the server does not offer it", {});
        }
        // Without the longer timeout, the server hangs up when the pipeline stalls for a minute.
        if (mysql_query(handle_.get(), "SET SESSION TRANSACTION READ ONLY") != 0 ||
            mysql_query(handle_.get(), "SET SESSION net_write_timeout = 86400") != 0) {
            fail_with(mysql_error(handle_.get()), {});
        }
    }

    MysqlSession(const MysqlSession&) = delete;
    MysqlSession& operator=(const MysqlSession&) = delete;
    // The connection is closed first, or closing a statement would read all its remaining rows.
    ~MysqlSession() { handle_.reset(); }

    Prepared& prepare(const std::string& text) {
        return prepared_.try_emplace(text, handle_.get(), text).first->second;
    }

private:
    static const char* option_of(const DatabaseAddress& address, const std::string& name) {
        const auto found = address.options.find(name);
        return found == address.options.end() ? nullptr : found->second.c_str();
    }

    template <class Value>
    void set(mysql_option name, Value value) {
        mysql_options(handle_.get(), name, &value);
    }

    void ask_for_tls(const DatabaseAddress& address) {
        if (address.tls != TlsMode::none) {
            mysql_ssl_set(handle_.get(), option_of(address, "sslkey"),
                          option_of(address, "sslcert"), option_of(address, "sslca"), nullptr,
                          nullptr);
        }
        set(MYSQL_OPT_SSL_ENFORCE, static_cast<my_bool>(address.tls != TlsMode::none));
        set(MYSQL_OPT_SSL_VERIFY_SERVER_CERT,
            static_cast<my_bool>(address.tls == TlsMode::verified));
    }

    Owner<MYSQL, mysql_close> handle_;
    StringMap<Prepared> prepared_;
};

// Converts the server's local times to UTC by asking the server, which alone knows the rules of its
// time zone. Setting the session to UTC would be simpler, but then NOW() would differ from the
// application's, and queries would select other rows.
class ServerZone {
public:
    ServerZone(const DatabaseAddress& address, Patience patience) : session_(address, patience) {}

    // Converts a local time such as "2030-01-31 09:00:00" to seconds since 1970.
    std::optional<int64_t> to_seconds(std::string_view local) {
        const std::optional<Time> as_utc = parse_rfc3339(local);
        if (!as_utc) {
            return std::nullopt;
        }
        const std::string day(cut(local, ' ').first);
        const auto [known, is_new] = steady_offsets_.try_emplace(day);
        if (is_new) {
            const auto first = offset_at(day + " 00:00:00");
            known->second = first == offset_at(day + " 23:59:59") ? first : std::nullopt;
        }
        const auto offset =
            known->second ? known->second : offset_at(std::string(cut(local, '.').first));
        return offset ? std::optional(to_unix(*as_utc) - *offset) : std::nullopt;
    }

private:
    std::optional<int64_t> offset_at(const std::string& local) {
        std::optional<int64_t> offset;
        session_
            .prepare(
                "SELECT CAST(TIMESTAMPDIFF(SECOND, '1970-01-01', ?) - UNIX_TIMESTAMP(?) AS SIGNED)")
            .run(std::array{local, local}, [&](const Row& row) {
                offset = to_number<int64_t>(row.values.front().value_or(""));
            });
        return offset;
    }

    // A separate session, because a session that is streaming rows cannot run another query.
    MysqlSession session_;
    StringMap<std::optional<int64_t>> steady_offsets_;  // by day; empty if clocks change that day
};

class MysqlConnection : public Connection {
public:
    MysqlConnection(const DatabaseAddress& address, Patience patience)
        : address_(address), patience_(patience), session_(address, patience) {}

    void run(const SqlQuery& query, std::span<const std::string> values,
             const Visit& visit) override {
        Prepared& prepared = session_.prepare(query.text);
        const std::optional<size_t> date = prepared.local_date();
        if (!date) {
            return prepared.run(values, visit);
        }
        if (!zone_) {
            zone_ = std::make_unique<ServerZone>(address_, patience_);
        }
        prepared.run(values, [&, place = *date](const Row& row) {
            std::vector columns(row.values.begin(), row.values.end());
            const auto seconds = zone_->to_seconds(columns[place].value_or(""));
            const std::string text = std::to_string(seconds.value_or(0));
            columns[place] = seconds ? std::optional<std::string_view>(text) : std::nullopt;
            visit({row.names, columns});
        });
    }

private:
    DatabaseAddress address_;
    Patience patience_;
    MysqlSession session_;
    std::unique_ptr<ServerZone> zone_;
};

}  // namespace

std::unique_ptr<Connection> connect_mysql(const DatabaseAddress& address, Patience patience) {
    return std::make_unique<MysqlConnection>(address, patience);
}

}  // namespace ds
