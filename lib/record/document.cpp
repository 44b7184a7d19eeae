#include "record/document.hpp"

#include <algorithm>
#include <set>

#include "base/hash.hpp"
#include "base/tagged.hpp"

namespace ds {
namespace {

// Returns a reader that stands at the tag's value. If there is none, the value is empty or 0.
TaggedReader<DocumentTag> extra_of(const Document& document, DocumentTag tag) {
    for (TaggedReader<DocumentTag> extra(document.extras); extra.next();) {
        if (extra.tag() == tag) {
            return extra;
        }
    }
    return TaggedReader<DocumentTag>("");
}

// The page itself is part of the set, so a template that names the same home pages on every page
// relates none of them.
uint64_t hash_of_alternates(const Record& record) {
    std::set<std::string_view> urls;
    for (const Link& link : record.links ? std::span(*record.links) : std::span<const Link>()) {
        if (link.rel == LinkRel::alternate) {
            urls.insert({link.url, record.url});
        }
    }
    return urls.size() < 2 ? 0 : hash64_of_pieces(std::vector(urls.begin(), urls.end()));
}

std::string pack_extras(const Record& record) {
    std::string bytes;
    TaggedWriter<DocumentTag> out(bytes);
    if (!record.blocks.empty()) {
        out.bytes(DocumentTag::blocks, pack_blocks(record.blocks));
    }
    if (record.folders > 0) {
        out.number(DocumentTag::folders, static_cast<uint64_t>(*record.folders));
    }
    if (const uint64_t alternates = hash_of_alternates(record); alternates != 0) {
        out.number(DocumentTag::alternates, alternates);
    }
    if (record.size > 0 && !record.truncated) {
        out.number(DocumentTag::size, static_cast<uint64_t>(*record.size));
    }
    return bytes;
}

}  // namespace

std::string_view Document::first(std::string_view section) const {
    const auto found = std::ranges::find(passages, section, &Passage::section);
    return found == passages.end() ? std::string_view() : found->text;
}

std::vector<Anchor> Document::anchors() const {
    std::vector<Anchor> all;
    for (ByteReader reader(packed_anchors); !reader.done();) {
        all.push_back({reader.varint(), std::string(reader.string())});
    }
    return all;
}

Anchor Document::anchor_above(size_t at) const {
    size_t nearest = 0;
    std::string_view id;
    for (ByteReader reader(packed_anchors); !reader.done();) {
        const size_t place = reader.varint();
        if (const std::string_view name = reader.string(); place <= at && place >= nearest) {
            nearest = place;
            id = name;
        }
    }
    return {nearest, std::string(id)};
}

Blocks Document::blocks() const {
    return unpack_blocks(extra_of(*this, DocumentTag::blocks).bytes());
}

size_t Document::folders() const {
    return extra_of(*this, DocumentTag::folders).number();
}

std::optional<uint64_t> Document::size() const {
    const uint64_t bytes = extra_of(*this, DocumentTag::size).number();
    return bytes == 0 ? std::nullopt : std::optional(bytes);
}

uint64_t Document::alternates() const {
    return extra_of(*this, DocumentTag::alternates).number();
}

void Document::copy_to(Record& record) const {
    record.anchors = anchors();
    record.blocks = blocks();
    record.folders = folders() == 0 ? std::nullopt : std::optional<int64_t>(folders());
    Fields& fields = record.fields.emplace();
    for (const Passage& passage : passages) {
        if (fields.empty() || fields.back().name != passage.section) {
            fields.push_back({.name = std::string(passage.section)});
        }
        fields.back().values.emplace_back(passage.text);
    }
}

std::string pack_document(const Record& record) {
    std::vector<std::pair<std::string, const Field*>> sections;
    if (record.fields) {
        sections.reserve(record.fields->size());
        for (const Field& field : *record.fields) {
            sections.emplace_back(lowered(field.name), &field);
        }
    }
    std::ranges::sort(sections);

    std::string anchors;
    for (const Anchor& anchor : record.anchors) {
        put_varint(anchors, anchor.at);
        put_string(anchors, anchor.id);
    }

    const std::string extras = pack_extras(record);
    Document document{record.type, record.lang, anchors, {}, extras};
    document.passages.reserve(sections.size());
    for (const auto& [name, field] : sections) {
        for (const std::string& value : field->values) {
            if (!value.empty()) {
                document.passages.push_back({name, value});
            }
        }
    }
    return pack_document(document);
}

std::string pack_document(const Document& document) {
    size_t size = document.type.size() + document.lang.size() + document.packed_anchors.size() + 6;
    for (const Passage& passage : document.passages) {
        size += passage.section.size() + passage.text.size() + 6;
    }

    std::string bytes;
    bytes.reserve(size + document.extras.size());
    put_string(bytes, document.type);
    put_string(bytes, document.lang);
    put_string(bytes, document.packed_anchors);
    for (const Passage& passage : document.passages) {
        if (!passage.text.empty()) {
            put_string(bytes, passage.section);
            put_string(bytes, passage.text);
        }
    }
    if (!document.extras.empty()) {
        put_string(bytes, {});
        put_string(bytes, {});
        bytes += document.extras;
    }
    return bytes;
}

Document unpack_document(std::string_view bytes) {
    ByteReader reader(bytes);
    Document document{reader.string(), reader.string(), reader.string()};
    while (!reader.done()) {
        const Passage passage{reader.string(), reader.string()};
        if (passage.section.empty() && passage.text.empty()) {
            document.extras = reader.rest();
            break;
        }
        document.passages.push_back(passage);
    }
    for (TaggedReader<DocumentTag> extra(document.extras); extra.next();) {
        extra.pass_over();
    }
    return document;
}

uint64_t content_hash(std::string_view packed) {
    const Document document = unpack_document(packed);
    const bool has_body = !document.first("body").empty();
    const auto counts = [&](const Passage& passage) {
        return passage.section != margin_section &&
               !(has_body && passage.section.starts_with("url."));
    };
    if (document.packed_anchors.empty() && document.extras.empty() &&
        std::ranges::all_of(document.passages, counts)) {
        return hash64(packed);
    }

    // These pieces make up the bytes that the document would have without what is left out.
    const std::string head = pack_document(Document{document.type, document.lang});
    std::vector<std::string_view> pieces{head};
    const char* start = document.packed_anchors.end();
    for (const Passage& passage : document.passages) {
        if (counts(passage)) {
            pieces.emplace_back(start, passage.text.end());
        }
        start = passage.text.end();
    }
    return hash64_of_pieces(pieces);
}

}  // namespace ds
