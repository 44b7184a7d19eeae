// Buffers the bodies that are being downloaded. All buffers share one memory budget, and what
// exceeds the budget goes to temporary files.
#pragma once

#include "base/file.hpp"

namespace ds {

class BodyBuffer {
public:
    static constexpr size_t budget = size_t{16} << 20;

    // `in_memory` counts the bytes of all buffers, and must outlive them.
    explicit BodyBuffer(size_t& in_memory) : in_memory_(in_memory) {}
    BodyBuffer(const BodyBuffer&) = delete;
    BodyBuffer& operator=(const BodyBuffer&) = delete;
    ~BodyBuffer() { in_memory_ -= bytes_.size(); }

    void expect(size_t size);

    // Returns false and sets errno if the temporary file cannot be written.
    bool append(std::string_view bytes);

    size_t size() const { return bytes_.size() + spilled_; }

    // Returns the part that is in memory, which always includes the first 256 KiB.
    std::string_view start() const { return bytes_; }

    // Returns the body and empties the buffer. Returns nothing and sets errno if the temporary file
    // cannot be read.
    std::optional<std::string> take();

private:
    size_t& in_memory_;
    std::string bytes_;
    Fd rest_;
    size_t spilled_ = 0;
};

}  // namespace ds
