#include "response/clearance.hpp"

#include "response/audio_tags.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

// The time of a change in a bridge's feed is not used as a validator, because it is often only a
// date.
Record as_request(Record record) {
    Gates given = record.given_access();
    return {.url = identity_of(record.url),
            .follow = record.follow,
            .ticket = std::move(record.ticket),
            .depth = record.depth,
            .folders = record.folders,
            .via = std::move(record.via),
            .kind = record.kind,
            .lang = record.status ? "" : std::move(record.lang),
            .etag = std::move(record.etag),
            .modified = record.kind == PageKind::changed ? std::nullopt : record.modified,
            .metadata = std::move(record.metadata),
            .access = std::move(given),
            .unknown = std::move(record.unknown)};
}

}  // namespace

bool awaits(FetcherKind kind, const Record& record, const Scope& scope) {
    if (!record.awaits_fetch()) {
        return false;
    }
    const Source* source = scope.source_of(record.url);
    const auto route = scope.route(record.url, source);
    const bool refused =
        !route || (source == nullptr && !scope.is_open() && !is_guide(record.kind));
    // Any fetcher can refuse a record.
    return refused || traits_of(route->url).fetcher == kind;
}

std::optional<Clearance> clear_for_fetch(Record& record, const Scope& scope) {
    record = as_request(std::move(record));
    Verdict verdict = scope.judge(record.url, record.kind);
    add_fixed_access(record, scope.config().settings_of(verdict.source));
    if (verdict.reason && (verdict.method == Method::disallow || verdict.method == Method::skip)) {
        record.give_up(verdict.method == Method::skip ? Op::keep : Op::remove, *verdict.reason);
        return std::nullopt;
    }
    auto route = scope.route(record.url, verdict.source);
    if (!route) {
        record.give_up(Op::remove,
                       because(code::scope, "its alias leads outside the alias's target"));
        return std::nullopt;
    }
    return Clearance{std::move(verdict), std::move(*route)};
}

void add_fixed_access(Record& record, const SourceSettings& settings) {
    if (record.ticket.empty()) {
        std::ranges::move(without_gates(settings.access.fixed.gates(), record.access),
                          std::back_inserter(record.access));
    }
}

void reduce_to_check(Record& record, const Verdict& verdict) {
    reduce_to_tags(record, verdict.tags);
    if (verdict.method == Method::check_only && record.op == Op::put && verdict.reason) {
        record.size.reset();
        record.digest.clear();
        record.give_up(Op::remove, *verdict.reason);
    }
}

}  // namespace ds
