#include <simdjson.h>

#include <cmath>

#include "base/base64.hpp"
#include "base/pages.hpp"
#include "base/stream.hpp"
#include "record/long_record.hpp"

namespace ds {
namespace {

namespace dom = simdjson::dom;

static_assert(LineReader::padding >= simdjson::SIMDJSON_PADDING);

// A member of an object, which knows its key for messages.
class Member {
public:
    Member(std::string_view key, dom::element value) : key_(key), value_(value) {}

    std::string_view view() const { return as<std::string_view>("a string"); }
    std::string string() const { return std::string(view()); }
    bool boolean() const { return as<bool>("true or false"); }
    dom::object object() const { return as<dom::object>("an object"); }
    dom::array array() const { return as<dom::array>("an array"); }
    bool is_string() const { return value_.is_string(); }
    bool is_number() const { return value_.is_uint64(); }
    dom::element value() const { return value_; }
    Unknown unknown() const { return {std::string(key_), simdjson::minify(value_)}; }

    int64_t count() const {
        constexpr double limit = 0x1p53;
        constexpr std::string_view expected = "a whole number from 0 to 2^53";
        const auto number = as<double>(expected);
        if (number < 0 || number >= limit || number != std::floor(number)) {
            reject(expected);
        }
        return static_cast<int64_t>(number);
    }

    Time time() const {
        constexpr std::string_view expected = "a time such as \"2030-01-31T08:00:00Z\"";
        const auto time = parse_rfc3339(as<std::string_view>(expected));
        if (!time) {
            reject(expected);
        }
        return *time;
    }

    // Numbers and truth values count as their text, since scripts often leave them unquoted.
    std::string text() const {
        if (value_.is_number() || value_.is_bool()) {
            return simdjson::minify(value_);
        }
        return std::string(as<std::string_view>("a string or an array of strings"));
    }

    Field field() const {
        Field field{.name = std::string(key_), .array = value_.is_array()};
        if (!field.array) {
            field.values.push_back(text());
            return field;
        }
        for (const dom::element item : array()) {
            if (!item.is_null()) {
                field.values.push_back(Member(key_, item).text());
            }
        }
        return field;
    }

    [[noreturn]] void reject(std::string_view expected) const {
        throw BadRecord(fmt::format("\"{}\" must be {}", key_, expected));
    }

private:
    template <class Value>
    Value as(std::string_view expected) const {
        Value value{};
        if (value_.get(value) != simdjson::SUCCESS) {
            reject(expected);
        }
        return value;
    }

