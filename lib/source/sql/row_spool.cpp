#include "source/sql/row_spool.hpp"

#include <unistd.h>

#include "base/bytes.hpp"

namespace ds {
namespace {

constexpr size_t block_bytes = size_t{1} << 20;

[[noreturn]] void fail_to_spool(std::string_view why) {
    throw SqlError(fmt::format("cannot keep the query's rows under TMPDIR: {}", why),
                   SqlError::Cause::trouble);
}

}  // namespace

// Each value is stored as a varint of its size plus one, followed by its bytes. NULL is stored as
// 0.
void RowSpool::add(const Row& row) {
    if (names_.empty()) {
        names_.assign(row.names.begin(), row.names.end());
    }
    for (const std::optional<std::string_view>& value : row.values) {
        put_varint(block_, value ? value->size() + 1 : 0);
        block_ += value.value_or("");
    }
    if (block_.size() >= block_bytes) {
        spill();
    }
}

void RowSpool::spill() {
    try {
        if (!file_) {
            file_ = nameless_file();
        }
    } catch (const std::runtime_error& error) {
        fail_to_spool(error.what());
    }
    if (!write_all(file_.get(), block_)) {
        fail_to_spool(describe_errno(errno));
    }
    spilled_.push_back(block_.size());
    block_.clear();
}

void RowSpool::replay(const Connection::Visit& visit) const {
    if (file_) {
        lseek(file_.get(), 0, SEEK_SET);
    }
    for (const size_t size : spilled_) {
        const std::optional<std::string> block = read_up_to(file_.get(), size);
        if (!block || block->size() != size) {
            fail_to_spool(block ? "the file was cut short" : describe_errno(errno));
        }
        replay_block(*block, visit);
    }
    replay_block(block_, visit);
}

void RowSpool::replay_block(std::string_view block, const Connection::Visit& visit) const {
    std::vector<std::optional<std::string_view>> values(names_.size());
    for (ByteReader reader(block); !reader.done();) {
        for (std::optional<std::string_view>& value : values) {
            const size_t size = reader.varint();
            value = size == 0 ? std::nullopt : std::optional(reader.take(size - 1));
        }
        visit({names_, values});
    }
}

}  // namespace ds
