// Vectors in segments, and the scan over them.
#include <gtest/gtest.h>

#include <random>

#include "base/compress.hpp"
#include "index/match/nearest.hpp"
#include "index/write/writer.hpp"
#include "search/searcher.hpp"

namespace ds {
namespace {

UnitVector random_direction(std::mt19937& random, size_t dimensions) {
    UnitVector vector(dimensions);
    std::ranges::generate(vector, [&] { return std::normal_distribution<float>()(random); });
    const float length = std::sqrt(cosine(vector, vector));
    std::ranges::for_each(vector, [&](float& value) { value /= length; });
    return vector;
}

void add_with_vector(IndexWriter& writer, const std::string& url, const VectorModel& model,
                     const UnitVector& vector) {
    const std::string packed = Vectors{model, {1}, quantised(vector)}.pack();
    writer.apply(url, to_blob(pack_document(Document{.passages = {{"body", "word"}}})),
                 {.vectors = packed});
}

std::vector<CloseDocument> closest_in(const Path& folder, const VectorModel& model,
                                      const UnitVector& vector) {
    std::vector<CloseDocument> found =
        Searcher(folder).closest({model, vector, std::nullopt, {}, {}, 10});
    std::ranges::sort(found, std::greater(), &CloseDocument::similarity);
    return found;
}

TEST(TheScan, GivesTheSameResultsWithAndWithoutVectorInstructions) {
    std::mt19937 random(1);
    for (const size_t dimensions : {1, 7, 33, 384, 1536, 8192}) {
        const UnitVector vector = random_direction(random, dimensions);
        std::string signs(3 * sign_block * sign_rows(dimensions), '\0');
        std::ranges::generate(signs, [&] { return static_cast<char>(random()); });
        const VectorQuery scalar(vector, Instructions::scalar);
        const VectorQuery best(vector);

        std::vector<uint16_t> expected(3 * sign_block);
        std::vector<uint16_t> found(3 * sign_block);
        scalar.estimate(signs, expected);
        best.estimate(signs, found);
        EXPECT_EQ(found, expected) << dimensions;

        const std::string code = quantised(vector);
        EXPECT_EQ(best.similarity(code, 1), scalar.similarity(code, 1));
        EXPECT_NEAR(best.similarity(code, scale_of(code)), 1, 0.001);
    }
}

TEST(TheScan, FindsEachLiveVectorAfterMergesAndDeletions) {
    constexpr size_t count = 9000;
    const ScratchFolder scratch;
    const VectorModel model{"model", 64};
    std::mt19937 random(2);
    std::vector<UnitVector> vectors;
    IndexWriter writer(scratch.path(), {}, size_t{200} << 10);
    for (size_t i = 0; i < count; ++i) {
        add_with_vector(writer, std::to_string(i), model,
                        vectors.emplace_back(random_direction(random, model.dimensions)));
    }
    writer.apply("500", {});
    writer.commit(1);

    for (size_t i = 0; i < count; i += 250) {
        EXPECT_EQ(closest_in(scratch.path(), model, vectors[i]).front().url == std::to_string(i),
                  i != 500)
            << i;
    }
}

TEST(ASegment, KeepsOnlyTheVectorsOfTheLatestModel) {
    const ScratchFolder scratch;
    const VectorModel old{"old", 2};
    const VectorModel latest{"latest", 3, "", 1};
    IndexWriter writer(scratch.path(), {}, size_t{1} << 20);
    add_with_vector(writer, "a", old, {1, 0});
    add_with_vector(writer, "b", latest, {1, 0, 0});
    add_with_vector(writer, "c", old, {1, 0});
    writer.commit(1);

    EXPECT_EQ(closest_in(scratch.path(), latest, {1, 0, 0}).size(), 1U);
    EXPECT_THROW(closest_in(scratch.path(), old, {1, 0}), Error);
}

}  // namespace
}  // namespace ds
