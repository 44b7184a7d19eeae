#include "index/format/shared_column.hpp"

namespace ds {
namespace {

size_t id_bytes_for(size_t table_size) {
    return (std::bit_width(std::max<size_t>(table_size, 1) - 1) + 7) / 8;
}

}  // namespace

ColumnLayout write_column(CheckedFileWriter& file, DocId doc_count,
                          const std::function<std::string_view(DocId)>& value_of) {
    StringTableWriter table(file);
    std::unordered_map<std::string_view, uint32_t> known;
    std::vector<uint32_t> ids(doc_count);
    for (DocId doc = 0; doc < doc_count; ++doc) {
        const auto [entry, is_new] = known.try_emplace(value_of(doc), known.size());
        if (is_new) {
            table.add(entry->first);
        }
        ids[doc] = entry->second;
    }
    ColumnLayout layout{table.finish()};

    std::string packed;
    const size_t id_bytes = id_bytes_for(known.size());
    for (DocId doc = 0; doc < doc_count; ++doc) {
        put_fixed(packed, ids[doc]);
        packed.resize((doc + size_t{1}) * id_bytes);
    }
    layout.ids = file.append(packed);
    return layout;
}

SharedColumn::SharedColumn(const CheckedFile& file, const ColumnLayout& layout)
    : file_(&file),
      table_(file, layout.table),
      ids_(layout.ids.offset),
      id_bytes_(id_bytes_for(table_.size())) {
    if (id_bytes_ > sizeof(uint32_t)) {
        malformed_data();
    }
}

}  // namespace ds
