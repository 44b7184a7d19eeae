#include "index/format/labels.hpp"

namespace ds {
namespace {

constexpr Time undated = Time::min();

}  // namespace

void Labels::encode(std::string& out) const {
    put_fixed(out, language);
    for (const std::string_view value : values) {
        put_string(out, value);
    }
    put_fixed(out, role);
    put_fixed(out, citation_level);
    put_fixed(out, has_language_code);
    put_fixed(out, has_file_rights);
}

Labels Labels::decode(std::string_view bytes) {
    ByteReader reader(bytes);
    Labels labels{reader.fixed<Language>()};
    if (static_cast<size_t>(labels.language) >= language_names.words.size()) {
        malformed_data();
    }
    for (std::string_view& value : labels.values) {
        value = reader.string();
    }
    // The labels of earlier releases end here.
    if (!reader.done()) {
        labels.role = reader.fixed<CopyRole>();
        labels.citation_level = std::min(reader.fixed<uint8_t>(), Citations::highest_level);
        labels.has_language_code = reader.fixed<uint8_t>() != 0;
        labels.has_file_rights = reader.fixed<uint8_t>() != 0;
    }
    return labels;
}

LabelsLayout write_labels(CheckedFileWriter& file, DocId doc_count,
                          const std::function<DocFacts(DocId)>& facts_of) {
    LabelsLayout layout;
    std::string dates;
    bool dated = false;
    layout.column = write_column(file, doc_count, [&](DocId doc) {
        const DocFacts facts = facts_of(doc);
        layout.languages |= mask_of(Labels::decode(facts.labels).language);
        put_fixed(dates, facts.modified.value_or(undated));
        dated = dated || facts.modified;
        return facts.labels;
    });
    layout.dates = dated ? file.append(dates) : ByteRange();
    return layout;
}

LabelsReader::LabelsReader(const CheckedFile& file, const LabelsLayout& layout)
    : file_(&file), layout_(layout), table_(file, layout.column) {
    if (layout.languages >> language_names.words.size() != 0) {
        malformed_data();
    }
}

Labels LabelsReader::operator[](LabelsId id) const {
    const Labels labels = Labels::decode(table_[id]);
    if ((languages() & mask_of(labels.language)) == 0) {
        malformed_data();
    }
    return labels;
}

std::optional<Time> LabelsReader::modified(DocId doc) const {
    if (layout_.dates.size == 0) {
        return std::nullopt;
    }
    const auto time =
        load<Time>(file_->read({layout_.dates.offset + doc * sizeof(Time), sizeof(Time)}).data());
    return time == undated ? std::nullopt : std::optional(time);
}

}  // namespace ds
