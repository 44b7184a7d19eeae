#include "record/document.hpp"

#include <algorithm>

#include "base/bytes.hpp"

namespace ds {

std::string_view Document::first(std::string_view section) const {
    const auto found = std::ranges::find(passages, section, &Passage::section);
    return found == passages.end() ? std::string_view() : found->text;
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

    Document document{record.type, record.lang};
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
    size_t size = document.type.size() + document.lang.size() + 2;
    for (const Passage& passage : document.passages) {
        size += passage.section.size() + passage.text.size() + 6;
    }

    std::string bytes;
    bytes.reserve(size);
    put_string(bytes, document.type);
    put_string(bytes, document.lang);
    for (const Passage& passage : document.passages) {
        put_string(bytes, passage.section);
        put_string(bytes, passage.text);
    }
    return bytes;
}

Document unpack_document(std::string_view bytes) {
    ByteReader reader(bytes);
    Document document{reader.string(), reader.string()};
    while (!reader.done()) {
        document.passages.push_back({reader.string(), reader.string()});
    }
    return document;
}

}  // namespace ds
