#include <algorithm>

#include "base/base64.hpp"
#include "record/long_record.hpp"

namespace ds {
namespace {

// A multiple of three, so that the pieces of base64 need no padding.
constexpr size_t piece_size = size_t{768} << 10;

// A JsonWriter that can also write a long value piece by piece.
class RecordWriter : public JsonWriter {
public:
    RecordWriter(std::string& out, const std::function<void()>& drain)
        : JsonWriter(out), out_(out), drain_(drain) {}

    void long_text(std::string_view text) {
        if (text.size() <= piece_size) {
            value(text);
            return;
        }
        std::string quoted;
        in_pieces(text, [&](std::string_view piece) {
            quoted.clear();
            JsonWriter(quoted).value(piece);
            out_.append(quoted, 1, quoted.size() - 2);
        });
    }

    void long_base64(std::string_view bytes) {
        in_pieces(bytes, [&](std::string_view piece) { append_base64(out_, piece); });
    }

private:
    template <class Append>
    void in_pieces(std::string_view bytes, Append append) {
        raw("\"");
        for (size_t at = 0; at < bytes.size(); at += piece_size) {
            if (at > 0) {
                drain_();
            }
            append(bytes.substr(at, piece_size));
        }
        out_ += '"';
    }

    std::string& out_;
    const std::function<void()>& drain_;
};

// Whether to write the body as a JSON string rather than as base64. Most control characters take
// six bytes in a string, so a long body with many of them is shorter in base64.
bool suits_a_string(std::string_view body) {
    constexpr size_t long_body = size_t{1} << 20;
    constexpr size_t rarest_too_common = 8;
    const auto is_costly = [](unsigned char c) {
        return c < ' ' && c != '\n' && c != '\r' && c != '\t';
    };
    return is_valid_utf8(body) && (body.size() <= long_body ||
                                   static_cast<size_t>(std::ranges::count_if(body, is_costly)) <
                                       body.size() / rarest_too_common);
}

void write_strings(RecordWriter& json, const std::vector<std::string>& values) {
    json.begin_array();
    for (const std::string& value : values) {
        json.long_text(value);
    }
    json.end_array();
}

void write_fields(RecordWriter& json, std::string_view key, const Fields& fields,
                  bool always_arrays) {
    json.key(key).begin_object();
    for (const Field& field : fields) {
        json.key(field.name);
        if (always_arrays || field.array || field.values.size() != 1) {
            write_strings(json, field.values);
        } else {
            json.long_text(field.values.front());
        }
    }
    json.end_object();
}

void write_unknown(JsonWriter& json, const std::vector<Unknown>& members) {
    for (const Unknown& member : members) {
        json.key(member.key).raw(member.json);
    }
}

void write_links(JsonWriter& json, const std::vector<Link>& links) {
    json.begin_array();
    for (const Link& link : links) {
        json.begin_object().member("url", link.url);
        json.optional("rel", link.rel_name())
            .optional("text", link.text)
            .optional("etag", link.etag);
        if (link.in_margin) {
            json.member("margin", true);
        }
        write_unknown(json, link.unknown);
        json.end_object();
    }
    json.end_array();
}

void write_anchors(JsonWriter& json, const std::vector<Anchor>& anchors) {
    json.begin_array();
    for (const Anchor& anchor : anchors) {
        json.begin_object().member("at", anchor.at).member("id", anchor.id).end_object();
    }
    json.end_array();
}

void write_time(JsonWriter& json, std::string_view key, std::optional<Time> time) {
    if (time) {
        json.member(key, format_rfc3339(*time));
    }
}

void write_response(RecordWriter& json, const Record& record) {
    json.optional("status", record.status);
    json.optional("type", record.type).optional("charset", record.charset);
    json.optional("lang", record.lang).optional("etag", record.etag);
    write_time(json, "modified", record.modified);
    write_time(json, "fetched", record.fetched);
    if (!record.headers.empty()) {
        write_fields(json, "headers", record.headers, true);
    }
    json.optional("size", record.size).optional("digest", record.digest);
    if (record.truncated) {
        json.member("truncated", true);
    }
}

void write_access(RecordWriter& json, const Record& record) {
    const auto write = [&](std::string_view key, const Gates& gates) {
        if (std::ranges::count(record.unknown, key, &Unknown::key) == 0) {
            json.key(key).begin_array();
            std::ranges::for_each(gates, [&](const Gate& gate) { write_strings(json, gate); });
            json.end_array();
        }
    };
    if (!record.access.empty()) {
        write("access", record.access);
    }
    if (record.file_access) {
        write("file_access", *record.file_access);
    }
}

void write_remarks(RecordWriter& json, const Record& record) {
    if (record.signin) {
        json.member("signin", true);
    }
    if (const auto& reason = record.reason) {
        json.key("reason").begin_object();
        json.member("stage", reason->stage).member("code", reason->code);
        json.member("message", reason->message).optional("rule", reason->rule).end_object();
    }
    if (!record.warnings.empty()) {
        json.key("warnings");
        write_strings(json, record.warnings);
    }
}

}  // namespace

void encode(const Record& record, std::string& out) {
    encode_in_pieces(record, out, [] {});
}

void encode_in_pieces(const Record& record, std::string& out, const std::function<void()>& drain) {
    RecordWriter json(out, drain);
    json.begin_object().member("url", record.url);
    if (record.op != Op::put || record.status) {
        json.member("op", op_names[record.op]);
    }
    if (!record.follow) {
        json.member("follow", false);
    }
    json.optional("ticket", record.ticket).optional("part", record.part);
    json.optional("parts", record.parts).optional("depth", record.depth);
    json.optional("folders", record.folders);
    json.optional("via", record.via).optional("rel", page_kind_names[record.kind]);

    write_response(json, record);
    write_access(json, record);
    write_remarks(json, record);
    if (record.metadata) {
        write_fields(json, "metadata", *record.metadata, false);
    }
    write_unknown(json, record.unknown);

    // The long parts come last, so that the start of a line tells what it is.
    if (record.fields) {
        write_fields(json, "fields", *record.fields, false);
    }
    if (!record.anchors.empty()) {
        write_anchors(json.key("anchors"), record.anchors);
    }
    json.optional("blocks", format_blocks(record.blocks)).optional("levels", record.levels);
    if (record.links) {
        write_links(json.key("links"), *record.links);
    }
    if (record.body && suits_a_string(*record.body)) {
        json.key("body");
        json.long_text(*record.body);
    } else if (record.body) {
        json.key("body64");
        json.long_base64(*record.body);
    }
    json.end_object();
}

}  // namespace ds
