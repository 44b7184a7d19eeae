#include "sql/address.hpp"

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
        where.reject("a database's address starts with sqlite3://, pgsql:// or mysql://");
    }
    return Dialect::mysql;
}

// A password from a file or the environment is not escaped, unless it comes within a whole address.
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
    address.host = percent_decoded(text.starts_with('[') ? text.substr(1, text.size() - 2) : text);
}

}  // namespace

DatabaseAddress parse_database_address(const Secret& address) {
    const std::string text = address.reveal(quote_part);
    const auto [type, rest] = cut(text, ':');
    DatabaseAddress result{.dialect = dialect_of(lowered(type), address.where)};

    auto [place, options] = cut(rest.substr(rest.starts_with("//") ? 2 : 0), '?');
    place.remove_suffix(place.ends_with('/') ? 1 : 0);
    for (const std::string_view option : split(options, "&")) {
        result.options[lowered(cut(option, '=').first)] = percent_decoded(cut(option, '=').second);
    }
    if (result.dialect == Dialect::sqlite) {
        result.name = std::filesystem::absolute(address.folder / percent_decoded(place));
        return result;
    }
    read_server(cut(place, '/').first, result, address.where);
    result.name = percent_decoded(cut(place, '/').second);
    return result;
}

}  // namespace ds
