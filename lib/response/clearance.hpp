// What every fetcher does first: find out whether a record is its own, and may be fetched.
#pragma once

#include "scope/scope.hpp"

namespace ds {

// Whether the record awaits that stage, by where its alias leads.
bool awaits(FetcherKind kind, const Record& record, const Scope& scope);

struct Clearance {
    Verdict verdict;
    Route route;
};

// Takes off the record what an earlier fetch left, but for the validators. If it may not be
// fetched, it gets its outcome and the result is nothing.
std::optional<Clearance> clear_for_fetch(Record& record, const Scope& scope);

// Under CheckOnly, takes the body off a record that was fetched; under CheckMP3, all but its tags.
void reduce_to_check(Record& record, const Verdict& verdict);

}  // namespace ds
