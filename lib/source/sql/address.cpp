#include "source/sql/address.hpp"

#include <libpq-fe.h>

#include "base/owner.hpp"
#include "base/strings.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

Dialect dialect_of(const std::string& type, const Location& where) {
    if (is_one_of(type, {"sqlite3", "sqlite"})) {
        return Dialect::sqlite;
    }
    if (is_one_of(type, {"pgsql", "postgres", "postgresql"})) {
        return Dialect::postgres;
    }
    if (!is_one_of(type, {"mysql", "mariadb"})) {
        where.reject("a database's address must start with sqlite3://, pgsql:// or mysql://");
    }
    return Dialect::mysql;
}

// Percent-encodes a value from a file or the environment, such as a password. A value that is a
// whole address is already encoded.
std::string quote_part(std::string_view value) {
    return contains(value, "://") ? std::string(value) : percent_encoded(value, EncodeSet("%/?@&"));
}

void read_server(std::string_view text, DatabaseAddress& address, const Location& where) {
    if (const size_t at = text.rfind('@'); at != std::string_view::npos) {
        const auto [user, password] = cut(text.substr(0, at), ':');
        address.user = percent_decoded(user);
        address.password = percent_decoded(password);
        text.remove_prefix(at + 1);
    }
    if (const size_t colon = text.rfind(':');
        colon != std::string_view::npos && !text.ends_with(']')) {
        address.port = to_number<uint16_t>(text.substr(colon + 1));
        if (!address.port) {
            where.reject(
                "the database's port is not a number; write / and ? in a password as %2F and %3F");
        }
        text = text.substr(0, colon);
    }
    const bool in_brackets = text.starts_with('[') && text.ends_with(']');
    address.host = percent_decoded(in_brackets ? text.substr(1, text.size() - 2) : text);
}

// These options are ignored, so that a DBAddr value can be copied to HTDBAddr. They either say how
// mnoGoSearch stores its own index, or choose a charset, and ds always asks for UTF-8.
bool is_indexer_option(std::string_view name) {
    return is_one_of(name, {"dbmode", "setnames", "trackquery", "deflate", "zint4", "debugsql"});
}

bool is_libpq_option(std::string_view name) {
    const Owner<PQconninfoOption, PQconninfoFree> options(PQconninfoParse("", nullptr));
    const PQconninfoOption* option = options.get();
    while (option != nullptr && option->keyword != nullptr && option->keyword != name) {
        ++option;
    }
    return option != nullptr && option->keyword != nullptr;
}

void check_option(std::string_view name, Dialect dialect, const Location& where) {
    const bool common = is_one_of(name, {"socket", "sslmode", "sslca", "sslcert", "sslkey"});
    if ((dialect != Dialect::sqlite && common) ||
        (dialect == Dialect::postgres && is_libpq_option(name))) {
        return;
    }
    // Do not print an odd name, because it may be the rest of a password that contains "?".
    if (!std::ranges::all_of(name, [](char c) { return is_alnum(c) || c == '_' || c == '-'; })) {
        where.reject("the database's options are malformed; write ? in a password as %3F");
    }
    where.reject("the database's address has the unknown option \"{}\"; {}", name,
                 dialect == Dialect::sqlite ? "SQLite takes none"
                 : dialect == Dialect::postgres
                     ? "PostgreSQL takes socket, sslca and the options of libpq"
                     : "MySQL takes socket, sslmode, sslca, sslcert and sslkey");
}

void read_options(std::string_view text, DatabaseAddress& address, const Location& where) {
    for (const std::string_view option : split(text, "&")) {
        const std::string name = lowered(cut(option, '=').first);
        if (!is_indexer_option(name)) {
            check_option(name, address.dialect, where);
            address.options[name] = percent_decoded(cut(option, '=').second);
        }
    }
}

// The values of sslmode are the same as in libpq. Giving sslca turns on verification of the server.
TlsMode tls_mode_of(const std::map<std::string, std::string>& options, const Location& where) {
    const bool has_authority = options.contains("sslca");
    const bool has_certificate = options.contains("sslcert") || options.contains("sslkey");
    const auto given = options.find("sslmode");
    if (given == options.end()) {
        return has_authority     ? TlsMode::verified
               : has_certificate ? TlsMode::required
                                 : TlsMode::none;
    }
    const std::string mode = lowered(given->second);
    if (!is_one_of(mode, {"disable", "prefer", "require", "verify-ca", "verify-full"})) {
        where.reject("sslmode must be disable, prefer, require, verify-ca or verify-full");
    }
    if (mode == "disable") {
        if (has_authority || has_certificate) {
            where.reject("sslmode=disable cannot be combined with sslca, sslcert or sslkey");
        }
        return TlsMode::none;
    }
    if (has_authority || mode.starts_with("verify")) {
        return TlsMode::verified;
    }
    return mode == "require" ? TlsMode::required : TlsMode::if_offered;
}

}  // namespace

DatabaseAddress parse_database_address(const Secret& address) {
    const std::string text = address.reveal(quote_part);
    const auto [type, rest] = cut(text, ':');
    DatabaseAddress result{.dialect = dialect_of(lowered(type), address.where)};

    auto [place, options] = cut(rest.substr(rest.starts_with("//") ? 2 : 0), '?');
    place.remove_suffix(place.ends_with('/') ? 1 : 0);
    if (result.dialect == Dialect::sqlite) {
        if (place.empty()) {
            address.where.reject("the database's address names no file");
        }
        result.name = std::filesystem::absolute(address.folder / percent_decoded(place));
    } else {
        read_server(cut(place, '/').first, result, address.where);
        result.name = percent_decoded(cut(place, '/').second);
    }
    read_options(options, result, address.where);
    if (result.dialect == Dialect::mysql) {
        result.tls = tls_mode_of(result.options, address.where);
    }
    return result;
}

}  // namespace ds
