#include "source/sql/rows.hpp"

#include "base/utf8.hpp"
#include "record/json.hpp"
#include "response/raw_response.hpp"

namespace ds {
namespace {

// Turns the four characters \r\n into real line ends in the headers. Only MySQL does so itself in a
// string literal.
void unspell_line_ends(std::string& text) {
    constexpr std::string_view spelled = R"(\r\n)";
    const size_t head = text.find(R"(\r\n\r\n)");
    if (head == std::string::npos || head > text.find('\n')) {
        return;
    }
    for (size_t at = head + spelled.size(); at != std::string::npos; at = text.rfind(spelled, at)) {
        text.replace(at, spelled.size(), "\r\n");
    }
}

bool is_access_column(const std::string& name) {
    return equals_nocase(name, "access");
}

void add_access(Record& record, std::string_view text) {
    if (auto gates = parse_access(text)) {
        std::ranges::move(*gates, std::back_inserter(record.access));
    } else if (record.malformed_access() == nullptr) {
        JsonWriter(record.unknown.emplace_back(Unknown{"access"}).json).value(valid_utf8(text));
    }
}

void add_http(Record& record, const Row& row, const Config& config,
              const SourceSettings& settings) {
    std::string text(row.values.front().value_or(""));
    unspell_line_ends(text);
    for (size_t i = 1; i < row.values.size(); ++i) {
        const std::optional<std::string_view>& value = row.values[i];
        if (!is_access_column(row.names[i])) {
            text.append("\r\n").append(value.value_or(""));
        } else if (value) {
            add_access(record, *value);
        }
    }
    auto response = parse_raw_response(text, config.max_doc_size);
    if (!response) {
        response = {
            .status = status::unavailable,
            .failure = because(code::malformed,
                               "the row starts with HTTP/ but is not a valid HTTP response; "
                               "an empty line or column must end the headers")};
    }
    add_response(record, std::move(*response), config, settings);
}

// Returns true if the first column starts with a status line. A column named "title" is exempt,
// because a title may start with "HTTP/" too.
bool is_response(const Row& row) {
    const std::string_view text = row.values.empty() ? "" : row.values.front().value_or("");
    return text.starts_with("HTTP/") && to_number<int>(cut(text, ' ').second.substr(0, 3)) &&
           !equals_nocase(row.names.front(), "title");
}

// Parses seconds since 1970, or a timestamp. A timestamp without an offset is in UTC.
std::optional<Time> time_of(std::string_view text) {
    constexpr double latest = 253402300799;
    if (const auto seconds = to_number<double>(text)) {
        return *seconds >= 0 && *seconds <= latest
                   ? std::optional(from_unix(static_cast<int64_t>(*seconds)))
                   : std::nullopt;
    }
    // PostgreSQL writes an offset as +09 or +05:30, and for a zone's early years as -00:44:30.
    const size_t sign = text.find_first_of("+-", std::string_view("2030-01-31 08:00").size());
    const auto offset = split(text.substr(std::min(sign, text.size())), ":");
    if (offset.size() != 3) {
        return parse_rfc3339(text);
    }
    const auto time = parse_rfc3339(text.substr(0, text.rfind(':')));
    const Seconds more(to_number<int>(offset.back()).value_or(0));
    return time ? std::optional(text[sign] == '-' ? *time + more : *time - more) : std::nullopt;
}

std::string text_of(std::string_view bytes, Record& record, const Config& config,
                    const SourceSettings& settings) {
    if (bytes.size() > config.max_doc_size) {
        bytes = utf8_prefix(bytes, config.max_doc_size);
        record.truncated = true;
    }
    // The drivers give UTF-8 where the database knows the charset. Other columns hold whatever was
    // put into them.
    if (is_valid_utf8(bytes)) {
        return std::string(bytes);
    }
    Decoded decoded = decode(bytes, settings.remote_charset);
    if (decoded.errors > 0) {
        record.warnings.push_back(fmt::format("a column is not valid {}; set RemoteCharset",
                                              settings.remote_charset.name));
    }
    return std::move(decoded.text);
}

}  // namespace

std::optional<std::string_view> url_column(const Row& row) {
    const auto name = std::ranges::find_if(
        row.names, [](const std::string& column) { return equals_nocase(column, "url"); });
    if (name == row.names.end()) {
        throw SqlError(
            "the query has no column \"url\"; give the key column that name, "
            "as in SELECT id AS url",
            SqlError::Cause::query);
    }
    return row.values[static_cast<size_t>(name - row.names.begin())];
}

void add_sections(Record& record, const Row& row, const Config& config,
                  const SourceSettings& settings) {
    Fields fields;
    int64_t code = status::ok;
    for (size_t i = 0; i < row.values.size(); ++i) {
        const std::string& name = row.names[i];
        const std::optional<std::string_view>& value = row.values[i];
        if (!value || equals_nocase(name, "url")) {
            continue;
        }
        // A column named "status" is an HTTP status only if it holds such a number. Otherwise it is
        // an ordinary section.
        if (const auto number =
                equals_nocase(name, "status") ? to_number<int64_t>(*value) : std::nullopt;
            number >= 100 && number < 600) {
            code = *number;
        } else if (equals_nocase(name, date_column)) {
            record.modified = time_of(*value);
        } else if (is_access_column(name)) {
            add_access(record, *value);
        } else {
            add_value(fields, valid_utf8(name), text_of(*value, record, config, settings));
        }
    }

    record.status = code;
    record.lang = record.lang.empty() ? settings.default_lang : record.lang;
    if (code / 100 == 2) {
        if (fields.empty()) {
            record.warnings.emplace_back("all its columns are NULL");
        }
        record.fields = std::move(fields);
    } else if (code == status::not_modified) {
        record.op = Op::keep;
    } else {
        record.give_up(is_transient(code) ? Op::keep : Op::remove,
                       because(code::http, fmt::format("its row has status {}", code)));
    }
}

void add_row(Record& record, const Row& row, const Config& config, const SourceSettings& settings) {
    if (is_response(row)) {
        add_http(record, row, config, settings);
    } else {
        add_sections(record, row, config, settings);
    }
}

}  // namespace ds
