#include "report/stored.hpp"

#include "base/compress.hpp"
#include "base/json_writer.hpp"
#include "crawl/summary.hpp"
#include "record/document.hpp"

namespace ds {

void require_intact(Ledger& ledger, const Page& page) {
    if (!ledger.is_intact(page)) {
        fail(
            "the ledger's copy of {} is damaged; run \"ds-index --check\", and the next run will "
            "fetch the URL again",
            page.url);
    }
}

Record stored_record(Ledger& ledger, const Page& page, bool with_fields) {
    Record record = describe(page);
    if (with_fields) {
        require_intact(ledger, page);
    }
    if (page.links_hash != 0) {
        record.links = ledger.links(page.id);
    }
    if (with_fields && page.has_document()) {
        std::string buffer;
        const std::string blob = ledger.document(page);
        unpack_document(from_blob(blob, buffer)).copy_to(record);
    }
    return record;
}

void each_stored_record(Ledger& ledger, bool with_fields,
                        const std::function<void(Record&)>& emit) {
    RunLog log(ledger);
    ledger.each_page([&](const Page& page) {
        // A page that is only queued has no state to report.
        if (page.kind == PageKind::robots || (!page.checked && !page.failure)) {
            return;
        }
        // These records can be indexed elsewhere, where a hidden document must not turn up.
        Record record = stored_record(ledger, page, with_fields && !page.is_hidden());
        record.op = with_fields && page.is_hidden() ? Op::keep : record.op;
        if (!page.duplicate_of.empty()) {
            JsonWriter(record.unknown.emplace_back(Unknown{"duplicate_of"}).json)
                .value(page.duplicate_of);
        }
        if (const auto visit = log.visit(page.id)) {
            JsonWriter(record.unknown.emplace_back(Unknown{"outcome"}).json)
                .value(outcome_name(visit->outcome));
        }
        emit(record);
    });
}

}  // namespace ds
