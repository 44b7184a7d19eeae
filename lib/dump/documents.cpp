#include <fmt/core.h>

#include "base/compress.hpp"
#include "base/utf8.hpp"
#include "dump/dump.hpp"
#include "erasure/erasures.hpp"
#include "report/stored.hpp"

namespace ds {
namespace {

void append_attribute(std::string& out, std::string name, std::string_view value) {
    std::ranges::replace_if(
        name,
        [](char c) {
            return !is_alnum(c) && !contains("-_.", {&c, 1});
        },
        '_');
    out += fmt::format("{}{{{}}}:\t{}\n", name, value.size(), value);
}

// Several values of a section are numbered.
void append_passages(std::string& out, std::span<const Passage> passages) {
    size_t number = 0;
    for (size_t i = 0; i < passages.size(); ++i) {
        const std::string_view section = passages[i].section;
        number = i > 0 && passages[i - 1].section == section ? number + 1 : 1;
        const bool several =
            number > 1 || (i + 1 < passages.size() && passages[i + 1].section == section);
        append_attribute(out,
                         several ? fmt::format("{}-{}", section, number) : std::string(section),
                         passages[i].text);
    }
}

}  // namespace

void each_shown_document(const DumpedDomain& domain, const DocumentVisitor& visit) {
    const Erasures erasures = Erasures::of(domain.store);
    Ledger ledger(domain.store.ledger(), Ledger::Access::read);
    ledger.begin_reading();
    std::string buffer;
    ledger.each_page([&](const Page& page) {
        if (page.is_shown() && domain.share.has(page.url) && !erasures.covers(page.url)) {
            require_intact(ledger, page);
            const std::string blob = ledger.document(page);
            visit(page, unpack_document(from_blob(blob, buffer)), ledger.subject_of(page.source));
        }
    });
}

void dump_soif(std::span<const DumpedDomain> domains, DumpOutput& output) {
    for (const DumpedDomain& domain : domains) {
        each_shown_document(
            domain, [&](const Page& page, const Document& document, std::string_view /*source*/) {
                output.buffer() += fmt::format("@DOCUMENT {{ {}\n", printable(page.url));
                append_passages(output.buffer(), document.passages);
                if (const Rights rights = page.rights(); !rights.is_public()) {
                    append_attribute(output.buffer(), "access", rights.describe());
                }
                output.line("}");
            });
    }
}

}  // namespace ds
