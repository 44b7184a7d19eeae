#include "base/tagged.hpp"

#include "base/error.hpp"

namespace ds {

void refuse_tag(uint64_t tag) {
    fail<OtherVersion>(
        "the store holds data that this ds does not know and may not ignore (tag {}); use a newer "
        "ds",
        tag);
}

}  // namespace ds
