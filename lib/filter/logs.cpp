#include "filter/logs.hpp"

#include <fcntl.h>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/time.hpp"
#include "base/utf8.hpp"

namespace ds {

void append_to_log(const Path& file, std::string_view text) {
    try {
        const Fd log = open_file(file, O_WRONLY | O_CREAT | O_APPEND);
        if (!write_all(log.get(),
                       fmt::format("[{}] {}\n", format_rfc3339(now()), printable(text)))) {
            fail_errno("cannot write {}", file.string());
        }
    } catch (const Error& error) {
        warn("{}", error.what());
    }
}

void start_filter_log(const Store& store, size_t loop) {
    make_folders(store.root);
    append_to_log(
        store.root / "filter.log",
        loop == 1 ? "Filter log started" : fmt::format("Filter log started - loop {}", loop));
}

}  // namespace ds
