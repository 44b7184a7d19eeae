#include "base/error.hpp"

#include <system_error>

namespace ds {

void fail_with_errno(int code, std::string_view message) {
    if (code == EACCES) {
        fail<Denied>("{}: {}", message, describe_errno(code));
    }
    fail("{}: {}", message, describe_errno(code));
}

std::string describe_errno(int code) {
    return std::generic_category().message(code);
}

}  // namespace ds
