// libFuzzer's entry. DS_FUZZ_TARGET names the target.
#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "base/log.hpp"
#include "targets.hpp"

namespace {

const ds::fuzz::Target& chosen_target() {
    ds::set_up_log("fuzz", ds::Verbosity::quiet);
    const char* name = std::getenv("DS_FUZZ_TARGET");
    const auto all = ds::fuzz::targets();
    const auto found = std::ranges::find(all, name == nullptr ? "" : name, &ds::fuzz::Target::name);
    ds::fuzz::require(found != all.end(), "DS_FUZZ_TARGET names a target");
    return *found;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    static const ds::fuzz::Target& target = chosen_target();
    ds::fuzz::run(target, {reinterpret_cast<const char*>(data), size});
    return 0;
}
