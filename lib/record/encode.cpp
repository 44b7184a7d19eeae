#include "record/json.hpp"

namespace ds {
namespace {

void write_strings(JsonWriter& json, const std::vector<std::string>& values) {
    json.begin_array();
    for (const std::string& value : values) {
        json.value(value);
    }
    json.end_array();
}

void write_fields(JsonWriter& json, const Fields& fields, bool always_arrays) {
    json.begin_object();
    for (const Field& field : fields) {
        json.key(field.name);
        if (always_arrays || field.array || field.values.size() != 1) {
            write_strings(json, field.values);
        } else {
            json.value(field.values.front());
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
        json.optional("rel", link.rel).optional("text", link.text).optional("etag", link.etag);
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

void write_response(JsonWriter& json, const Record& record) {
    json.optional("status", record.status);
    json.optional("type", record.type).optional("charset", record.charset);
    json.optional("lang", record.lang).optional("etag", record.etag);
    write_time(json, "modified", record.modified);
    write_time(json, "fetched", record.fetched);
    if (!record.headers.empty()) {
        write_fields(json.key("headers"), record.headers, true);
    }
    json.optional("size", record.size).optional("digest", record.digest);
    if (record.truncated) {
        json.member("truncated", true);
    }
}

void write_remarks(JsonWriter& json, const Record& record) {
    if (record.signin) {
        json.member("signin", true);
    }
    if (const auto& reason = record.reason) {
        json.key("reason").begin_object();
        json.member("stage", reason->stage).member("code", reason->code);
        json.member("message", reason->message).optional("rule", reason->rule).end_object();
    }
    if (!record.warnings.empty()) {
        write_strings(json.key("warnings"), record.warnings);
    }
}

}  // namespace

void encode(const Record& record, std::string& out) {
    JsonWriter json(out);
    json.begin_object().member("url", record.url);
    if (record.op != Op::put || record.status) {
        json.member("op", op_names[record.op]);
    }
    if (!record.follow) {
        json.member("follow", false);
    }
    json.optional("ticket", record.ticket).optional("part", record.part);
    json.optional("parts", record.parts).optional("depth", record.depth);
    json.optional("via", record.via).optional("rel", record.rel);

    write_response(json, record);
    write_remarks(json, record);
    if (record.metadata) {
        write_fields(json.key("metadata"), *record.metadata, false);
    }
    write_unknown(json, record.unknown);

    // The long parts come last, so that the start of a line tells what it is.
    if (record.fields) {
        write_fields(json.key("fields"), *record.fields, false);
    }
    if (!record.anchors.empty()) {
        write_anchors(json.key("anchors"), record.anchors);
    }
    json.optional("levels", record.levels);
    if (record.links) {
        write_links(json.key("links"), *record.links);
    }
    if (record.body && is_valid_utf8(*record.body)) {
        json.member("body", *record.body);
    } else if (record.body) {
        json.key("body64").base64(*record.body);
    }
    json.end_object();
}

}  // namespace ds
