#include "index/format/kin.hpp"

#include "base/bytes.hpp"

namespace ds {

KinLayout write_kin(CheckedFileWriter& file, DocId doc_count,
                    const std::function<KinKeys(DocId)>& keys_of) {
    std::array<std::vector<std::pair<uint64_t, DocId>>, kinship_count> keyed;
    for (DocId doc = 0; doc < doc_count; ++doc) {
        for (const uint64_t key : keys_of(doc)) {
            if (key != 0) {
                keyed[static_cast<size_t>(kinship_of(key))].emplace_back(key, doc);
            }
        }
    }

    KinLayout layout{};
    for (size_t kind = 0; kind < kinship_count; ++kind) {
        if (keyed[kind].empty()) {
            continue;
        }
        std::ranges::sort(keyed[kind]);
        std::string keys(doc_count * sizeof(uint64_t), '\0');
        std::string sorted;
        for (const auto& [key, doc] : keyed[kind]) {
            std::memcpy(keys.data() + doc * sizeof key, &key, sizeof key);
            put_fixed(sorted, doc);
        }
        layout[kind] = {file.append(keys), file.append(sorted)};
    }
    return layout;
}

uint64_t KinReader::key_of(DocId doc, Kinship kinship) const {
    const ByteRange keys = column(kinship).keys;
    if (keys.size == 0) {
        return 0;
    }
    if (doc >= keys.size / sizeof(uint64_t)) {
        malformed_data();
    }
    return load<uint64_t>(
        file_->read({keys.offset + doc * sizeof(uint64_t), sizeof(uint64_t)}).data());
}

Kinships KinReader::kinships() const {
    Kinships present;
    for (size_t kind = 0; kind < kinship_count; ++kind) {
        present[kind] = (*layout_)[kind].keys.size > 0;
    }
    return present;
}

KinKeys KinReader::keys_of(DocId doc, Kinships kinships) const {
    KinKeys keys{};
    for (size_t kind = 0; kind < kinship_count; ++kind) {
        keys[kind] = kinships[kind] ? key_of(doc, static_cast<Kinship>(kind)) : 0;
    }
    return keys;
}

void KinReader::each_doc_with(uint64_t key, const std::function<void(DocId)>& visit) const {
    const Kinship kinship = kinship_of(key);
    const ByteRange sorted = column(kinship).sorted;
    const size_t size = sorted.size / sizeof(DocId);
    const auto doc_at = [&](size_t place) {
        return load<DocId>(
            file_->read({sorted.offset + place * sizeof(DocId), sizeof(DocId)}).data());
    };
    size_t low = 0;
    for (size_t high = size; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (key_of(doc_at(middle), kinship) < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    for (; low < size && key_of(doc_at(low), kinship) == key; ++low) {
        visit(doc_at(low));
    }
}

}  // namespace ds
