#include "run/stored.hpp"

#include "base/compress.hpp"
#include "base/json_writer.hpp"
#include "record/document.hpp"

namespace ds {
namespace {

Fields fields_of(std::string_view blob) {
    std::string buffer;
    Fields fields;
    for (const Passage& passage : unpack_document(from_blob(blob, buffer)).passages) {
        if (fields.empty() || fields.back().name != passage.section) {
            fields.push_back({.name = std::string(passage.section)});
        }
        fields.back().values.emplace_back(passage.text);
    }
    return fields;
}

}  // namespace

void each_stored_record(Ledger& ledger, bool with_fields,
                        const std::function<void(const Record&)>& emit) {
    ledger.each_page([&](const Page& page) {
        // A page that is only queued has no state to tell of.
        if (page.rel == rel::robots || (!page.checked && !page.failure)) {
            return;
        }
        Record record = describe(page);
        if (page.links_hash != 0) {
            record.links = ledger.links(page.id);
        }
        if (with_fields && page.has_document()) {
            record.fields = fields_of(ledger.document(page));
        }
        if (!page.duplicate_of.empty()) {
            JsonWriter(record.unknown.emplace_back(Unknown{"duplicate_of"}).json)
                .value(page.duplicate_of);
        }
        emit(record);
    });
}

}  // namespace ds
