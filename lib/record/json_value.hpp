// Reads JSON other than records, with type checks. Reading a value as the wrong type throws an
// Error.
#pragma once

#include <simdjson.h>

#include <optional>
#include <string>
#include <vector>

namespace ds {

// A value is valid until its reader is destroyed or reads another text. Null counts as absent. An
// absent value has no members and no items, and reads as empty, 0 or false.
class JsonValue {
public:
    JsonValue() = default;
    JsonValue(std::string_view key, simdjson::dom::element element);

    explicit operator bool() const { return element_.has_value(); }
    bool is_object() const { return element_ && element_->is_object(); }

    JsonValue operator[](std::string_view key) const;
    std::vector<JsonValue> items() const;
    // Returns the members of an object. key() gives the name of each.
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
    // Returns an absent value if the text is not JSON.
    JsonValue read(std::string_view text);

private:
    simdjson::dom::parser parser_;
};

}  // namespace ds
