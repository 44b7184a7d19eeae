// JSON that is no record, read with types. A value of another type is thrown as an Error.
#pragma once

#include <simdjson.h>

#include <optional>
#include <string>
#include <vector>

namespace ds {

// Valid as long as its reader is, and has read nothing else. Null counts as absent, and what is
// absent has no members and no items, and reads as empty, 0 or false.
class JsonValue {
public:
    JsonValue() = default;
    JsonValue(std::string_view key, simdjson::dom::element element);

    explicit operator bool() const { return element_.has_value(); }
    bool is_object() const { return element_ && element_->is_object(); }

    JsonValue operator[](std::string_view key) const;
    std::vector<JsonValue> items() const;
    // Each knows its key.
    std::vector<JsonValue> members() const;

    std::string_view key() const { return key_; }
    std::string_view view() const;
    std::string string() const { return std::string(view()); }
    int64_t integer() const;
    double number() const;
    bool boolean() const;
    std::string json() const { return element_ ? simdjson::minify(*element_) : "null"; }

private:
    template <class Value>
    Value as(std::string_view expected) const;

    std::string_view key_;
    std::optional<simdjson::dom::element> element_;
};

class JsonReader {
public:
    // Nothing if the text is not JSON.
    JsonValue read(std::string_view text);

private:
    simdjson::dom::parser parser_;
};

}  // namespace ds