    std::string_view key_;
    dom::element value_;
};

template <class Visit>
void each_member(dom::object object, Visit visit) {
    for (const auto [key, value] : object) {
        if (!value.is_null()) {
            visit(key, Member(key, value));
        }
    }
}

Fields decode_fields(const Member& member) {
    Fields fields;
    fields.reserve(member.object().size());
    each_member(member.object(),
                [&](std::string_view, const Member& value) { fields.push_back(value.field()); });
    return fields;
}

std::vector<Link> decode_links(const Member& member) {
    std::vector<Link> links;
    links.reserve(member.array().size());
    for (const dom::element item : member.array()) {
        Link& link = links.emplace_back();
        each_member(Member("links[]", item).object(),
                    [&](std::string_view key, const Member& value) {
                        if (key == "url") {
                            link.url = value.view();
                        } else if (key == "text") {
                            link.text = value.view();
                        } else if (key == "rel") {
                            link.set_rel(value.view());
                        } else if (key == "etag") {
                            link.etag = value.view();
                        } else if (key == "margin") {
                            link.in_margin = value.boolean();
                        } else {
                            link.unknown.push_back(value.unknown());
                        }
                    });
        if (link.url.empty()) {
            member.reject("objects that each have a url");
        }
    }
    return links;
}

std::vector<Anchor> decode_anchors(const Member& member) {
    std::vector<Anchor> anchors;
    for (const dom::element item : member.array()) {
        Anchor& anchor = anchors.emplace_back();
        each_member(Member("anchors[]", item).object(),
                    [&](std::string_view key, const Member& value) {
                        if (key == "at") {
                            anchor.at = static_cast<size_t>(value.count());
                        } else if (key == "id") {
                            anchor.id = value.view();
                        }
                    });
    }
    return anchors;
}

Reason decode_reason(const Member& member) {
    Reason reason;
    each_member(member.object(), [&](std::string_view key, const Member& value) {
        if (key == "stage") {
            reason.stage = value.view();
        } else if (key == "code") {
            reason.code = value.text();
        } else if (key == "message") {
            reason.message = value.view();
        } else if (key == "rule") {
            reason.rule = value.view();
        }
    });
    return reason;
}

Op decode_op(const Member& member) {
    const auto op = op_names.find(member.view());
    if (!op) {
        member.reject("put, delete or keep");
    }
    return *op;
}

std::string decode_body64(const Member& member) {
    auto bytes = decode_base64(member.view());
    if (!bytes) {
        member.reject("base64");
    }
    return std::move(*bytes);
}

// An unknown value of "rel" is passed on unchanged, like an unknown key.
void decode_kind(Record& record, const Member& member) {
    if (const auto kind = page_kind_names.find_exact(member.view())) {
        record.kind = *kind;
    } else {
        record.unknown.push_back(member.unknown());
    }
}

// Scripts written before ds knew the next two keys may use them for values of their own, which are
// passed on unchanged.
void decode_blocks(Record& record, const Member& member) {
    if (auto blocks = member.is_string() ? parse_blocks(member.view()) : std::nullopt) {
        record.blocks = std::move(*blocks);
    } else {
        record.unknown.push_back(member.unknown());
    }
}

void decode_folders(Record& record, const Member& member) {
    if (member.is_number()) {
        record.folders = member.count();
    } else {
        record.unknown.push_back(member.unknown());
    }
}

std::optional<Gate> gate_in(dom::element value) {
    dom::array items;
    if (value.get(items) != simdjson::SUCCESS) {
        return std::nullopt;
    }
    Gate gate;
    for (const dom::element item : items) {
        auto entry =
            item.is_string() ? parse_entry(item.get_string().value_unsafe()) : std::nullopt;
        if (!entry) {
            return std::nullopt;
        }
        gate.push_back(std::move(*entry));
    }
    return gate;
}

std::optional<Gates> gates_in(dom::element value) {
    dom::array items;
    if (value.get(items) != simdjson::SUCCESS) {
        return std::nullopt;
    }
    Gates gates;
    size_t entries = 0;
    for (const dom::element item : items) {
        auto gate = gate_in(item);
        entries += gate ? gate->size() + 1 : 0;
        if (!gate || entries > most_access_entries) {
            return std::nullopt;
        }
        gates.push_back(std::move(*gate));
    }
    return gates;
}

// A flat list is one gate, so an empty list lets nobody in.
std::optional<Gates> access_in(dom::element value) {
    const auto flat = gate_in(value);
    return flat && flat->size() < most_access_entries ? Gates{*flat} : gates_in(value);
}

void decode_access(Record& record, const Member& member) {
    if (auto gates = access_in(member.value())) {
        record.access = std::move(*gates);
    } else {
        record.unknown.push_back(member.unknown());
    }
}

void decode_file_access(Record& record, const Member& member) {
    record.file_access = gates_in(member.value());
    if (!record.file_access) {
        record.unknown.push_back(member.unknown());
    }
}

struct Key {
    std::string_view name;
    void (*read)(Record&, const Member&);
};

constexpr auto keys = std::to_array<Key>({
    {"url", [](Record& r, const Member& m) { r.url = m.view(); }},
    {"fields", [](Record& r, const Member& m) { r.fields = decode_fields(m); }},
    {"op", [](Record& r, const Member& m) { r.op = decode_op(m); }},
    {"follow", [](Record& r, const Member& m) { r.follow = m.boolean(); }},
    {"ticket", [](Record& r, const Member& m) { r.ticket = m.view(); }},
    {"depth", [](Record& r, const Member& m) { r.depth = m.count(); }},
    {"via", [](Record& r, const Member& m) { r.via = m.view(); }},
    {"rel", decode_kind},
    {"status", [](Record& r, const Member& m) { r.status = m.count(); }},
    {"type", [](Record& r, const Member& m) { r.type = m.view(); }},
    {"charset", [](Record& r, const Member& m) { r.charset = m.view(); }},
    {"lang", [](Record& r, const Member& m) { r.lang = m.view(); }},
    {"etag", [](Record& r, const Member& m) { r.etag = m.view(); }},
    {"modified", [](Record& r, const Member& m) { r.modified = m.time(); }},
    {"fetched", [](Record& r, const Member& m) { r.fetched = m.time(); }},
    {"headers", [](Record& r, const Member& m) { r.headers = decode_fields(m); }},
    {"body", [](Record& r, const Member& m) { r.body = m.string(); }},
    {"body64", [](Record& r, const Member& m) { r.body = decode_body64(m); }},
    {"size", [](Record& r, const Member& m) { r.size = m.count(); }},
    {"digest", [](Record& r, const Member& m) { r.digest = m.view(); }},
    {"truncated", [](Record& r, const Member& m) { r.truncated = m.boolean(); }},
    {"links", [](Record& r, const Member& m) { r.links = decode_links(m); }},
    {"anchors", [](Record& r, const Member& m) { r.anchors = decode_anchors(m); }},
    {"blocks", decode_blocks},
    {"access", decode_access},
    {"file_access", decode_file_access},
    {"folders", decode_folders},
    {"levels", [](Record& r, const Member& m) { r.levels = m.view(); }},
    {"metadata", [](Record& r, const Member& m) { r.metadata = decode_fields(m); }},
    {"part", [](Record& r, const Member& m) { r.part = m.count(); }},
    {"parts", [](Record& r, const Member& m) { r.parts = m.count(); }},
    {"signin", [](Record& r, const Member& m) { r.signin = m.boolean(); }},
    {"reason", [](Record& r, const Member& m) { r.reason = decode_reason(m); }},
    {"warnings", [](Record& r, const Member& m) { r.warnings = m.field().values; }},
});

dom::element parse_line(dom::parser& parser, std::string_view line, bool copy) {
    dom::element root;
    const simdjson::error_code error = parser.parse(line.data(), line.size(), copy).get(root);
    if (error == simdjson::MEMALLOC) {
        throw std::bad_alloc();
    }
    if (error == simdjson::UTF8_ERROR) {
        throw BadRecord("not valid UTF-8, which records must be");
    }
    if (error != simdjson::SUCCESS || !root.is_object()) {
        const bool braces = trim(line).starts_with('{');
        throw BadRecord(braces ? fmt::format("not valid JSON on one line (jq needs -c): {}",
                                             simdjson::error_message(error))
                               : "not a JSON object (\"ds-list -\" makes records of plain URLs)");
    }
    return root;
}

Record record_from(dom::element root) {
    Record record;
    each_member(Member("record", root).object(), [&](std::string_view key, const Member& value) {
        const auto* known = std::ranges::find(keys, key, &Key::name);
        if (known != keys.end()) {
            known->read(record, value);
        } else {
            record.unknown.push_back(value.unknown());
        }
    });
    if (record.url.empty()) {
        throw BadRecord("the record has no \"url\"");
    }
    return record;
}

}  // namespace

bool is_valid_utf8(std::string_view bytes) {
    return simdjson::validate_utf8(bytes.data(), bytes.size());
}

std::optional<Gates> parse_access(std::string_view text) {
    text = trim(text);
    if (text.starts_with('[')) {
        dom::parser parser;
        dom::element root;
        const bool is_json = parser.parse(text.data(), text.size()).get(root) == simdjson::SUCCESS;
        return is_json ? access_in(root) : std::nullopt;
    }
    // PostgreSQL writes an array as {user:ann,"group:sales team"}.
    const bool is_array = text.starts_with('{') && text.ends_with('}');
    const auto gate = parse_gate(
        is_array ? replaced(replaced(text.substr(1, text.size() - 2), "\"", ""), R"(\\)", R"(\)")
                 : text);
    return gate ? std::optional(Gates{*gate}) : std::nullopt;
}

struct RecordDecoder::Parser : dom::parser {};

RecordDecoder::RecordDecoder() : parser_(std::make_unique<Parser>()) {}

RecordDecoder::~RecordDecoder() = default;

Record RecordDecoder::decode(std::string_view line) {
    return record_from(parse_line(*parser_, line, true));
}

Record RecordDecoder::decode_padded(std::string_view line) {
    return record_from(parse_line(*parser_, line, false));
}

// The parser has its own copy of every string, and keeps its buffers as long as it lives.
Record decode_and_discard(std::string_view line) {
    dom::parser parser;
    const dom::element root = parse_line(parser, line, false);
    give_back_pages(std::as_bytes(std::span(line)));
    return record_from(root);
}

}  // namespace ds
