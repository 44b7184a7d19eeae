// The first step of every fetcher: checks that a record is meant for this fetcher and may be
// fetched.
#pragma once

#include "scope/scope.hpp"

namespace ds {

// Whether the record still has to be fetched by this kind of fetcher, judged by its URL after
// Alias.
bool awaits(FetcherKind kind, const Record& record, const Scope& scope);

struct Clearance {
    Verdict verdict;
    Route route;
};

// Removes from the record what an earlier fetch left, except for the validators. If the record may
// not be fetched, sets its outcome and returns nothing.
std::optional<Clearance> clear_for_fetch(Record& record, const Scope& scope);

// Adds the entries of an Access line to a record without a ticket, whose ds-index may not be given
// the configuration.
void add_fixed_access(Record& record, const SourceSettings& settings);

// Under CheckOnly, removes the body from a fetched record. Under CheckMP3, keeps only the tags.
void reduce_to_check(Record& record, const Verdict& verdict);

}  // namespace ds
