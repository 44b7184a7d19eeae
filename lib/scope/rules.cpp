#include "scope/rules.hpp"

#include "record/document.hpp"

namespace ds {
namespace {

// Headers and the URL count as sections here, as they do in indexer.conf.
std::string section_text(const Record& record, std::string_view section) {
    if (equals_nocase(section, "url")) {
        return record.url;
    }
    // A mark such as "Confidential" must keep a page out even if it stands in the page's footer.
    if (const Field* margin = record.fields ? find_field(*record.fields, margin_section) : nullptr;
        margin != nullptr && equals_nocase(section, "body")) {
        const Field* body = find_field(*record.fields, "body");
        return (body == nullptr ? "" : join(body->values, " ") + " ") + join(margin->values, " ");
    }
    for (const Fields* fields :
         {record.fields ? &*record.fields : &record.headers, &record.headers}) {
        for (const Field& field : *fields) {
            if (equals_nocase(field.name, section)) {
                return join(field.values, " ");
            }
        }
    }
    return equals_nocase(section, "Content-Type") ? record.type : "";
}

std::optional<Reason> content_denial(const Record& record, const Config& config) {
    for (const ContentFilter& filter : config.content_filters) {
        if (!filter.pattern.matches(section_text(record, filter.section))) {
            continue;
        }
        if (filter.index) {
            break;
        }
        return because(code::content,
                       fmt::format("denied by NoIndexIf: its {} matches \"{}\"", filter.section,
                                   filter.pattern.describe()),
                       filter.where.text());
    }
    return std::nullopt;
}

}  // namespace

Filtered filter_record(Record& record, const Scope& scope) {
    // A run may have sources that are in no configuration, and its fetcher has checked them.
    const bool vouched =
        (!record.ticket.empty() || record.part) && scope.source_of(record.url) == nullptr;
    if ((vouched && is_guide(record.kind)) || (record.part && !record.fields)) {
        return Filtered::untouched;
    }
    Verdict verdict = vouched ? scope.judge_by_filters(record.url, nullptr)
                              : scope.judge(record.url, record.kind);

    if (verdict.reason && (verdict.method == Method::disallow || verdict.method == Method::skip)) {
        record.give_up(verdict.method == Method::skip ? Op::keep : Op::remove, *verdict.reason);
        record.follow = verdict.method == Method::skip;
        record.links.reset();
        return Filtered::denied;
    }
    if (record.op != Op::put || !record.fields) {
        return Filtered::untouched;
    }
    if (verdict.reason) {
        record.give_up(Op::remove, *verdict.reason);
        return Filtered::links_only;
    }
    if (auto denial = content_denial(record, scope.config())) {
        record.give_up(Op::remove, std::move(*denial));
        return Filtered::denied;
    }
    return Filtered::untouched;
}

bool needs_filtering(const Config& config) {
    const bool streams_rows = !config.settings.htdb.rows.empty() ||
                              std::ranges::any_of(config.sources, [](const Source& source) {
                                  return !source.settings.htdb.rows.empty();
                              });
    const bool leaves_out_words =
        !config.settings.index || std::ranges::any_of(config.sources, [](const Source& source) {
            return !source.settings.index;
        });
    return !config.robot.calls.empty() || leaves_out_words || !config.content_filters.empty() ||
           (streams_rows && !config.filters.empty()) ||
           std::ranges::count(config.filters, Method::href_only, &UrlFilter::method) > 0 ||
           std::ranges::count(config.sources, Method::href_only, &Source::method) > 0;
}

}  // namespace ds
