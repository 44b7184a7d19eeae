#include <fcntl.h>
#include <gsf/gsf-outfile-msole.h>
#include <gsf/gsf-outfile.h>
#include <gsf/gsf-output-memory.h>
#include <unistd.h>
#include <cstdio>
#include <string>

#include "base/file.hpp"
#include "base/owner.hpp"
#include "extract/ole/documents.hpp"
#include "targets.hpp"

namespace ds::fuzz {
namespace {

using OleOutput = Owner<GsfOutput, g_object_unref>;

std::string compound_file_of(const Streams& streams) {
    const OleOutput memory(gsf_output_memory_new());
    const Owner<GsfOutfile, g_object_unref> file(gsf_outfile_msole_new(memory.get()));
    for (const auto& [name, bytes] : streams) {
        const OleOutput child(gsf_outfile_new_child(file.get(), name.c_str(), 0));
        gsf_output_write(child.get(), bytes.size(), reinterpret_cast<const guint8*>(bytes.data()));
        gsf_output_close(child.get());
    }
    gsf_output_close(reinterpret_cast<GsfOutput*>(file.get()));
    return {reinterpret_cast<const char*>(
                gsf_output_memory_get_bytes(reinterpret_cast<GsfOutputMemory*>(memory.get()))),
            static_cast<size_t>(gsf_output_size(memory.get()))};
}

// Discards standard output while it lives.
class Silence {
public:
    Silence() { send_to(open_file("/dev/null", O_WRONLY)); }
    Silence(const Silence&) = delete;
    Silence& operator=(const Silence&) = delete;
    ~Silence() { send_to(before_); }

private:
    static void send_to(const Fd& file) {
        require(std::fflush(stdout) == 0 && dup2(file.get(), STDOUT_FILENO) >= 0,
                "the output can be redirected");
    }

    Fd before_{fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)};
};

}  // namespace

void read_compound_file(std::string_view bytes) {
    const Silence silence;
    print_document(compound_file_of(streams_in(bytes, 31)));
}

}  // namespace ds::fuzz
