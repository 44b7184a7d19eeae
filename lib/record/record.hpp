// Defines the record that the stages pass to each other. ds-record(5) gives the meaning of each
// key. An empty string stands for an absent key.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "access/gates.hpp"
#include "base/names.hpp"
#include "base/time.hpp"
#include "record/blocks.hpp"
#include "record/relations.hpp"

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

// Returns the field's first value, or an empty string.
std::string_view first_value(const Fields& fields, std::string_view name);
void add_value(Fields& fields, std::string_view name, std::string value);

// The statuses that ds gives or treats specially.
namespace status {
constexpr int64_t ok = 200;
constexpr int64_t partial = 206;
constexpr int64_t moved = 301;
constexpr int64_t not_modified = 304;
constexpr int64_t client_error = 400;
constexpr int64_t unauthorized = 401;
constexpr int64_t forbidden = 403;
constexpr int64_t not_found = 404;
constexpr int64_t bad_range = 416;
constexpr int64_t too_many_requests = 429;
constexpr int64_t server_error = 500;
constexpr int64_t not_implemented = 501;
constexpr int64_t unavailable = 503;
constexpr int64_t timed_out = 504;
}  // namespace status

// The values of a reason's `code`.
namespace code {
constexpr std::string_view action = "action";
constexpr std::string_view address = "address";
constexpr std::string_view check_only = "checkonly";
constexpr std::string_view content = "content";
constexpr std::string_view converter = "converter";
constexpr std::string_view crash = "crash";
constexpr std::string_view damaged = "damaged";
constexpr std::string_view database = "database";
constexpr std::string_view dropped = "dropped";
constexpr std::string_view empty = "empty";
constexpr std::string_view encrypted = "encrypted";
constexpr std::string_view erased = "erased";
constexpr std::string_view file = "file";
constexpr std::string_view ftp = "ftp";
constexpr std::string_view hops = "hops";
constexpr std::string_view href_only = "hrefonly";
constexpr std::string_view http = "http";
constexpr std::string_view listing = "listing";
constexpr std::string_view litter = "litter";
constexpr std::string_view login = "login";
constexpr std::string_view malformed = "malformed";
constexpr std::string_view missing = "missing";
constexpr std::string_view network = "network";
constexpr std::string_view news = "news";
constexpr std::string_view nofollow = "nofollow";
constexpr std::string_view noindex = "noindex";
constexpr std::string_view not_found = "notfound";
constexpr std::string_view plugin = "plugin";
constexpr std::string_view program = "program";
constexpr std::string_view redirect = "redirect";
constexpr std::string_view renamed = "renamed";
constexpr std::string_view robots = "robots";
constexpr std::string_view rule = "rule";
constexpr std::string_view scheme = "scheme";
constexpr std::string_view scope = "scope";
constexpr std::string_view size = "size";
constexpr std::string_view skip = "skip";
constexpr std::string_view timeout = "timeout";
constexpr std::string_view tls = "tls";
constexpr std::string_view trap = "trap";
constexpr std::string_view type = "type";
constexpr std::string_view unlinked = "unlinked";
constexpr std::string_view withdrawn = "withdrawn";
}  // namespace code

struct Link {
    std::string url;
    LinkRel rel = LinkRel::plain;
    std::string text;
    std::string etag;  // the target's present validator, where a listing knows it
    std::vector<Unknown> unknown;
    std::string other_rel;   // the word, if `rel` is `other`
    bool in_margin = false;  // the text is from the page's margin, and not from its main content

    bool operator==(const Link&) const = default;

    std::string_view rel_name() const {
        return rel == LinkRel::other ? other_rel : link_rel_names[rel];
    }
    void set_rel(std::string_view name);
};

// A place in the body's text that a URL's fragment can name.
struct Anchor {
    size_t at = 0;  // in bytes
    std::string id;

    bool operator==(const Anchor&) const = default;
};

struct Reason {
    std::string stage;
    std::string code;
    std::string message;
    std::string rule;

    bool operator==(const Reason&) const = default;

    // Returns the message, preceded by the rule's location if there is one.
    std::string text() const { return rule.empty() ? message : rule + ": " + message; }
};

// Whether a document that was indexed with this reason might become readable with another converter
// or more time.
inline bool may_be_mended(const Reason& reason) {
    return is_one_of(reason.code, {code::missing, code::converter, code::timeout});
}

// Returns a reason whose stage is the running tool.
Reason because(std::string_view code, std::string_view message, std::string_view rule = {});

// The denials that a record's metadata can hold.
namespace carried {
constexpr std::string_view not_indexed = "not_indexed";
constexpr std::string_view not_followed = "not_followed";
}  // namespace carried

void carry_denial(Fields& metadata, std::string_view name, const std::optional<Reason>& denial);
std::optional<Reason> carried_denial(const Fields& metadata, std::string_view name);

struct PackedRecord;

struct Record {
    std::string url;
    Op op = Op::put;
    bool follow = true;
    std::string ticket;
    std::optional<int64_t> part;   // the record's number, if it is one of several for one ticket
    std::optional<int64_t> parts;  // how many parts came before the ticket's own record
    std::optional<int64_t> depth;
    std::optional<int64_t> folders;  // how many lie between the listed folder and this file
    std::string via;
    PageKind kind = PageKind::ordinary;  // the key "rel"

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
    std::vector<Anchor> anchors;
    Blocks blocks;
    std::string levels;  // a digit for each of the headings
    std::optional<std::vector<Link>> links;
    std::optional<Fields> metadata;  // what a filter's MetaData phase left for its later phases
    Gates access;                    // empty if the key is absent
    // The gates that a fetcher took from the file system and added to `access`. They apply even if
    // a stage replaces `access`.
    std::optional<Gates> file_access;

    bool signin = false;
    std::optional<Reason> reason;
    std::vector<std::string> warnings;
    std::vector<Unknown> unknown;

    // Not a key. It saves the ledger work, and whoever changes the record must drop it.
    std::shared_ptr<const PackedRecord> packed;

    bool operator==(const Record&) const = default;

    // Whether a fetcher has yet to add the response.
    bool awaits_fetch() const { return op == Op::put && !body && !fields; }

    // Returns the gates of `access` that are not from the file system.
    Gates given_access() const { return without_gates(access, file_access.value_or(Gates())); }

    // A malformed value of `access` or `file_access` is passed on unchanged, like an unknown key.
    // Returns that value, or null.
    const Unknown* malformed_access() const;

    // Sets the body, with its size and digest.
    void set_body(std::string bytes);

    // Removes the body and the fields, and records why there is no document.
    void give_up(Op outcome, Reason why);
};

}  // namespace ds
