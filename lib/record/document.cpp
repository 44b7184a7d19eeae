#include "record/document.hpp"

#include <algorithm>

#include "base/tagged.hpp"

namespace ds {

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

std::string Document::anchor_above(size_t at) const {
    Anchor nearest;
    for (Anchor& anchor : anchors()) {
        if (anchor.at <= at && anchor.at >= nearest.at) {
            nearest = std::move(anchor);
        }
    }
    return nearest.id;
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

    Document document{record.type, record.lang, anchors};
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

}  // namespace ds
