#include "extract/html/elements.hpp"

#include <algorithm>

namespace ds::html {
namespace {

struct Group {
    Role role;
    Layout layout;
    std::string_view names;  // each followed by a space
    Mark mark = Mark::none;
};

constexpr auto groups = std::to_array<Group>({
    {Role::plain, Layout::phrase,
     "abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd mark nobr rb ruby s samp "
     "small span strike strong time tt u var "},
    {Role::plain, Layout::block,
     "address blockquote body caption center details div dl fieldset figcaption figure head "
     "hgroup legend noscript summary tbody tfoot thead "},
    {Role::plain, Layout::block, "section ", Mark::section},
    {Role::plain, Layout::block, "article ", Mark::article},
    {Role::plain, Layout::block, "main ", Mark::main},
    {Role::plain, Layout::block, "nav ", Mark::navigation},
    {Role::plain, Layout::block, "dialog ", Mark::apart},
    {Role::plain, Layout::block, "aside footer ", Mark::aside},
    {Role::plain, Layout::block, "header ", Mark::header},
    {Role::plain, Layout::block, "form search ", Mark::header},
    {Role::plain, Layout::word, "noindex ", Mark::unwanted},
    {Role::plain, Layout::word, "button select ", Mark::trimming},
    {Role::plain, Layout::word, "label optgroup picture q "},
    {Role::plain, Layout::empty, "col param source track "},
    {Role::plain, Layout::marker, "wbr "},
    {Role::anchor, Layout::phrase, "a "},
    {Role::anchor, Layout::empty, "area "},
    {Role::annotation, Layout::phrase, "rp rt "},
    {Role::base, Layout::empty, "base "},
    {Role::cell, Layout::block, "td th "},
    {Role::code, Layout::block, "pre "},
    {Role::entry, Layout::block, "dd dt option "},
    {Role::embedded, Layout::empty, "embed frame "},
    {Role::foreign, Layout::word, "math svg "},
    {Role::heading, Layout::block, "h1 h2 h3 h4 h5 h6 "},
    {Role::iframe, Layout::word, "iframe "},
    {Role::image, Layout::empty, "img "},
    {Role::input, Layout::empty, "input "},
    {Role::item, Layout::block, "li "},
    {Role::line_break, Layout::empty, "br hr "},
    {Role::link, Layout::empty, "link "},
    {Role::list, Layout::block, "dir menu ul "},
    {Role::meta, Layout::empty, "meta "},
    {Role::numbered_list, Layout::block, "ol "},
    {Role::object, Layout::word, "object "},
    {Role::paragraph, Layout::block, "p "},
    {Role::plaintext, Layout::block, "plaintext "},
    {Role::root, Layout::block, "html "},
    {Role::row, Layout::block, "tr "},
    {Role::script, Layout::word, "script "},
    {Role::shown_rawtext, Layout::block, "xmp "},
    {Role::subscript, Layout::phrase, "sub sup "},
    {Role::table, Layout::block, "table "},
    {Role::template_content, Layout::word, "template "},
    {Role::textarea, Layout::block, "textarea "},
    {Role::title, Layout::word, "title "},
    {Role::unshown_rawtext, Layout::word, "noembed noframes style "},
});

// A known name's id is its slot in the table, which is in the lower half of the ids. Unknown names
// hash to the upper half.
constexpr size_t slots = element_ids / 2;

constexpr size_t slot_of(uint64_t key) {
    return (key * 0x9E3779B97F4A7C15 >> 40) % slots;
}

struct Entry {
    uint64_t key = 0;
    Element element{};
};

constexpr auto table = [] {
    std::array<Entry, slots> entries{};
    for (const Group& group : groups) {
        for (std::string_view rest = group.names; !rest.empty();) {
            const std::string_view name = rest.substr(0, rest.find(' '));
            size_t slot = slot_of(name_key(name));
            while (entries[slot].key != 0) {
                slot = (slot + 1) % slots;
            }
            entries[slot] = {name_key(name),
                             {static_cast<uint16_t>(slot), group.role, group.layout, group.mark}};
            rest.remove_prefix(name.size() + 1);
        }
    }
    return entries;
}();

}  // namespace

Element find_element(uint64_t key) {
    for (size_t slot = slot_of(key); table[slot].key != 0; slot = (slot + 1) % slots) {
        if (table[slot].key == key) {
            return table[slot].element;
        }
    }
    return {static_cast<uint16_t>(slots + slot_of(key)), Role::unknown, Layout::word, Mark::none};
}

}  // namespace ds::html
