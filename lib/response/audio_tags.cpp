#include "response/audio_tags.hpp"

#include "media/media_types.hpp"

namespace ds {
namespace {

bool has_tags(std::string_view bytes) {
    return type_by_signature(bytes) == media::mp3 ||
           (bytes.size() >= id3v1_bytes &&
            bytes.substr(bytes.size() - id3v1_bytes).starts_with("TAG"));
}

// Eleven set bits start a frame. The byte order mark of UTF-16 has them too.
bool is_audio(std::string_view bytes) {
    const bool synced =
        bytes.size() > 1 && bytes[0] == '\xFF' && (bytes[1] & 0xE0) == 0xE0 && bytes[1] != '\xFE';
    return synced || bytes.starts_with("RIFF") || has_tags(bytes);
}

}  // namespace

size_t head_size(std::string_view start) {
    constexpr size_t header = 10;
    if (start.size() < header || type_by_signature(start) != media::mp3) {
        return usual_tag_bytes;
    }
    size_t size = 0;
    for (const char seven_bits : start.substr(header - 4, 4)) {
        size = size << 7 | (seven_bits & 0x7F);
    }
    // A footer may follow.
    return std::max(usual_tag_bytes, size + 2 * header);
}

bool needs_whole(std::string_view head_and_tail, Tags tags) {
    return tags == Tags::or_whole && !is_audio(head_and_tail);
}

void reduce_to_tags(Record& record, Tags tags) {
    if (tags == Tags::no || !record.body || needs_whole(*record.body, tags)) {
        return;
    }
    if (tags == Tags::or_nothing && !has_tags(*record.body)) {
        return record.give_up(
            Op::remove, because(code::rule,
                                "it has no MP3 tags, and CheckMP3Only applies to it; "
                                "write \"CheckMP3Only *.mp3\" to keep the pages that list files"));
    }
    std::string bytes = std::move(*record.body);
    if (const size_t head = head_size(bytes); bytes.size() > head + id3v1_bytes) {
        bytes.erase(head, bytes.size() - head - id3v1_bytes);
    }
    record.set_body(std::move(bytes));
    record.type = media::mp3;
}

}  // namespace ds
