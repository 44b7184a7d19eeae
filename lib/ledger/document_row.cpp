#include "ledger/document_row.hpp"

#include "base/hash.hpp"

namespace ds {

DocumentRow DocumentRow::read(Statement& row) {
    DocumentRow d;
    read_all(row, d.change, d.shown, d.url, d.source, d.modified, d.blob, d.checksum);
    return d;
}

uint64_t DocumentRow::right_checksum() const {
    const std::array<uint64_t, 6> parts{
        change,
        shown,
        hash64(url),
        static_cast<uint64_t>(source),
        static_cast<uint64_t>(to_unix(modified.value_or(Time::min()))),
        hash64(blob)};
    return hash64({reinterpret_cast<const char*>(parts.data()), sizeof parts});
}

}  // namespace ds
