#include "index/format/stored.hpp"

#include "base/compress.hpp"

namespace ds {
namespace {

constexpr size_t group_size = 8192;

// A block consists of its kind and a blob. The blob of a group holds the blobs of its documents.
enum class StoredKind : uint8_t { single, group };

void add_block(StringTableWriter& blocks, StoredKind kind, std::string_view blob) {
    std::string head;
    put_fixed(head, kind);
    blocks.add(head);
    blocks.extend(blob);
}

}  // namespace

void StoredWriter::add(std::string_view blob) {
    if (is_compressed(blob)) {
        write_group();
        put_fixed(firsts_, next_);
        add_block(blocks_, StoredKind::single, blob);
        group_start_ = ++next_;
        return;
    }
    put_string(group_, blob);
    ++next_;
    if (group_.size() >= group_size) {
        write_group();
    }
}

void StoredWriter::add(const StoredGroup& group) {
    write_group();
    put_fixed(firsts_, next_);
    add_block(blocks_, StoredKind::group, group.blob);
    group_start_ = next_ += group.count;
}

void StoredWriter::write_group() {
    if (!group_.empty()) {
        put_fixed(firsts_, group_start_);
        add_block(blocks_, StoredKind::group, to_blob(group_));
        group_.clear();
        group_start_ = next_;
    }
}

StoredLayout StoredWriter::finish() {
    write_group();
    return {blocks_.finish(), file_.append(firsts_)};
}

std::string_view StoredReader::blob(DocId doc) {
    if (doc - first_ >= blobs_.size()) {
        load_block(doc);
    }
    if (doc - first_ >= blobs_.size()) {
        malformed_data();
    }
    return blobs_[doc - first_];
}

std::optional<StoredGroup> StoredReader::full_group_at(DocId doc) const {
    const size_t index = firsts_.count_below(doc);
    if (index + 1 >= firsts_.size() || firsts_[index] != doc || firsts_[index + 1] <= doc) {
        return std::nullopt;
    }
    ByteReader block(blocks_[index]);
    if (block.fixed<StoredKind>() != StoredKind::group ||
        original_size(block.rest()) < group_size) {
        return std::nullopt;
    }
    return StoredGroup{firsts_[index + 1] - doc, block.rest()};
}

void StoredReader::load_block(DocId doc) {
    const size_t index = firsts_.count_below(doc + 1) - 1;
    if (index >= firsts_.size()) {
        malformed_data();
    }
    ByteReader block(blocks_[index]);
    first_ = firsts_[index];
    blobs_.clear();

    if (block.fixed<StoredKind>() == StoredKind::single) {
        blobs_.push_back(block.rest());
        return;
    }
    for (ByteReader group(from_blob(block.rest(), buffer_)); !group.done();) {
        blobs_.push_back(group.string());
    }
}

}  // namespace ds
