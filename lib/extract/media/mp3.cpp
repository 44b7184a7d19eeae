#include "extract/media/mp3.hpp"

#include <taglib/id3v1tag.h>
#include <taglib/id3v2tag.h>
#include <taglib/mpegfile.h>
#include <taglib/tbytevectorstream.h>
#include <taglib/textidentificationframe.h>

#include "base/utf8.hpp"

namespace ds {
namespace {

struct TagSection {
    std::string_view name;
    std::string_view frames;  // frame ids; TagLib also maps the ids of ID3v2.2 to these
    TagLib::String (*from_v1)(const TagLib::Tag&);
};

constexpr auto tag_sections = std::to_array<TagSection>({
    {"mp3.song", "TIT2", [](const TagLib::Tag& tag) { return tag.title(); }},
    {"mp3.album", "TALB", [](const TagLib::Tag& tag) { return tag.album(); }},
    {"mp3.artist", "TPE1", [](const TagLib::Tag& tag) { return tag.artist(); }},
    {"mp3.year", "TDRC TYER",
     [](const TagLib::Tag& tag) {
         return tag.year() == 0 ? TagLib::String()
                                : TagLib::String::number(static_cast<int>(tag.year()));
     }},
});

std::string tag_text(const TagLib::String& value, TagLib::String::Type claimed, Charset charset) {
    if (claimed != TagLib::String::Latin1) {
        return valid_utf8(value.to8Bit(true));
    }
    return decode(value.to8Bit(false), charset == utf8_charset ? western_charset : charset).text;
}

void add_frames(const TagLib::ID3v2::Tag& tag, const TagSection& section, Charset charset,
                Content& content) {
    for (const TagLib::ID3v2::Frame* any : tag.frameList()) {
        if (const TagLib::ByteVector id = any->frameID();
            !contains(section.frames, {id.data(), id.size()})) {
            continue;
        }
        const auto* frame = dynamic_cast<const TagLib::ID3v2::TextIdentificationFrame*>(any);
        for (const TagLib::String& value :
             frame == nullptr ? TagLib::StringList() : frame->fieldList()) {
            const std::string text = tag_text(value, frame->textEncoding(), charset);
            content.add(section.name, section.name == "mp3.year" ? utf8_prefix(text, 4) : text);
        }
    }
}

}  // namespace

Content extract_mp3(std::string_view bytes, Charset charset) {
    TagLib::ByteVectorStream stream({bytes.data(), static_cast<unsigned>(bytes.size())});
    TagLib::MPEG::File file(&stream, TagLib::ID3v2::FrameFactory::instance(), false);

    Content content;
    for (const TagSection& section : tag_sections) {
        if (file.hasID3v2Tag()) {
            add_frames(*file.ID3v2Tag(), section, charset, content);
        }
        if (file.hasID3v1Tag() && find_field(content.fields, section.name) == nullptr) {
            content.add(section.name, tag_text(section.from_v1(*file.ID3v1Tag()),
                                               TagLib::String::Latin1, charset));
        }
    }
    if (content.fields.empty()) {
        unreadable(code::empty, "it has no MP3 tags");
    }
    content.add("title", std::string(first_value(content.fields, "mp3.song")));
    return content;
}

}  // namespace ds
