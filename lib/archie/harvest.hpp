// Stores the listing of an FTP site in the ledger. The listing comes from a ready-made ls-lR file,
// from a recursive LIST, or from a walk through the folders.
#pragma once

#include "archie/entries.hpp"
#include "scope/scope.hpp"

namespace ds {

// Attaches a new listing to `site`. The listing takes effect when the caller saves the site. Throws
// if the listing is unusable, and throws with exit status 75 if the download fails.
void harvest(FtpSite& site, Ledger& ledger, const Scope& scope);

}  // namespace ds
