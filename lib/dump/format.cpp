#include "dump/format.hpp"

#include "base/base64.hpp"
#include "base/utf8.hpp"
#include "record/json.hpp"

namespace ds {

void write_bytes(JsonWriter& json, std::string_view key, std::string_view bytes) {
    if (is_valid_utf8(bytes)) {
        json.optional(key, bytes);
    } else {
        json.key(fmt::format("{}64", key)).base64(bytes);
    }
}

std::string read_bytes(const JsonValue& object, std::string_view key) {
    if (const JsonValue text = object[key]) {
        return text.string();
    }
    auto bytes = decode_base64(object[fmt::format("{}64", key)].view());
    if (!bytes) {
        fail("\"{}64\" must be base64", key);
    }
    return std::move(*bytes);
}

void write_date(JsonWriter& json, std::string_view key, std::optional<Time> time) {
    if (time) {
        json.member(key, format_rfc3339(*time));
    }
}

std::optional<Time> read_date(const JsonValue& value) {
    const auto time = value ? parse_rfc3339(value.view()) : std::nullopt;
    if (value && !time) {
        fail(R"("{}" must be a time such as "2030-01-31T08:00:00Z")", value.key());
    }
    return time;
}

void write_reason(JsonWriter& json, std::string_view key, const std::optional<Reason>& reason) {
    if (reason) {
        json.key(key).begin_object().member("stage", reason->stage).member("code", reason->code);
        json.member("message", valid_utf8(reason->message));
        json.optional("rule", valid_utf8(reason->rule)).end_object();
    }
}

std::optional<Reason> read_reason(const JsonValue& value) {
    return value ? std::optional(Reason{value["stage"].string(), value["code"].string(),
                                        value["message"].string(), value["rule"].string()})
                 : std::nullopt;
}

}  // namespace ds
