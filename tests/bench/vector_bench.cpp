// vector-bench FOLDER: indexes a million random passages there. Prints the median milliseconds of a
// search on one core, its recall of the ten closest by exact floats, and the bytes for each
// passage.
#include <iostream>
#include <random>

#include "base/compress.hpp"
#include "index/write/writer.hpp"
#include "search/searcher.hpp"

namespace ds {
namespace {

constexpr size_t passages = 1'000'000;
constexpr size_t passages_in_document = 5;
constexpr uint32_t dimensions = 384;
constexpr size_t query_count = 40;
constexpr size_t top = 10;

// Directions without any clusters are the hardest case, because all are nearly equally far apart.
UnitVector random_direction(std::mt19937_64& random) {
    std::normal_distribution<float> normal;
    UnitVector vector(dimensions);
    std::ranges::generate(vector, [&] { return normal(random); });
    const float length = std::sqrt(cosine(vector, vector));
    std::ranges::for_each(vector, [&](float& value) { value /= length; });
    return vector;
}

// Returns each document's exact similarity to each query.
std::vector<std::vector<float>> write_index(const Path& folder, const VectorModel& model,
                                            std::span<const UnitVector> queries,
                                            std::mt19937_64& random) {
    std::vector exact(queries.size(), std::vector<float>(passages / passages_in_document, -1));
    IndexWriter writer(folder, {}, size_t{128} << 20);
    for (size_t doc = 0; doc < passages / passages_in_document; ++doc) {
        Vectors vectors{model, std::vector<uint64_t>(passages_in_document)};
        for (size_t passage = 0; passage < passages_in_document; ++passage) {
            const UnitVector vector = random_direction(random);
            vectors.codes += quantised(vector);
            for (size_t i = 0; i < queries.size(); ++i) {
                exact[i][doc] = std::max(exact[i][doc], cosine(queries[i], vector));
            }
        }
        const std::string packed = vectors.pack();
        writer.apply(std::to_string(doc),
                     to_blob(pack_document(Document{.passages = {{"body", "word"}}})),
                     {.vectors = packed});
    }
    writer.commit(1);
    return exact;
}

void measure(const Path& folder) {
    const VectorModel model{"random", dimensions};
    std::mt19937_64 random(1);
    std::vector<UnitVector> queries(query_count);
    std::ranges::generate(queries, [&] { return random_direction(random); });
    const auto exact = write_index(folder, model, queries, random);

    const Searcher searcher(folder);
    std::vector<std::chrono::duration<double, std::milli>> times;
    double right = 0;
    for (size_t i = 0; i < 2 * query_count; ++i) {
        const auto start = Clock::now();
        std::vector<CloseDocument> found =
            searcher.closest({model, queries[i % query_count], std::nullopt, {}, {}, 1000});
        std::ranges::sort(found, std::greater(), &CloseDocument::similarity);
        if (i < query_count) {
            continue;
        }
        times.emplace_back(Clock::now() - start);
        const std::vector<float>& own = exact[i % query_count];
        for (const CloseDocument& one : std::span(found).first(top)) {
            const float similarity = own.at(std::stoul(one.url));
            right += std::ranges::count_if(own, [&](float other) { return other > similarity; }) <
                             ptrdiff_t{top}
                         ? 1
                         : 0;
        }
    }

    std::ranges::sort(times);
    double bytes = 0;
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
        bytes += static_cast<double>(file.file_size());
    }
    std::cout << times[query_count / 2].count() << ' ' << right / (top * query_count) << ' '
              << bytes / passages << '\n';
}

}  // namespace
}  // namespace ds

int main(int argc, char** argv) {
    if (argc != 2) {
        return 2;
    }
    ds::measure(argv[1]);
}
