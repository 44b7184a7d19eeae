#include "base/utf8.hpp"
#include "report/status/status.hpp"

namespace ds {
namespace {

void write_lines(JsonWriter& json, std::string_view key, std::span<const std::string> lines) {
    json.key(key).begin_array();
    std::ranges::for_each(lines, [&](const std::string& line) { json.value(valid_utf8(line)); });
    json.end_array();
}

void write_source_status(JsonWriter& json, const SourceStatus& source) {
    json.begin_object()
        .member("source", valid_utf8(source.name.subject))
        .member("name", valid_utf8(source.name.text));
    json.member("status", health_names[source.health])
        .member("documents", source.documents)
        .member("max_age", source.max_age.count());
    if (source.last) {
        source.last->write(json.key("last_attempt").begin_object());
        json.end_object();
    }
    json.optional("last_complete",
                  source.last_complete ? format_rfc3339(*source.last_complete) : "");
    json.key("reasons").begin_array();
    for (const CommonReason& reason : source.reasons) {
        json.begin_object().member("code", valid_utf8(reason.code)).member("count", reason.count);
        json.member("message", valid_utf8(reason.message))
            .member("example", valid_utf8(reason.example))
            .end_object();
    }
    json.end_array().end_object();
}

}  // namespace

std::string status_json(const DomainStatus& domain, bool with_history) {
    std::string text;
    JsonWriter json(text);
    json.begin_object()
        .member("domain", valid_utf8(domain.name))
        .member("status", health_names[domain.health()]);
    json.member("documents", domain.documents).member("running", domain.is_running);
    write_lines(json, "problems", domain.problems);
    write_lines(json, "warnings", domain.warnings);

    json.key("sources").begin_array();
    std::ranges::for_each(domain.sources,
                          [&](const SourceStatus& one) { write_source_status(json, one); });
    json.end_array().key("indexes").begin_array();
    for (const IndexStatus& index : domain.indexes) {
        json.begin_object().member("name", valid_utf8(index.name)).member("behind", index.behind);
        json.optional("problem", valid_utf8(index.trouble)).end_object();
    }
    json.end_array();

    if (const auto& vectors = domain.vectors) {
        json.key("vectors")
            .begin_object()
            .member("model", valid_utf8(vectors->model))
            .member("share", vectors->share)
            .member("lacking", vectors->lacking)
            .end_object();
    }
    if (with_history) {
        json.key("history").begin_array();
        for (const PastRun& run : domain.history) {
            run.write(json.begin_object());
            json.end_object();
        }
        json.end_array();
    }
    json.end_object();
    return text + '\n';
}

}  // namespace ds
