#include "index/dictionary.hpp"

#include <algorithm>

#include "base/strings.hpp"

namespace ds {
namespace {

constexpr size_t terms_per_block = 32;

// A key is the range of its block and the block's first term.
std::string_view first_term(std::string_view key) {
    ByteReader reader(key);
    reader.varints(2);
    return reader.rest();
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
    put_varint(block_, info.docs);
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
    block_.clear();
    block_terms_ = 0;
}

ByteRange DictionaryWriter::finish() {
    if (block_terms_ > 0) {
        write_block();
    }
    StringTableWriter table(file_);
    for (ByteReader keys(keys_); !keys.done();) {
        table.add(keys.string());
    }
    return table.finish();
}

TermCursor::TermCursor(const CheckedFile& file, ByteRange keys, std::string_view from)
    : file_(&file), keys_(file, keys) {
    const size_t after =
        keys_.partition_point([&](std::string_view key) { return first_term(key) <= from; });
    next_block_ = std::max<size_t>(after, 1) - 1;
    // Terms below `from` are passed without being spelled out. The latest has `agreed` bytes of it.
    for (size_t agreed = 0;;) {
        const auto [shared, rest] = read_entry();
        if (shared > agreed) {
            continue;
        }
        const std::string_view wanted = from.substr(shared);
        const size_t same = common_prefix(rest, wanted);
        if (done_ || rest.substr(same, 1) >= wanted.substr(same, 1)) {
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

TermCursor::Spelling TermCursor::read_entry() {
    info_.offset += info_.positions_size + info_.postings_size;
    if (block_.done()) {
        done_ = next_block_ == keys_.size();
        if (done_) {
            return {};
        }
        ByteReader key(keys_[next_block_++]);
        block_ = ByteReader(file_->read({key.varint(), key.varint()}));
        info_.offset = block_.varint();
    }

    const Spelling spelling{block_.varint(), block_.string()};
    info_.docs = block_.varint32();
    info_.positions_size = block_.varint();
    info_.postings_size = block_.varint();
    return spelling;
}

}  // namespace ds
