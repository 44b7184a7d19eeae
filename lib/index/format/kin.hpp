// Stores the keys by which a search recognises copies and translations. Two documents belong to one
// hit if they have the same key of any kind.
#pragma once

#include <array>
#include <bitset>
#include <functional>

#include "base/names.hpp"
#include "index/format/checked_file.hpp"

namespace ds {

enum class Kinship {
    copy,        // identical documents of one source; the only kind that a strict search uses
    text,        // identical documents
    address,     // URLs that differ only in a language code
    alternates,  // pages that name each other with hreflang
};
inline constexpr auto kinship_names = names_for<Kinship>("copy", "text", "address", "alternates");
constexpr size_t kinship_count = kinship_names.words.size();

// Indexed by Kinship. 0 stands for no key. Keys of different kinds never are equal.
using KinKeys = std::array<uint64_t, kinship_count>;

// Some kinds of relation, such as those that make documents one hit.
using Kinships = std::bitset<kinship_count>;

constexpr uint64_t key_for(Kinship kinship, uint64_t hash) {
    constexpr uint64_t never_zero = uint64_t{1} << 62;
    return (hash >> 2 | never_zero) / kinship_count * kinship_count + static_cast<size_t>(kinship);
}

constexpr Kinship kinship_of(uint64_t key) {
    return static_cast<Kinship>(key % kinship_count);
}

// Both ranges are empty if no document has a key of this kind.
struct KinColumn {
    ByteRange keys;    // each document's key
    ByteRange sorted;  // the documents that have a key, in the order of their keys
};
using KinLayout = std::array<KinColumn, kinship_count>;

KinLayout write_kin(CheckedFileWriter& file, DocId doc_count,
                    const std::function<KinKeys(DocId)>& keys_of);

class KinReader {
public:
    KinReader(const CheckedFile& file, const KinLayout& layout) : file_(&file), layout_(&layout) {}

    // Returns the kinds of key that some document has.
    Kinships kinships() const;
    uint64_t key_of(DocId doc, Kinship kinship) const;
    KinKeys keys_of(DocId doc, Kinships kinships = Kinships().set()) const;
    void each_doc_with(uint64_t key, const std::function<void(DocId)>& visit) const;

private:
    const KinColumn& column(Kinship kinship) const {
        return (*layout_)[static_cast<size_t>(kinship)];
    }

    const CheckedFile* file_;
    const KinLayout* layout_;
};

}  // namespace ds
