#include "source/listing.hpp"

#include <fmt/core.h>

#include "url/identity.hpp"

namespace ds {
namespace {

constexpr size_t entries_in_piece = 10'000;

}  // namespace

void Listing::add(Link entry) {
    if (entries_.size() == entries_in_piece && !record_.ticket.empty()) {
        emit_piece();
    }
    entry.url.insert(0, record_.url, 0, record_.url.rfind('/') + 1);
    entry.rel = LinkRel::entry;
    entries_.push_back(std::move(entry));
}

void Listing::emit_piece() {
    record_.parts = record_.parts.value_or(0) + 1;
    Record piece{.url = fmt::format("{}{}{}", record_.url, listing_mark, *record_.parts),
                 .ticket = record_.ticket,
                 .part = record_.parts,
                 .depth = record_.depth,
                 .via = record_.url,
                 .status = status::ok,
                 .links = std::exchange(entries_, {})};
    piece.give_up(Op::remove, because(code::listing, "it is a piece of a long listing"));
    pieces_.push_back({piece.url, LinkRel::part});
    emit_(piece);
}

void Listing::finish() {
    std::ranges::move(pieces_, std::back_inserter(entries_));
    record_.status = status::ok;
    record_.etag.clear();
    record_.modified.reset();
    record_.links = std::move(entries_);
    record_.give_up(Op::remove, because(code::listing, protocol_of(record_.url) == Protocol::news
                                                           ? "it lists groups or articles"
                                                           : "it is a folder"));
}

}  // namespace ds
