// Writes a consistent snapshot of each domain of a store, even while other processes change it.
#pragma once

#include "base/store.hpp"
#include "dump/output.hpp"
#include "index/format/share.hpp"
#include "ledger/ledger.hpp"
#include "record/document.hpp"

namespace ds {

struct DumpedDomain {
    Store store;
    Share share;
};

// Writes everything that ds-index --restore needs.
void dump_json(std::span<const DumpedDomain> domains, DumpOutput& output);

// Visits the documents that searches show. The SOIF and SQL formats contain only these documents.
using DocumentVisitor = std::function<void(const Page&, const Document&, std::string_view source)>;
void each_shown_document(const DumpedDomain& domain, const DocumentVisitor& visit);

void dump_soif(std::span<const DumpedDomain> domains, DumpOutput& output);

enum class SqlFlavour { sqlite, pgsql, mysql };
inline constexpr auto sql_flavour_names = names_for<SqlFlavour>("sqlite", "pgsql", "mysql");

// Writes an SQL script that creates or refills the tables "url" and "dict".
void dump_sql(std::span<const DumpedDomain> domains, SqlFlavour flavour, DumpOutput& output);

}  // namespace ds
