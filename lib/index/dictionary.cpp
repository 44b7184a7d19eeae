#include "index/dictionary.hpp"

#include <algorithm>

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
    const auto shared =
        static_cast<size_t>(std::ranges::mismatch(term, previous_).in1 - term.begin());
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
    do {
        next();
    } while (!done_ && term_ < from);
}

void TermCursor::next() {
    info_.offset += info_.positions_size + info_.postings_size;
    if (block_.done()) {
        done_ = next_block_ == keys_.size();
        if (done_) {
            return;
        }
        ByteReader key(keys_[next_block_++]);
        block_ = ByteReader(file_->read({key.varint(), key.varint()}));
        info_.offset = block_.varint();
    }

    term_.resize(std::min<size_t>(block_.varint(), term_.size()));
    term_ += block_.string();
    info_.docs = block_.varint32();
    info_.positions_size = block_.varint();
    info_.postings_size = block_.varint();
}

}  // namespace ds
