#include "index/format/labels.hpp"

namespace ds {
namespace {

constexpr Time undated = Time::min();

size_t id_bytes_for(size_t table_size) {
    return (std::bit_width(std::max<size_t>(table_size, 1) - 1) + 7) / 8;
}

}  // namespace

void Labels::encode(std::string& out) const {
    put_fixed(out, language);
    for (const std::string_view value : values) {
        put_string(out, value);
    }
    put_fixed(out, role);
    put_fixed(out, citation_level);
    put_fixed(out, has_language_code);
    if (has_file_rights || !rights.empty()) {
        put_fixed(out, has_file_rights);
        out += rights;
    }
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
    }
    if (!reader.done()) {
        labels.has_file_rights = reader.fixed<uint8_t>() != 0;
        labels.rights = reader.rest();
    }
    return labels;
}

LabelsLayout write_labels(CheckedFileWriter& file, DocId doc_count,
                          const std::function<DocFacts(DocId)>& facts_of) {
    LabelsLayout layout;
    StringTableWriter table(file);
    std::unordered_map<std::string_view, LabelsId> known;
    std::vector<LabelsId> ids(doc_count);
    std::string dates;
    bool dated = false;
    for (DocId doc = 0; doc < doc_count; ++doc) {
        const DocFacts facts = facts_of(doc);
        const auto [entry, is_new] = known.try_emplace(facts.labels, known.size());
        if (is_new) {
            table.add(facts.labels);
            layout.languages |= mask_of(Labels::decode(facts.labels).language);
        }
        ids[doc] = entry->second;
        put_fixed(dates, facts.modified.value_or(undated));
        dated = dated || facts.modified;
    }
    layout.table = table.finish();

    std::string packed;
    const size_t id_bytes = id_bytes_for(known.size());
    for (DocId doc = 0; doc < doc_count; ++doc) {
        put_fixed(packed, ids[doc]);
        packed.resize((doc + size_t{1}) * id_bytes);
    }
    layout.ids = file.append(packed);
    layout.dates = dated ? file.append(dates) : ByteRange();
    return layout;
}

LabelsReader::LabelsReader(const CheckedFile& file, const LabelsLayout& layout)
    : file_(&file),
      layout_(layout),
      table_(file, layout.table),
      id_bytes_(id_bytes_for(table_.size())) {
    if (layout.languages >> language_names.words.size() != 0 || id_bytes_ > sizeof(LabelsId)) {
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

LabelsId LabelsReader::id_of(DocId doc) const {
    LabelsId id = 0;
    if (id_bytes_ > 0) {
        std::memcpy(&id, file_->read({layout_.ids.offset + doc * id_bytes_, id_bytes_}).data(),
                    id_bytes_);
    }
    if (id >= size()) {
        malformed_data();
    }
    return id;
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
