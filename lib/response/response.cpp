#include "response/response.hpp"

#include "base/utf8.hpp"
#include "record/json.hpp"
#include "response/media_type.hpp"
#include "response/unread.hpp"
#include "scope/robots_directives.hpp"
#include "url/identity.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

constexpr size_t most_headers = 1000;

std::string describe_status(int64_t code) {
    const std::string answer = fmt::format("the answer has status {}", code);
    if (code == status::partial) {
        return answer + ": it is only a part of what was asked for";
    }
    return code == status::unauthorized ? answer + ": it wants a login, or refuses the one given"
                                        : answer;
}

// A server may add a noindex header to a document that has not changed.
void add_unchanged(Record& record, const SourceSettings& settings) {
    record.op = Op::keep;
    const RobotsDirectives directives =
        read_robots_directives({}, record.headers, settings.agent_name());
    if (settings.obeys_robots_meta() && directives.noindex && !is_guide(record.kind)) {
        record.follow = record.follow && !directives.nofollow;
        record.give_up(Op::remove, noindex_reason());
    }
}

}  // namespace

void Response::add_header_line(std::string_view line) {
    if (line.starts_with("HTTP/")) {
        status = to_number<int64_t>(cut(line, ' ').second.substr(0, 3)).value_or(0);
        headers.clear();
        return;
    }
    const auto [given, value] = cut(line, ':');
    const std::string name = lowered(given);
    sets_cookie = sets_cookie || name == "set-cookie";
    if (contains(line, ":") && !name.empty() && !is_space(name.front()) &&
        !name.starts_with("set-cookie") && headers.size() < most_headers) {
        // The bytes of a Location must be kept, whatever their charset, so they are
        // percent-encoded.
        add_value(headers, valid_utf8(name),
                  name == "location" ? percent_encoded(trim(value), control_set)
                                     : valid_utf8(trim(value)));
    }
}

std::string Response::codings() const {
    const Field* field = find_field(headers, "content-encoding");
    return field == nullptr ? "" : join(field->values, ",");
}

Response broken_off(std::string_view where) {
    return {.status = status::unavailable,
            .failure = because(code::network, fmt::format("the answer broke off {}", where))};
}

std::optional<std::string> Response::redirect_from(std::string_view url) const {
    const std::string_view location = first_value(headers, "location");
    if (status / 100 != 3 || status == status::not_modified || location.empty()) {
        return std::nullopt;
    }
    const auto base = parse_url(url);
    return normalise(location, base ? &*base : nullptr);
}

std::optional<Seconds> Response::retry_after(Time time) const {
    const std::string_view text = first_value(headers, "retry-after");
    if (const auto seconds = to_number<uint32_t>(text)) {
        return Seconds(*seconds);
    }
    const auto date = parse_http_date(text);
    return date ? std::optional(std::clamp(*date - time, Seconds(0), Seconds(UINT32_MAX)))
                : std::nullopt;
}

// Even a refusal is transient, because an expired login or a broken proxy looks like one.
bool is_transient(int64_t code) {
    constexpr int64_t accepted = 202;
    constexpr std::array<int64_t, 10> lasting{301, 302, 303, 304, 307, 308, 404, 410, 414, 451};
    return code / 100 == 2 ? code == accepted || code == status::partial
                           : std::ranges::count(lasting, code) == 0;
}

void add_body(Record& record, std::string bytes, bool truncated) {
    record.truncated = truncated;
    if (truncated) {
        record.warnings.push_back(
            fmt::format("only the first {} bytes were read (MaxDocSize)", bytes.size()));
        // Drop a character that was cut in half, so that the text stays valid UTF-8 and is not
        // written as base64.
        size_t start = bytes.size();
        while (start > 0 && bytes.size() - start < 3 && is_continuation(bytes[start - 1])) {
            --start;
        }
        if (start > 0 && !is_valid_utf8(bytes) && is_valid_utf8({bytes.data(), start - 1})) {
            bytes.resize(start - 1);
        }
    }
    record.set_body(std::move(bytes));
}

void add_redirect(Record& record, std::string target) {
    if (target == record.url) {
        return record.give_up(Op::keep, because(code::http, "it redirects to itself"));
    }
    record.give_up(Op::remove, because(code::redirect, "it redirects to " + target));
    record.links = {{.url = std::move(target), .rel = LinkRel::redirect}};
}

void add_response(Record& record, Response response, const Config& config,
                  const SourceSettings& settings) {
    record.status = response.status;
    record.fetched = now();
    if (response.failure) {
        // Only a refusal by ds itself is final.
        const bool final = is_one_of(response.failure->code, {code::address, code::scope});
        return record.give_up(final ? Op::remove : Op::keep, std::move(*response.failure));
    }
    auto target = response.redirect_from(record.url);
    record.headers = std::move(response.headers);
    if (response.status == status::not_modified) {
        return add_unchanged(record, settings);
    }

    record.etag = first_value(record.headers, "etag");
    record.modified = parse_http_date(first_value(record.headers, "last-modified"));
    if (response.open_ended) {
        // Drop the validators. With them, the next run would get a 304 and keep what may be half a
        // page.
        record.etag.clear();
        record.modified.reset();
    }
    if (target) {
        return add_redirect(record, std::move(*target));
    }
    if (const bool passing = is_transient(response.status) || response.status / 100 == 3;
        passing || response.status / 100 != 2) {
        return record.give_up(
            passing ? Op::keep : Op::remove,
            response.refusal.value_or(because(code::http, describe_status(response.status))));
    }
    if (response.unread_size) {
        add_unread_body(record, std::move(response.body), *response.unread_size);
    } else {
        add_body(record, std::move(response.body), response.truncated);
    }
    const std::string_view declared = first_value(record.headers, "content-type");
    assign_type(
        record,
        settings.use_remote_type || protocol_of(record.url) == Protocol::news ? declared : "",
        config, settings);
}

}  // namespace ds
