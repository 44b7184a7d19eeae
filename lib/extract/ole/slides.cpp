// Finds the text of a ppt file. The file may still hold slides that were deleted or replaced, so
// only those that its latest edit lists are read.
#include <map>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "extract/ole/documents.hpp"

namespace ds {
namespace {

enum class Atom : uint16_t {
    slide_facts = 1007,
    slide_reference = 1011,
    text_role = 3999,
    wide_text = 4000,
    narrow_text = 4008,
    slide_list = 4080,
};

constexpr size_t deepest_container = 64;

struct SlideRecord {
    uint16_t options = 0;
    Atom kind{};
    std::string_view bytes;

    explicit SlideRecord(ByteReader& rest)
        : options(rest.fixed<uint16_t>()),
          kind(rest.fixed<Atom>()),
          bytes(rest.take(rest.fixed<uint32_t>())) {}

    bool is_container() const { return (options & 0xF) == 0xF; }
    int instance() const { return options >> 4; }
};

uint32_t number_at(std::string_view bytes, size_t offset) {
    ByteReader rest(bytes);
    rest.take(offset);
    return rest.fixed<uint32_t>();
}

// A slide or a page of notes.
struct Slide {
    uint32_t object = 0;
    uint32_t id = 0;
    uint32_t notes_id = 0;
    std::string titles;
    std::string paragraphs;
    bool in_title = false;

    void add(std::string_view text) {
        for (const std::string_view paragraph : split(text, "\r")) {
            // A star stands for a field, such as the slide's number.
            if (paragraph != "*") {
                (in_title ? titles : paragraphs) +=
                    fmt::format("<{0}>{1}</{0}>", in_title ? "h1" : "p", as_markup(paragraph));
            }
        }
    }

    void read(const SlideRecord& record, size_t depth = 0) {
        constexpr uint32_t title = 0;
        constexpr uint32_t centred_title = 6;
        constexpr size_t notes_id_at = 16;
        if (record.is_container() && depth < deepest_container) {
            for (ByteReader rest(record.bytes); !rest.done();) {
                read(SlideRecord(rest), depth + 1);
            }
        } else if (record.kind == Atom::slide_facts) {
            notes_id = number_at(record.bytes, notes_id_at);
        } else if (record.kind == Atom::text_role) {
            const uint32_t role = number_at(record.bytes, 0);
            in_title = role == title || role == centred_title;
        } else if (record.kind == Atom::wide_text || record.kind == Atom::narrow_text) {
            add(from_code_page(
                record.bytes, record.kind == Atom::wide_text ? utf16_code_page : latin1_code_page));
        }
    }
};

class Presentation {
public:
    Presentation(std::string stream, uint32_t last_edit) : stream_(std::move(stream)) {
        constexpr size_t earlier_edit_at = 8;
        constexpr size_t directory_at = 12;
        constexpr size_t document_at = 16;
        document_ = number_at(record_at(last_edit).bytes, document_at);
        for (uint32_t edit = last_edit, later = UINT32_MAX; edit != 0 && edit < later;) {
            const std::string_view facts = record_at(edit).bytes;
            read_directory(record_at(number_at(facts, directory_at)).bytes);
            later = std::exchange(edit, number_at(facts, earlier_edit_at));
        }
    }

    std::string html() const {
        constexpr int of_slides = 0;
        constexpr int of_notes = 2;
        std::map<uint32_t, std::string> notes;
        for (const Slide& page : listed(of_notes)) {
            notes[page.id] = page.paragraphs;
        }

        std::string all;
        for (const Slide& slide : listed(of_slides)) {
            all += slide.titles + slide.paragraphs + std::exchange(notes[slide.notes_id], {});
        }
        return all;
    }

private:
    SlideRecord record_at(size_t offset) const {
        ByteReader rest(stream_);
        rest.take(offset);
        return SlideRecord(rest);
    }

    SlideRecord object(uint32_t id) const {
        const auto found = offsets_.find(id);
        if (found == offsets_.end()) {
            fail("a part of the presentation is missing");
        }
        return record_at(found->second);
    }

    // Later edits are read first, and win.
    void read_directory(std::string_view bytes) {
        for (ByteReader rest(bytes); !rest.done();) {
            const auto run = rest.fixed<uint32_t>();
            for (uint32_t i = 0; i < run >> 20; ++i) {
                offsets_.try_emplace((run & 0xFFFFF) + i, rest.fixed<uint32_t>());
            }
        }
    }

    // The text of a slide's placeholders is in the list, and that of other shapes in the slide.
    std::vector<Slide> listed(int list) const {
        constexpr size_t id_at = 12;
        std::vector<Slide> slides;
        for (ByteReader document(object(document_).bytes); !document.done();) {
            const SlideRecord part(document);
            const bool is_wanted = part.kind == Atom::slide_list && part.instance() == list;
            for (ByteReader rest(is_wanted ? part.bytes : ""); !rest.done();) {
                if (const SlideRecord record(rest); record.kind == Atom::slide_reference) {
                    slides.push_back({number_at(record.bytes, 0), number_at(record.bytes, id_at)});
                } else if (!slides.empty()) {
                    slides.back().read(record);
                }
            }
        }
        std::ranges::for_each(slides, [&](Slide& slide) { slide.read(object(slide.object)); });
        return slides;
    }

    std::string stream_;
    uint32_t document_ = 0;
    std::map<uint32_t, uint32_t> offsets_;
};

}  // namespace

void print_slides(const Storage& file) {
    constexpr size_t token_at = 12;
    constexpr size_t last_edit_at = 16;
    constexpr uint32_t encrypted = 0xF3D1C4DF;
    const std::string user = file.read("Current User");
    if (number_at(user, token_at) == encrypted) {
        return print_entry(OleEntry::encrypted);
    }
    print_entry(
        OleEntry::slides,
        Presentation(file.read("PowerPoint Document"), number_at(user, last_edit_at)).html());
}

}  // namespace ds
