#include "crawl/receipts.hpp"

#include "base/json_writer.hpp"
#include "crawl/summary.hpp"

namespace ds {

void write_receipts(const Record& record, Outcome outcome, std::string& out) {
    const auto event = [&](std::string_view name, auto add_members) {
        JsonWriter json(out);
        json.begin_object().member("url", record.url).member("event", name);
        add_members(json);
        json.end_object();
        out += '\n';
    };

    if (!record.ticket.empty()) {
        event("queued", [&](JsonWriter& json) {
            json.optional("depth", record.depth).optional("via", record.via);
        });
    }
    if (record.status) {
        event("response", [&](JsonWriter& json) {
            json.member("status", *record.status)
                .optional("type", record.type)
                .optional("size", record.size);
        });
    }
    if (record.fields) {
        event("parsed", [&](JsonWriter& json) {
            json.optional("title", first_value(*record.fields, "title"))
                .key("sections")
                .begin_array();
            std::ranges::for_each(*record.fields,
                                  [&](const Field& field) { json.value(field.name); });
            json.end_array();
        });
    }
    if (record.links && !record.links->empty()) {
        event("links", [&](JsonWriter& json) {
            json.member("follow", record.follow).key("links").begin_array();
            std::ranges::for_each(*record.links, [&](const Link& link) { json.value(link.url); });
            json.end_array();
        });
    }
    event("settled", [&](JsonWriter& json) {
        json.member("op", op_names[record.op]).member("outcome", outcome_name(outcome));
        json.optional("reason", record.reason ? record.reason->text() : "");
    });
}

}  // namespace ds
