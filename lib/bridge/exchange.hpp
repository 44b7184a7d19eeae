// Carries out the two halves of an exchange with a bridge, in an order that loses nothing in a
// crash.
#pragma once

#include "base/store.hpp"
#include "ledger/feed_log.hpp"

namespace ds {

// Asks for a feed, stores all of it, and then emits a record with a ticket for each due entry.
// Returns a description of the feed's flaw, if it has one.
std::optional<std::string> list_feed(const Store& store, const Config& config,
                                     std::string_view name, bool full,
                                     const std::function<void(const Record&)>& emit);

struct ConfirmOptions {
    bool force = false;
    bool skip_lost = false;
};

// Sweeps if the feed was a full one, makes the index durable, sends "err" for each failed entry,
// and only then confirms the feed. Throws, with exit status 75, if the feed cannot be confirmed.
void confirm_feed(const Store& store, const Config& config, std::string_view name,
                  ConfirmOptions options);

}  // namespace ds
