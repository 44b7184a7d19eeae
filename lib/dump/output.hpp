// Standard output for a dump, plain or through zstd.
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
    // For a line that is a JSON object, which gains its checksum.
    void end_checked_line();
    std::string sequence() const { return checksums_.sequence(); }
    void line(std::string_view text);
    size_t lines() const { return lines_; }

    // Where the output is a file, it is durable afterwards.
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
