// Writes and reads the integers and strings of stored files. A reader never reads beyond the bytes
// that it was given.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

namespace ds {

static_assert(std::endian::native == std::endian::little, "stored files are little-endian");

inline void put_varint(std::string& out, uint64_t value) {
    while (value >= 0x80) {
        out.push_back(static_cast<char>(value | 0x80));
        value >>= 7;
    }
    out.push_back(static_cast<char>(value));
}

inline void put_string(std::string& out, std::string_view text) {
    put_varint(out, text.size());
    out += text;
}

template <class Value>
    requires std::is_trivially_copyable_v<Value>
void put_fixed(std::string& out, const Value& value) {
    out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <class Value>
    requires std::is_trivially_copyable_v<Value>
Value load(const char* bytes) {
    Value value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

// Throws Damaged.
[[noreturn]] void malformed_data();

// Returns list[index], or throws Damaged if the index is out of range. Use it for an index that was
// read from a file.
template <class List>
const auto& checked_at(const List& list, size_t index) {
    if (index >= list.size()) {
        malformed_data();
    }
    return list[index];
}

class ByteReader {
public:
    ByteReader() = default;
    explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

    bool done() const { return rest_.empty(); }
    std::string_view rest() const { return rest_; }

    [[gnu::always_inline]] uint64_t varint() {
        if (rest_.empty() || static_cast<unsigned char>(rest_.front()) >= 0x80) {
            return long_varint();
        }
        const auto value = static_cast<unsigned char>(rest_.front());
        rest_.remove_prefix(1);
        return value;
    }

    [[gnu::always_inline]] uint32_t varint32() { return static_cast<uint32_t>(varint()); }

    // Passes over `count` varints and returns their bytes.
    std::string_view varints(size_t count);

    [[gnu::always_inline]] std::string_view take(size_t size) {
        if (size > rest_.size()) {
            malformed_data();
        }
        const std::string_view taken(rest_.data(), size);
        rest_.remove_prefix(size);
        return taken;
    }

    std::string_view string() { return take(varint()); }

    template <class Value>
    Value fixed() {
        return load<Value>(take(sizeof(Value)).data());
    }

private:
    uint64_t long_varint();

    std::string_view rest_;
};

}  // namespace ds
