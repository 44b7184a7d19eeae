// Writes and reads lists of tagged values, so that a later release can store more values without a
// new format.
//
// A value is a number or a string of bytes. It is written as a varint key, which is its tag times
// two, plus one for bytes, and then as a varint or as a length and the bytes.
#pragma once

#include "base/bytes.hpp"

namespace ds {

// A reader skips an unknown tag below this number, and refuses data with an unknown tag from this
// number on. A value that must never be ignored, such as who may read a document, therefore gets a
// high tag. No tag is ever given a second meaning.
constexpr uint64_t first_essential_tag = 32;

template <class Tag>
class TaggedWriter {
public:
    explicit TaggedWriter(std::string& out) : out_(out) {}

    void number(Tag tag, uint64_t value) {
        put_varint(out_, 2 * static_cast<uint64_t>(tag));
        put_varint(out_, value);
    }

    void bytes(Tag tag, std::string_view value) {
        put_varint(out_, 2 * static_cast<uint64_t>(tag) + 1);
        put_string(out_, value);
    }

    template <class Value>
        requires std::is_trivially_copyable_v<Value>
    void fixed(Tag tag, const Value& value) {
        bytes(tag, {reinterpret_cast<const char*>(&value), sizeof value});
    }

private:
    std::string& out_;
};

// Throws an Error that asks for a newer ds.
[[noreturn]] void refuse_tag(uint64_t tag);

// `Tag` is an enumeration based on uint64_t. Reading throws Damaged if the bytes are malformed.
template <class Tag>
class TaggedReader {
public:
    explicit TaggedReader(std::string_view bytes) : in_(bytes) {}

    // Moves to the next value. Returns false at the end.
    bool next() {
        if (in_.done()) {
            return false;
        }
        const uint64_t key = in_.varint();
        tag_ = key / 2;
        number_ = key % 2 == 0 ? in_.varint() : 0;
        bytes_ = key % 2 == 0 ? std::string_view() : in_.string();
        return true;
    }

    Tag tag() const { return static_cast<Tag>(tag_); }
    uint64_t number() const { return number_; }
    std::string_view bytes() const { return bytes_; }

    template <class Value>
    Value fixed() const {
        return ByteReader(bytes_).fixed<Value>();
    }

    // The caller must call this for every tag that it does not know.
    void pass_over() const {
        if (tag_ >= first_essential_tag) {
            refuse_tag(tag_);
        }
    }

private:
    ByteReader in_;
    uint64_t tag_ = 0;
    uint64_t number_ = 0;
    std::string_view bytes_;
};

}  // namespace ds
