#include "index/format/manifest.hpp"

#include <fmt/core.h>

#include "base/bytes.hpp"
#include "base/strings.hpp"
#include "index/format/checked_file.hpp"

namespace ds {
namespace {

// The file itself, or one that was to become it.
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

Manifest unpack_manifest(std::string_view bytes) {
    ByteReader reader(bytes);
    Manifest manifest{reader.varint(), reader.varint()};

    manifest.settings.analyser = reader.varint32();
    manifest.settings.stemming = reader.varint() != 0;
    manifest.settings.share = {reader.varint32(), reader.varint32()};
    for (uint64_t left = reader.varint(); left > 0; --left) {
        const std::string name(reader.string());
        manifest.settings.sections[name] = reader.fixed<SectionRule>();
    }
    for (uint64_t left = reader.varint(); left > 0; --left) {
        manifest.synonyms.push_back({std::string(reader.string()), std::string(reader.string())});
    }

    while (!reader.done()) {
        SegmentEntry entry{reader.varint(), reader.varint()};
        DocId doc = 0;
        for (uint64_t left = reader.varint(); left > 0; --left) {
            doc += reader.varint32();
            entry.deleted.push_back(doc);
        }
        manifest.segments.push_back(std::move(entry));
    }
    return manifest;
}

std::string pack_manifest(const Manifest& manifest) {
    std::string bytes;
    put_varint(bytes, manifest.ledger_id);
    put_varint(bytes, manifest.watermark);

    put_varint(bytes, manifest.settings.analyser);
    put_varint(bytes, manifest.settings.stemming ? 1 : 0);
    put_varint(bytes, manifest.settings.share.number);
    put_varint(bytes, manifest.settings.share.count);
    put_varint(bytes, manifest.settings.sections.size());
    for (const auto& [name, rule] : manifest.settings.sections) {
        put_string(bytes, name);
        put_fixed(bytes, rule);
    }
    put_varint(bytes, manifest.synonyms.size());
    for (const SynonymList& list : manifest.synonyms) {
        put_string(bytes, list.name);
        put_string(bytes, list.text);
    }

    for (const SegmentEntry& entry : manifest.segments) {
        put_varint(bytes, entry.number);
        put_varint(bytes, entry.identity);
        put_varint(bytes, entry.deleted.size());
        DocId previous = 0;
        for (const DocId doc : entry.deleted) {
            put_varint(bytes, doc - std::exchange(previous, doc));
        }
    }
    return bytes;
}

Manifest read_manifest(const Path& folder) {
    return unpack_manifest(read_root(manifest_path(folder)));
}

void write_manifest(const Path& folder, const Manifest& manifest) {
    CheckedFileWriter(manifest_path(folder)).finish(pack_manifest(manifest));
}

}  // namespace ds
