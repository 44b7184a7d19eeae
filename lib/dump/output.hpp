// Writes a dump to standard output, plain or compressed with zstd.
#pragma once

#include <zstd.h>

#include "base/owner.hpp"
#include "base/stream.hpp"
#include "dump/checksum.hpp"

namespace ds {

class DumpOutput {
public:
    explicit DumpOutput(bool compressed);

    // Text may be appended here directly; end_line() then finishes it.
    std::string& buffer() { return packer_ ? plain_ : output_.buffer(); }
    void end_line();
    // Adds a checksum to the line, which must be a JSON object, and ends the line.
    void end_checked_line();
    std::string sequence() const { return checksums_.sequence(); }
    void line(std::string_view text);
    size_t lines() const { return lines_; }

    // Flushes the output, and syncs it to disk if it is a file.
    void finish();

private:
    void pack(ZSTD_EndDirective directive);

    Output output_;
    Owner<ZSTD_CCtx, ZSTD_freeCCtx> packer_;
    std::string plain_;
    size_t lines_ = 0;
    size_t line_start_ = 0;  // in the buffer
    DumpChecksums checksums_;
};

}  // namespace ds
