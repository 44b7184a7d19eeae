#include "cli/confirm.hpp"

#include <unistd.h>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/stream.hpp"
#include "base/strings.hpp"

namespace ds {

bool confirm(std::string_view question) {
    if (isatty(STDIN_FILENO) == 1) {
        write_all(STDERR_FILENO, fmt::format("{} [y/N] ", question));
    }
    LineReader input(STDIN_FILENO);
    const auto answer = input.next();
    return answer && is_one_of(lowered(trim(answer->text)), {"y", "yes"});
}

}  // namespace ds
