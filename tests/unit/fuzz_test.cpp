#include "../fuzz/targets.hpp"
#include "support.hpp"

namespace ds {
namespace {

// The seeds include every input that has ever broken a target.
TEST(Fuzzing, EverySeedIsReadOrRefused) {
    for (const fuzz::Target& target : fuzz::targets()) {
        size_t seeds = 0;
        for (const auto& file :
             std::filesystem::directory_iterator(Path(DS_FUZZ_SEEDS) / target.name)) {
            EXPECT_NO_THROW(fuzz::run(target, read_file(file.path()))) << file.path();
            ++seeds;
        }
        EXPECT_GT(seeds, 0) << target.name;
    }
}

}  // namespace
}  // namespace ds
