#include "index/format/manifest.hpp"

#include <fmt/core.h>

#include "base/strings.hpp"
#include "index/format/checked_file.hpp"

namespace ds {
namespace {

// Whether `name` is the file itself, or a temporary file that was to become it.
bool is_version_of(const std::string& name, const std::string& file) {
    return name == file ||
           (name.starts_with(file + ".") && name.ends_with(NewFile::temporary_suffix));
}

}  // namespace

Path manifest_path(const Path& folder) {
    return folder / "manifest";
}

Path segment_path(const Path& folder, uint64_t number) {
    return folder / fmt::format("{:08}.seg", number);
}

std::optional<uint64_t> segment_number(const Path& file) {
    const std::string name = file.filename();
    const auto number = to_number<uint64_t>(cut(name, '.').first);
    return number && is_version_of(name, segment_path({}, *number)) ? number : std::nullopt;
}

bool is_leftover(const Path& file) {
    return file.native().ends_with(NewFile::temporary_suffix) &&
           (segment_number(file) || is_version_of(file.filename(), manifest_path({})));
}

Manifest read_manifest(const Path& folder) {
    return unpack_manifest(read_root(manifest_path(folder)));
}

void write_manifest(const Path& folder, const Manifest& manifest) {
    CheckedFileWriter(manifest_path(folder)).finish(pack_manifest(manifest));
}

}  // namespace ds
