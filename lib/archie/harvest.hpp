// Gets a site's listing into the ledger: ready-made, by a recursive LIST, or by a walk.
#pragma once

#include "archie/entries.hpp"
#include "scope/scope.hpp"

namespace ds {

// Gives the site its new listing, which counts once the site is saved. Throws if the listing is
// unusable, and for exit 75 if it could not be got.
void harvest(FtpSite& site, Ledger& ledger, const Scope& scope);

}  // namespace ds
