// Defines the vectors of a document's passages, and the model that they are from.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ds {

constexpr size_t most_dimensions = 8192;

// It has the length 1, so that a dot product is a cosine.
using UnitVector = std::vector<float>;

struct VectorModel {
    std::string name;  // with the prefix for documents, if there is one
    uint32_t dimensions = 0;
    // The signs of the model's vector for a fixed text. A server may swap the model behind a name.
    std::string mark;
    uint64_t serial = 0;  // a ledger counts up whenever it takes another model

    // Allows for the rounding that differs between two machines with one model.
    bool is_same_as(const VectorModel& other) const;

    std::string pack() const;
    // Throws Damaged.
    static VectorModel unpack(std::string_view bytes);
};

std::string mark_of(std::span<const float> vector);

// Returns a signed byte for each dimension. Only the direction is kept.
std::string quantised(std::span<const float> vector);

// Returns the factor that gives such a code the length 1.
float scale_of(std::string_view code);

float cosine(std::span<const float> a, std::span<const float> b);

// One document's vectors, as views.
struct PackedVectors {
    std::string_view model;  // from VectorModel::pack(); empty if there are no vectors
    std::string_view codes;  // one for each passage, in order
    std::string_view keys;

    // Empty or damaged bytes give no vectors, since the words still find the document.
    static PackedVectors of(std::string_view bytes);
};

struct Vectors {
    VectorModel model;
    std::vector<uint64_t> keys;  // the hash of each passage's text
    std::string codes;

    std::string_view code(size_t passage) const {
        return std::string_view(codes).substr(passage * model.dimensions, model.dimensions);
    }

    std::string pack() const;
    static Vectors unpack(std::string_view bytes);
};

}  // namespace ds
