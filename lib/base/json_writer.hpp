// Appends compact JSON to a string.
#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>

namespace ds {

// Strings must be valid UTF-8.
class JsonWriter {
public:
    explicit JsonWriter(std::string& out) : out_(out) {}

    JsonWriter& begin_object() { return open('{'); }
    JsonWriter& end_object() { return close('}'); }
    JsonWriter& begin_array() { return open('['); }
    JsonWriter& end_array() { return close(']'); }

    JsonWriter& key(std::string_view name);
    JsonWriter& value(std::string_view text);
    JsonWriter& value(double number);
    JsonWriter& base64(std::string_view bytes);

    // Writes a value that is already encoded as JSON.
    JsonWriter& raw(std::string_view json);

    template <std::integral Integer>
    JsonWriter& value(Integer number) {
        if constexpr (std::same_as<Integer, bool>) {
            return raw(number ? "true" : "false");
        } else {
            return raw(std::to_string(number));
        }
    }

    template <class Value>
    JsonWriter& member(std::string_view name, const Value& content) {
        return key(name).value(content);
    }

    // Both overloads write a member only if its value is not empty or absent.
    JsonWriter& optional(std::string_view name, std::string_view text) {
        return text.empty() ? *this : member(name, text);
    }

    template <class Value>
    JsonWriter& optional(std::string_view name, const std::optional<Value>& content) {
        return content ? member(name, *content) : *this;
    }

private:
    JsonWriter& open(char bracket);
    JsonWriter& close(char bracket);
    void separate();

    std::string& out_;
    bool after_value_ = false;
};

}  // namespace ds
