#include "source/web/body_buffer.hpp"

#include <unistd.h>

#include "base/error.hpp"

namespace ds {
namespace {

// Ordinary pages must not go to disk just because some large files have used up the budget.
constexpr size_t always_in_memory = size_t{256} << 10;

}  // namespace

void BodyBuffer::expect(size_t size) {
    bytes_.reserve(std::min(size, budget / 2));
}

bool BodyBuffer::append(std::string_view bytes) {
    if (!rest_ && (bytes_.size() < always_in_memory || in_memory_ + bytes.size() <= budget)) {
        bytes_ += bytes;
        in_memory_ += bytes.size();
        return true;
    }
    try {
        rest_ = rest_ ? std::move(rest_) : nameless_file();
    } catch (const std::exception&) {
        // This is called from within libcurl, which no exception may pass through.
        return false;
    }
    spilled_ += bytes.size();
    return write_all(rest_.get(), bytes);
}

std::optional<std::string> BodyBuffer::take() {
    in_memory_ -= bytes_.size();
    std::string all = std::exchange(bytes_, {});
    const size_t first = all.size();
    all.resize(first + std::exchange(spilled_, 0));
    const Fd rest = std::move(rest_);
    for (size_t at = first; at < all.size();) {
        const ssize_t got =
            pread(rest.get(), all.data() + at, all.size() - at, static_cast<off_t>(at - first));
        if (got <= 0) {
            return std::nullopt;
        }
        at += static_cast<size_t>(got);
    }
    return all;
}

}  // namespace ds
