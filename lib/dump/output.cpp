#include "dump/output.hpp"

#include <unistd.h>

#include "base/error.hpp"

namespace ds {

DumpOutput::DumpOutput(bool compressed) : packer_(compressed ? ZSTD_createCCtx() : nullptr) {
    if (compressed && Output::is_terminal()) {
        fail("compressed bytes are not written to a terminal; redirect them to a file");
    }
    if (compressed) {
        ZSTD_CCtx_setParameter(packer_.get(), ZSTD_c_checksumFlag, 1);
    }
}

void DumpOutput::end_line() {
    ++lines_;
    if (!packer_) {
        output_.end_line();
    } else {
        plain_ += '\n';
    }
    if (plain_.size() >= ZSTD_CStreamInSize()) {
        pack(ZSTD_e_continue);
    }
    line_start_ = buffer().size();
}

void DumpOutput::end_checked_line() {
    checksums_.add_to(buffer(), line_start_);
    end_line();
}

void DumpOutput::line(std::string_view text) {
    buffer() += text;
    end_line();
}

void DumpOutput::pack(ZSTD_EndDirective directive) {
    ZSTD_inBuffer in{plain_.data(), plain_.size(), 0};
    for (bool more = true; more;) {
        std::string& packed = output_.buffer();
        packed.resize(ZSTD_CStreamOutSize());
        ZSTD_outBuffer out{packed.data(), packed.size(), 0};
        const size_t left = ZSTD_compressStream2(packer_.get(), &out, &in, directive);
        if (ZSTD_isError(left) != 0) {
            fail("cannot compress: {}", ZSTD_getErrorName(left));
        }
        packed.resize(out.pos);
        output_.flush();
        more = directive == ZSTD_e_end ? left > 0 : in.pos < in.size;
    }
    plain_.clear();
}

void DumpOutput::finish() {
    if (packer_) {
        pack(ZSTD_e_end);
    }
    output_.flush();
    if (fsync(STDOUT_FILENO) != 0 && errno != EINVAL && errno != EROFS) {
        fail_errno("cannot write the dump");
    }
}

}  // namespace ds
