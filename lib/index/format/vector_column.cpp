#include "index/format/vector_column.hpp"

#include "base/bytes.hpp"
#include "vectors/scan.hpp"

namespace ds {
namespace {

std::string latest_model(DocId doc_count, const std::function<PackedVectors(DocId)>& vectors_of) {
    std::string latest;
    for (DocId doc = 0; doc < doc_count; ++doc) {
        const PackedVectors vectors = vectors_of(doc);
        if (!vectors.codes.empty() && vectors.model != latest &&
            (latest.empty() ||
             VectorModel::unpack(vectors.model).serial > VectorModel::unpack(latest).serial)) {
            latest = vectors.model;
        }
    }
    return latest;
}

void set_signs(std::string_view code, std::span<const float> mean, size_t lane,
               std::string& block) {
    const float scale = scale_of(code);
    for (size_t i = 0; i < code.size(); ++i) {
        char& byte = block[i / 8 * sign_block + lane];
        byte = static_cast<char>(
            byte |
            (static_cast<float>(static_cast<int8_t>(code[i])) * scale > mean[i] ? 1 << i % 8 : 0));
    }
}

uint64_t sign_bytes(uint64_t passages, size_t dimensions) {
    return (passages + sign_block - 1) / sign_block * sign_block * sign_rows(dimensions);
}

}  // namespace

// A model may give all texts much the same direction, so signs say more without the mean.
std::optional<VectorLayout> write_vectors(CheckedFileWriter& file, DocId doc_count,
                                          const std::function<PackedVectors(DocId)>& vectors_of) {
    const std::string model = latest_model(doc_count, vectors_of);
    if (model.empty()) {
        return std::nullopt;
    }
    const size_t dimensions = VectorModel::unpack(model).dimensions;
    const auto each_code = [&](DocId doc, const auto& visit) {
        const PackedVectors vectors = vectors_of(doc);
        for (size_t at = 0; vectors.model == model && at + dimensions <= vectors.codes.size();
             at += dimensions) {
            visit(vectors.codes.substr(at, dimensions));
        }
    };

    VectorLayout layout{file.append(model)};
    layout.codes.offset = file.offset();
    std::string starts;
    std::vector<float> mean(dimensions);
    uint32_t count = 0;
    for (DocId doc = 0; doc < doc_count; ++doc) {
        put_fixed(starts, count);
        each_code(doc, [&](std::string_view code) {
            const float scale = scale_of(code);
            std::string entry(code);
            put_fixed(entry, scale);
            layout.codes.size += file.append(entry).size;
            for (size_t i = 0; i < dimensions; ++i) {
                mean[i] += static_cast<float>(static_cast<int8_t>(code[i])) * scale;
            }
            ++count;
        });
    }
    put_fixed(starts, count);
    layout.starts = file.append(starts);
    std::ranges::for_each(mean, [&](float& sum) { sum /= static_cast<float>(count); });

    layout.signs = {file.offset(), sign_bytes(count, dimensions)};
    std::string block(sign_bytes(1, dimensions), '\0');
    uint32_t done = 0;
    for (DocId doc = 0; doc < doc_count; ++doc) {
        each_code(doc, [&](std::string_view code) {
            set_signs(code, mean, done % sign_block, block);
            if (++done % sign_block == 0 || done == count) {
                file.append(block);
                std::ranges::fill(block, '\0');
            }
        });
    }
    return layout;
}

VectorColumn::VectorColumn(const CheckedFile& file, const VectorLayout& layout, DocId doc_count)
    : file_(&file),
      layout_(layout),
      doc_count_(doc_count),
      model_(VectorModel::unpack(file.read(layout.model))),
      passages_(static_cast<uint32_t>(layout.codes.size / (model_.dimensions + sizeof(float)))) {
    file.require_within(layout.codes);
    if (layout.starts.size != (doc_count + uint64_t{1}) * sizeof(uint32_t) ||
        layout.signs.size != sign_bytes(passages_, model_.dimensions)) {
        malformed_data();
    }
}

uint32_t VectorColumn::first_passage(DocId doc) const {
    return std::min(
        load<uint32_t>(
            file_->read({layout_.starts.offset + doc * sizeof(uint32_t), sizeof(uint32_t)}).data()),
        passages_);
}

// The document is mostly near `low`, so the steps start small.
DocId VectorColumn::doc_of(uint32_t passage, DocId low) const {
    for (DocId step = 1; step > 0;) {
        const bool fits = step < doc_count_ - low && first_passage(low + step) <= passage;
        low += fits ? step : 0;
        step = fits ? 2 * step : step / 2;
    }
    return low;
}

std::pair<std::string_view, float> VectorColumn::code_and_scale(uint32_t passage) const {
    const std::string_view bytes = entry(passage);
    return {bytes.substr(0, model_.dimensions), load<float>(&bytes[model_.dimensions])};
}

PackedVectors VectorColumn::of(DocId doc, std::string& buffer) const {
    buffer.clear();
    for (uint32_t passage = first_passage(doc); passage < first_passage(doc + 1); ++passage) {
        buffer += code_and_scale(passage).first;
    }
    return {file_->read(layout_.model), buffer};
}

}  // namespace ds
