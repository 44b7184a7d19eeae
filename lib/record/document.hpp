// Packs the searchable part of a record into the compact form that the ledger and the index both
// store.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "record/record.hpp"

namespace ds {

// One value of one section.
struct Passage {
    std::string_view section;
    std::string_view text;
};

// The section for the text around a page's main content, such as its menus and its footer.
constexpr std::string_view margin_section = "margin";

enum class DocumentTag : uint64_t { blocks, folders, alternates, size };

struct Document {
    std::string_view type;
    std::string_view lang;
    std::string_view packed_anchors;

    // Ordered by section, whose names are in lower case. No text is empty.
    std::vector<Passage> passages;

    // Tagged values, for all that a document has besides its text; see DocumentTag.
    std::string_view extras;

    // Returns the section's first value, or an empty text.
    std::string_view first(std::string_view section) const;

    std::vector<Anchor> anchors() const;
    // Returns the last anchor at or before this byte of the body, or an anchor without an id.
    Anchor anchor_above(size_t at) const;

    // Returns the blocks as they were given, which may not fit the body; see blocks_fitting().
    Blocks blocks() const;
    // Returns the record's `folders`, or 0.
    size_t folders() const;
    // Returns the size of the file or page that the document was read from, if that is known.
    std::optional<uint64_t> size() const;

    // Returns a hash that is the same for all pages that name each other as translations, or 0.
    uint64_t alternates() const;

    // Sets the record's fields, and the other keys that pack_document() takes from a record.
    void copy_to(Record& record) const;
};

// Equal documents give equal bytes, whatever the order of the record's keys. The bytes are the
// type, the language, the anchors and the passages. An empty passage, which no text can make, comes
// before any extras. A document without extras is therefore the same in formats 1 and 2, and so is
// its hash.
std::string pack_document(const Record& record);
std::string pack_document(const Document& document);

// The result refers to `bytes`. Throws Damaged.
Document unpack_document(std::string_view bytes);

// Returns a hash of what the document says, by which changes and copies are recognised. It leaves
// out the margin, the anchors and the extras, and also the name if the document has a body. For a
// document that has none of these, it is the hash of the bytes.
uint64_t content_hash(std::string_view packed);

}  // namespace ds
