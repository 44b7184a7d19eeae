#include "ledger/page.hpp"

#include "base/hash.hpp"
#include "url/schemes.hpp"

namespace ds {
namespace {

void clear_failure(Page& page) {
    page.failure.reset();
    page.failure_status.reset();
    page.failing_since.reset();
}

void drop_document(Page& page) {
    page.hash = 0;
    page.bytes_hash = 0;
    page.indexed.reset();
    page.born = 0;
    page.canonical.clear();
    page.duplicate_of.clear();
    page.role = CopyRole::alone;
}

Page after_keep(Page page, const Record& outcome, Time time, Seconds hold_bad) {
    if (outcome.status == status::not_modified) {
        clear_failure(page);
        page.checked = time;
        // A file's validator changes with its rights, and the text stays the same.
        const bool is_file = traits_of(page.url).is_file_tree || outcome.file_access;
        page.etag = is_file && !outcome.etag.empty() ? outcome.etag : page.etag;
        return page;
    }
    if (!outcome.reason || outcome.reason->code == code::skip) {
        return page;
    }
    const bool was_hidden = page.is_hidden();
    page.failure = outcome.reason;
    if (was_hidden) {
        page.failure->code = code::withdrawn;
    }
    page.failure_status = outcome.status;
    page.failing_since = page.failing_since.value_or(time);
    if (hold_bad > Seconds(0) && time - *page.failing_since >= hold_bad) {
        drop_document(page);
        page.etag.clear();
        page.modified.reset();
        page.follow = false;
    }
    return page;
}

std::string canonical_of(const Record& record) {
    if (record.links) {
        const auto found = std::ranges::find(*record.links, LinkRel::canonical, &Link::rel);
        if (found != record.links->end() && found->url != record.url) {
            return found->url;
        }
    }
    return {};
}

}  // namespace

Page next_state(Page page, const Record& outcome, uint64_t hash, Time time, Seconds hold_bad) {
    if (outcome.op == Op::keep) {
        return after_keep(std::move(page), outcome, time, hold_bad);
    }
    const Time trouble_began = page.failing_since.value_or(time);
    clear_failure(page);
    if (outcome.status >= status::client_error) {
        page.failing_since = trouble_began;
    }
    page.status = outcome.status;
    page.type = outcome.type;
    page.charset = outcome.charset;
    page.lang = outcome.lang;
    page.checked = time;
    page.size = outcome.size;
    page.digest = outcome.digest;
    page.truncated = outcome.truncated;
    page.follow = outcome.follow;
    page.signin = outcome.signin;
    page.reason = outcome.reason;
    page.warnings = outcome.warnings;

    // An error page's validators say nothing about the document that may come back.
    const bool answered = outcome.status ? *outcome.status / 100 == 2 : outcome.op == Op::put;
    page.etag = answered ? outcome.etag : "";
    page.modified = answered ? outcome.modified : std::nullopt;

    if (outcome.op == Op::remove) {
        drop_document(page);
        return page;
    }
    page.canonical = canonical_of(outcome);
    if (std::exchange(page.hash, hash) != hash) {
        page.indexed = time;
        page.duplicate_of.clear();
        page.role = CopyRole::alone;
    }
    return page;
}

Page withdrawn(Page page, Reason cause, std::optional<int64_t> status, Time time) {
    cause.code = code::withdrawn;
    page.failure = std::move(cause);
    page.failure_status = status;
    page.failing_since = page.failing_since.value_or(time);
    return page;
}

Page without_document(Page page, Reason why) {
    drop_document(page);
    page.reason = std::move(why);
    return page;
}

// The body's digest counts too if the body could not be read. Otherwise two unreadable files with
// the same name would be duplicates.
uint64_t document_hash(const Record& record, uint64_t content) {
    return (content ^ (record.reason ? hash64(record.digest) : 0)) | 1;
}

Record describe(const Page& page) {
    Gates access = page.given_rights.with(page.fixed_rights).gates();
    const auto file_access =
        page.file_rights ? std::optional(page.file_rights->gates()) : std::nullopt;
    std::ranges::copy(file_access.value_or(Gates()), std::back_inserter(access));
    return {.url = page.url,
            .op = page.has_document() ? Op::put
                  : page.failure      ? Op::keep
                                      : Op::remove,
            .follow = page.follow,
            .depth = page.depth,
            .via = page.via,
            .status = page.failure ? page.failure_status : page.status,
            .type = page.type,
            .charset = page.charset,
            .lang = page.lang,
            .etag = page.etag,
            .modified = page.modified,
            .fetched = page.checked,
            .size = page.size,
            .digest = page.digest,
            .truncated = page.truncated,
            .access = std::move(access),
            .file_access = file_access,
            .reason = page.failure ? page.failure : page.reason,
            .warnings = page.warnings};
}

}  // namespace ds
