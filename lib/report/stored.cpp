#include "report/stored.hpp"

#include "base/compress.hpp"
#include "base/json_writer.hpp"
#include "crawl/summary.hpp"
#include "record/document.hpp"

namespace ds {
namespace {

void add_content(Record& record, std::string_view blob) {
    std::string buffer;
    const Document document = unpack_document(from_blob(blob, buffer));
    record.anchors = document.anchors();
    Fields& fields = record.fields.emplace();
    for (const Passage& passage : document.passages) {
        if (fields.empty() || fields.back().name != passage.section) {
            fields.push_back({.name = std::string(passage.section)});
        }
        fields.back().values.emplace_back(passage.text);
    }
}

}  // namespace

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
        add_content(record, ledger.document(page));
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
