#include "ledger/update.hpp"

#include "base/compress.hpp"
#include "base/hash.hpp"
#include "ledger/page_columns.hpp"
#include "ledger/page_rights.hpp"
#include "record/document.hpp"

namespace ds {
namespace {

Update plan_contents(const Page& old, const Record& record, Time time, Seconds hold_bad) {
    // If a converter is now missing or fails, keep the text that it gave for the same body before.
    if (record.op == Op::put && record.reason && may_be_mended(*record.reason) &&
        old.has_document() && !old.reason && !old.digest.empty() && old.digest == record.digest) {
        return plan_contents(old, {.url = record.url, .op = Op::keep, .reason = record.reason},
                             time, Seconds(0));
    }
    std::optional<PackedRecord> own;
    const PackedRecord& packed = record.packed ? *record.packed : own.emplace(record, false);
    Update update{
        next_state(old, record, document_hash(record, packed.content_hash), time, hold_bad)};
    if (record.op == Op::put) {
        // A new margin is stored, although the document does not count as changed.
        update.page.bytes_hash = packed.bytes_hash == packed.content_hash ? 0 : packed.bytes_hash;
        if (update.page.hash != old.hash || update.page.bytes_hash != old.bytes_hash) {
            update.document = packed.document_blob();
        }
    }
    if (record.op != Op::keep && record.status != status::not_modified) {
        update.page.links_hash = packed.links_hash;
        if (update.page.links_hash != old.links_hash) {
            update.links = packed.links_blob();
        }
    }
    return update;
}

}  // namespace

PackedRecord::PackedRecord(const Record& record, bool compresses)
    : is_compressed_(compresses),
      document_(record.op == Op::put ? pack_document(record) : ""),
      links_(record.links ? pack_links(*record.links) : "") {
    content_hash = document_.empty() ? 0 : ds::content_hash(document_);
    bytes_hash = hash64(document_);
    links_hash = links_.empty() ? 0 : hash64(links_);
    if (compresses) {
        document_ = to_blob(document_);
        links_ = to_blob(links_);
    }
}

std::string PackedRecord::document_blob() const {
    return is_compressed_ ? document_ : to_blob(document_);
}

std::string PackedRecord::links_blob() const {
    return is_compressed_ ? links_ : to_blob(links_);
}

Update plan_update(const Page& old, const Record& record, Time time, Seconds hold_bad,
                   const AccessRule& rule) {
    Update update = plan_contents(old, record, time, hold_bad);
    update_rights(update.page, record, rule);
    return update;
}

}  // namespace ds
