// Collects the bodies that are in flight: in memory up to one budget for all, and beyond it in
// temporary files.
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

    // False means that errno tells why the temporary file cannot be written.
    bool append(std::string_view bytes);

    size_t size() const { return bytes_.size() + spilled_; }

    // At least the first 256 KiB, which is always in memory.
    std::string_view start() const { return bytes_; }

    // Empties the buffer. Nothing means that errno tells why the file cannot be read.
    std::optional<std::string> take();

private:
    size_t& in_memory_;
    std::string bytes_;
    Fd rest_;
    size_t spilled_ = 0;
};

}  // namespace ds
