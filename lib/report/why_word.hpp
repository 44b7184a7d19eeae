// Tells why a query finds a document, or why it does not.
#pragma once

#include "base/store.hpp"
#include "config/config.hpp"
#include "ledger/ledger.hpp"

namespace ds {

std::string explain_word(Ledger& ledger, const Store& store, const Config& config, const Page& page,
                         const std::string& query);

}  // namespace ds
