#include "index/format/dictionary.hpp"

#include <algorithm>
#include <ranges>

#include "base/deadline.hpp"
#include "base/strings.hpp"

namespace ds {
namespace {

constexpr size_t terms_per_block = 32;
// From this format on, the lowest bit of a term's count of documents says that its repeats follow.
constexpr uint32_t first_format_with_repeats = 3;

// A key consists of its block's offset and size, as varints, and then the block's first term.
std::string_view first_term(std::string_view key) {
    size_t start = 0;
    for (int ended = 0; ended < 2 && start < key.size(); ++start) {
        ended += is_ascii(key[start]) ? 1 : 0;
    }
    return key.substr(start);
}

// Returns whether `term` sorts before `other`, given that their first `same` bytes are equal. Terms
// are too short to gain from memcmp.
bool is_below(std::string_view term, std::string_view other, size_t same) {
    return same < other.size() && (same == term.size() || static_cast<uint8_t>(term[same]) <
                                                              static_cast<uint8_t>(other[same]));
}

}  // namespace

void DictionaryWriter::add(std::string_view term, const TermInfo& info) {
    if (block_terms_ == 0) {
        first_ = term;
        previous_.clear();
        put_varint(block_, info.offset);
    }
    const size_t shared = common_prefix(term, previous_);
    put_varint(block_, shared);
    put_string(block_, term.substr(shared));
    put_varint(block_, uint64_t{info.docs} << 1 | (info.repeats > 0 ? 1 : 0));
    if (info.repeats > 0) {
        put_varint(block_, info.repeats);
    }
    put_varint(block_, info.positions_size);
    put_varint(block_, info.postings_size);
    previous_ = term;

    if (++block_terms_ == terms_per_block) {
        write_block();
    }
}

void DictionaryWriter::write_block() {
    const ByteRange range = file_.append(block_);
    std::string key;
    put_varint(key, range.offset);
    put_varint(key, range.size);
    put_string(keys_, key + first_);
    put_fixed(starts_, sort_key(first_));
    block_.clear();
    block_terms_ = 0;
}

DictionaryLayout DictionaryWriter::finish() {
    if (block_terms_ > 0) {
        write_block();
    }
    StringTableWriter table(file_);
    for (ByteReader keys(keys_); !keys.done();) {
        table.add(keys.string());
    }
    return {table.finish(), file_.append(starts_)};
}

TermCursor::TermCursor(const CheckedFile& file, const DictionaryLayout& layout,
                       std::string_view from)
    : file_(&file), keys_(file, layout.keys) {
    const uint64_t sought = sort_key(from);
    const bool has_starts = layout.starts.size == keys_.size() * sizeof sought;
    const auto blocks = std::views::iota(size_t{0}, keys_.size());
    const auto after = std::ranges::partition_point(blocks, [&](size_t block) {
        const uint64_t start =
            has_starts ? load<uint64_t>(file.read({layout.starts.offset + block * sizeof sought,
                                                   sizeof sought})
                                            .data())
                       : sought;
        if (start != sought) {
            return start < sought;
        }
        const std::string_view first = first_term(keys_[block]);
        return !is_below(from, first, common_prefix(from, first));
    });
    next_block_ = std::max(static_cast<size_t>(after - blocks.begin()), size_t{1}) - 1;
    // Skip the terms before `from` without building them. `agreed` is the number of leading bytes
    // that the last skipped term shares with `from`.
    for (size_t agreed = 0;;) {
        const auto [shared, rest] = read_entry();
        if (shared > agreed) {
            continue;
        }
        const std::string_view wanted = from.substr(shared);
        const size_t same = common_prefix(rest, wanted);
        if (done_ || !is_below(rest, wanted, same)) {
            term_.append(from.substr(0, shared)).append(rest);
            return;
        }
        agreed = shared + same;
    }
}

void TermCursor::next() {
    const auto [shared, rest] = read_entry();
    term_.resize(std::min(shared, term_.size()));
    term_ += rest;
}

void TermCursor::open_block() {
    count_work(terms_per_block);
    ByteReader key(keys_[next_block_++]);
    block_ = ByteReader(file_->read({key.varint(), key.varint()}));
    info_.offset = block_.varint();
}

[[gnu::always_inline]] inline TermCursor::Spelling TermCursor::read_entry() {
    info_.offset += info_.positions_size + info_.postings_size;
    if (block_.done()) {
        done_ = next_block_ == keys_.size();
        if (done_) {
            return {};
        }
        open_block();
    }

    const Spelling spelling{block_.varint(), block_.string()};
    const uint64_t docs = block_.varint();
    const bool is_flagged = file_->format() >= first_format_with_repeats;
    info_.docs = static_cast<uint32_t>(is_flagged ? docs >> 1 : docs);
    info_.repeats = is_flagged && docs % 2 != 0 ? block_.varint() : 0;
    info_.positions_size = block_.varint();
    info_.postings_size = block_.varint();
    return spelling;
}

}  // namespace ds
