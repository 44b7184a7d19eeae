// Converts a manifest to bytes, and reads the bytes of every format.
#include "base/tagged.hpp"
#include "index/format/manifest.hpp"

namespace ds {
namespace {

// Marks the formats after 1. Format 1 starts with a varint, and ds never writes a varint like this.
constexpr std::string_view tagged_mark("\x80\x00", 2);

enum class ManifestTag : uint64_t {
    ledger_id,
    watermark,
    analyser,
    stemming,
    share_number,
    share_count,
    section_rule,
    synonyms,
    segment,
    contents,
    tuning,
};
enum class EntryTag : uint64_t { number, identity, deleted };

// Each number is stored as its distance from the one before.
void put_deleted(std::string& out, const std::vector<DocId>& deleted) {
    put_varint(out, deleted.size());
    DocId previous = 0;
    for (const DocId doc : deleted) {
        put_varint(out, doc - std::exchange(previous, doc));
    }
}

std::vector<DocId> read_deleted(ByteReader& in) {
    std::vector<DocId> deleted;
    DocId doc = 0;
    for (uint64_t left = in.varint(); left > 0; --left) {
        doc += in.varint32();
        deleted.push_back(doc);
    }
    return deleted;
}

void read_section_rule(ByteReader& in, IndexSettings& settings) {
    const std::string name(in.string());
    settings.sections[name] = in.fixed<SectionRule>();
}

SynonymList read_synonym_list(ByteReader& in) {
    return {std::string(in.string()), std::string(in.string())};
}

std::string pack_entry(const SegmentEntry& entry) {
    std::string deleted;
    put_deleted(deleted, entry.deleted);

    std::string bytes;
    TaggedWriter<EntryTag> out(bytes);
    out.number(EntryTag::number, entry.number);
    out.number(EntryTag::identity, entry.identity);
    out.bytes(EntryTag::deleted, deleted);
    return bytes;
}

SegmentEntry unpack_entry(std::string_view bytes) {
    SegmentEntry entry;
    for (TaggedReader<EntryTag> in(bytes); in.next();) {
        ByteReader value(in.bytes());
        switch (in.tag()) {
        case EntryTag::number:
            entry.number = in.number();
            break;
        case EntryTag::identity:
            entry.identity = in.number();
            break;
        case EntryTag::deleted:
            entry.deleted = read_deleted(value);
            break;
        default:
            in.pass_over();
        }
    }
    return entry;
}

Manifest unpack_format_1(std::string_view bytes) {
    ByteReader in(bytes);
    Manifest manifest{in.varint(), in.varint()};
    manifest.settings.analyser = in.varint32();
    manifest.settings.contents = 1;
    manifest.settings.stemming = in.varint() != 0;
    manifest.settings.share = {in.varint32(), in.varint32()};
    for (uint64_t left = in.varint(); left > 0; --left) {
        read_section_rule(in, manifest.settings);
    }
    for (uint64_t left = in.varint(); left > 0; --left) {
        manifest.synonyms.push_back(read_synonym_list(in));
    }
    while (!in.done()) {
        manifest.segments.push_back({in.varint(), in.varint(), read_deleted(in)});
    }
    return manifest;
}

}  // namespace

std::string pack_manifest(const Manifest& manifest) {
    std::string bytes(tagged_mark);
    TaggedWriter<ManifestTag> out(bytes);
    out.number(ManifestTag::ledger_id, manifest.ledger_id);
    out.number(ManifestTag::watermark, manifest.watermark);
    out.number(ManifestTag::analyser, manifest.settings.analyser);
    out.number(ManifestTag::contents, manifest.settings.contents);
    out.number(ManifestTag::stemming, manifest.settings.stemming ? 1 : 0);
    out.number(ManifestTag::share_number, manifest.settings.share.number);
    out.number(ManifestTag::share_count, manifest.settings.share.count);

    for (const auto& [name, rule] : manifest.settings.sections) {
        std::string value;
        put_string(value, name);
        put_fixed(value, rule);
        out.bytes(ManifestTag::section_rule, value);
    }
    for (const SynonymList& list : manifest.synonyms) {
        std::string value;
        put_string(value, list.name);
        put_string(value, list.text);
        out.bytes(ManifestTag::synonyms, value);
    }
    if (const std::string tuning = pack_tuning(manifest.tuning); !tuning.empty()) {
        out.bytes(ManifestTag::tuning, tuning);
    }
    for (const SegmentEntry& entry : manifest.segments) {
        out.bytes(ManifestTag::segment, pack_entry(entry));
    }
    return bytes;
}

Manifest unpack_manifest(std::string_view bytes) {
    if (!bytes.starts_with(tagged_mark)) {
        return unpack_format_1(bytes);
    }
    Manifest manifest;
    IndexSettings& settings = manifest.settings;
    settings.contents = 1;
    for (TaggedReader<ManifestTag> in(bytes.substr(tagged_mark.size())); in.next();) {
        const auto small = static_cast<uint32_t>(in.number());
        ByteReader value(in.bytes());
        switch (in.tag()) {
        case ManifestTag::ledger_id:
            manifest.ledger_id = in.number();
            break;
        case ManifestTag::watermark:
            manifest.watermark = in.number();
            break;
        case ManifestTag::analyser:
            settings.analyser = small;
            break;
        case ManifestTag::contents:
            settings.contents = small;
            break;
        case ManifestTag::stemming:
            settings.stemming = small != 0;
            break;
        case ManifestTag::share_number:
            settings.share.number = small;
            break;
        case ManifestTag::share_count:
            settings.share.count = small;
            break;
        case ManifestTag::section_rule:
            read_section_rule(value, settings);
            break;
        case ManifestTag::synonyms:
            manifest.synonyms.push_back(read_synonym_list(value));
            break;
        case ManifestTag::tuning:
            manifest.tuning = unpack_tuning(in.bytes());
            break;
        case ManifestTag::segment:
            manifest.segments.push_back(unpack_entry(in.bytes()));
            break;
        default:
            in.pass_over();
        }
    }
    return manifest;
}

}  // namespace ds
