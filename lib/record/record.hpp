// The record that the stages pass to each other; ds-record(5) gives the meaning of each key.
// An empty string stands for an absent key.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/names.hpp"
#include "base/time.hpp"

namespace ds {

enum class Op { put, remove, keep };
inline constexpr auto op_names = names_for<Op>("put", "delete", "keep");

// A key that ds does not know, with its value as JSON.
struct Unknown {
    std::string key;
    std::string json;

    bool operator==(const Unknown&) const = default;
};

// A section with its text, or a header with its values.
struct Field {
    std::string name;
    std::vector<std::string> values;
    bool array = false;  // written as an array even with one value

    bool operator==(const Field&) const = default;
};

using Fields = std::vector<Field>;

const Field* find_field(const Fields& fields, std::string_view name);

// The field's first value, or nothing.
std::string_view first_value(const Fields& fields, std::string_view name);
void add_value(Fields& fields, std::string_view name, std::string value);

// The values of `rel` that ds acts on.
namespace rel {
constexpr std::string_view canonical = "canonical";
constexpr std::string_view entry = "entry";  // of a folder
constexpr std::string_view feed = "feed";
constexpr std::string_view listed = "listed";  // in a sitemap
constexpr std::string_view nofollow = "nofollow";
constexpr std::string_view redirect = "redirect";
constexpr std::string_view robots = "robots";
constexpr std::string_view sitemap = "sitemap";
}  // namespace rel

struct Link {
    std::string url;
    std::string rel;
    std::string text;
    std::string etag;  // the target's present validator, where a listing knows it
    std::vector<Unknown> unknown;

    bool operator==(const Link&) const = default;
};

struct Reason {
    std::string stage;
    std::string code;
    std::string message;
    std::string rule;

    bool operator==(const Reason&) const = default;

    // The message, behind the rule's place if there is one.
    std::string text() const { return rule.empty() ? message : rule + ": " + message; }
};

struct Record {
    std::string url;
    Op op = Op::put;
    bool follow = true;
    std::string ticket;
    std::optional<int64_t> depth;
    std::string via;
    std::string rel;

    std::optional<int64_t> status;
    std::string type;
    std::string charset;
    std::string lang;
    std::string etag;
    std::optional<Time> modified;
    std::optional<Time> fetched;
    Fields headers;

    std::optional<std::string> body;
    std::optional<int64_t> size;
    std::string digest;
    bool truncated = false;

    std::optional<Fields> fields;
    std::optional<std::vector<Link>> links;
    bool signin = false;
    std::optional<Reason> reason;
    std::vector<std::string> warnings;
    std::vector<Unknown> unknown;

    bool operator==(const Record&) const = default;

    // Whether a fetcher has yet to add the response.
    bool awaits_fetch() const { return op == Op::put && !body && !fields; }

    // Sets the body, with its size and digest.
    void set_body(std::string bytes);

    // Makes this a bodiless record that says why there is no document.
    void give_up(Op outcome, Reason why);
};

}  // namespace ds
