#include "record/json_value.hpp"

#include "base/error.hpp"

namespace ds {

JsonValue::JsonValue(std::string_view key, simdjson::dom::element element) : key_(key) {
    if (!element.is_null()) {
        element_ = element;
    }
}

template <class Value>
Value JsonValue::as(std::string_view expected) const {
    Value value{};
    if (element_ && element_->get(value) != simdjson::SUCCESS) {
        fail("\"{}\" must be {}", key_, expected);
    }
    return value;
}

JsonValue JsonValue::operator[](std::string_view key) const {
    if (element_) {
        for (const auto [name, value] : as<simdjson::dom::object>("an object")) {
            if (name == key) {
                return {name, value};
            }
        }
    }
    return {};
}

std::vector<JsonValue> JsonValue::items() const {
    std::vector<JsonValue> all;
    if (element_) {
        for (const simdjson::dom::element item : as<simdjson::dom::array>("an array")) {
            all.emplace_back(key_, item);
        }
    }
    return all;
}

std::vector<JsonValue> JsonValue::members() const {
    std::vector<JsonValue> all;
    if (element_) {
        for (const auto [name, value] : as<simdjson::dom::object>("an object")) {
            all.emplace_back(name, value);
        }
    }
    return all;
}

std::string_view JsonValue::view() const {
    return as<std::string_view>("a string");
}

int64_t JsonValue::integer() const {
    return as<int64_t>("a whole number");
}

double JsonValue::number() const {
    return as<double>("a number");
}

bool JsonValue::boolean() const {
    return as<bool>("true or false");
}

JsonValue JsonReader::read(std::string_view text) {
    simdjson::dom::element root;
    // An empty view may have a null pointer, which simdjson would give to memcpy.
    return !text.empty() && parser_.parse(text.data(), text.size()).get(root) == simdjson::SUCCESS
               ? JsonValue("the line", root)
               : JsonValue();
}

}  // namespace ds
