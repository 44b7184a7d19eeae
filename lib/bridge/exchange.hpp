// The two halves of an exchange with a bridge, in the order that loses nothing at a crash.
#pragma once

#include "base/store.hpp"
#include "ledger/feed_log.hpp"

namespace ds {

// Asks for a feed, stores it whole, and then emits a record with a ticket for each due entry.
// Gives the feed's flaw, if it has one.
std::optional<std::string> list_feed(const Store& store, const Config& config,
                                     std::string_view name, bool full,
                                     const std::function<void(const Record&)>& emit);

struct ConfirmOptions {
    bool force = false;
    bool skip_lost = false;
};

// Sweeps after a full feed, makes the index durable, sends err for each failure, and only then
// confirms. Throws, for exit 75, if anything stands in the way.
void confirm_feed(const Store& store, const Config& config, std::string_view name,
                  ConfirmOptions options);

}  // namespace ds
