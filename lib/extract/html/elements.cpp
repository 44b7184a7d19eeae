#include "extract/html/elements.hpp"

#include <algorithm>

namespace ds::html {
namespace {

struct Group {
    Role role;
    Layout layout;
    std::string_view names;  // each followed by a space
};

constexpr auto groups = std::to_array<Group>({
    {Role::plain, Layout::phrase,
     "abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd mark nobr rb ruby s samp "
     "small span strike strong time tt u var "},
    {Role::plain, Layout::block,
     "address article aside blockquote body button caption center details dialog div dl fieldset "
     "figcaption figure footer form head header label legend noscript ol pre q section select "
     "sub summary sup table tbody tfoot thead ul "},
    {Role::plain, Layout::item, "dd dt li option p td th tr "},
    {Role::annotation, Layout::phrase, "rp rt "},
    {Role::plain, Layout::empty, "br col embed hr img param source track "},
    {Role::plain, Layout::marker, "wbr "},
    {Role::anchor, Layout::phrase, "a "},
    {Role::anchor, Layout::empty, "area "},
    {Role::base, Layout::empty, "base "},
    {Role::foreign, Layout::block, "math svg "},
    {Role::frame, Layout::empty, "frame "},
    {Role::heading, Layout::block, "h1 h2 h3 h4 h5 h6 "},
    {Role::iframe, Layout::block, "iframe "},
    {Role::input, Layout::empty, "input "},
    {Role::link, Layout::empty, "link "},
    {Role::main, Layout::block, "main "},
    {Role::meta, Layout::empty, "meta "},
    {Role::navigation, Layout::block, "nav "},
    {Role::plaintext, Layout::block, "plaintext "},
    {Role::root, Layout::block, "html "},
    {Role::script, Layout::block, "script "},
    {Role::shown_rawtext, Layout::block, "xmp "},
    {Role::template_content, Layout::block, "template "},
    {Role::textarea, Layout::block, "textarea "},
    {Role::title, Layout::block, "title "},
    {Role::unshown_rawtext, Layout::block, "noembed noframes style "},
});

// A known name's id is its slot in the table, which is in the lower half of the ids. Unknown names
// hash to the upper half.
constexpr size_t slots = element_ids / 2;

// A number in base 37 is unique for each name of up to twelve letters and digits. No known name is
// longer.
constexpr uint64_t key_of(std::string_view name) {
    uint64_t key = 0;
    for (const char c : name) {
        key = key * 37 + static_cast<uint64_t>(c >= 'a' ? c - 'a' + 11 : (c - '0' + 1) & 63);
    }
    return key;
}

constexpr size_t slot_of(uint64_t key) {
    return (key * 0x9E3779B97F4A7C15 >> 40) % slots;
}

struct Entry {
    uint64_t key = 0;
    Role role = Role::plain;
    Layout layout = Layout::block;
};

constexpr auto table = [] {
    std::array<Entry, slots> entries{};
    for (const Group& group : groups) {
        for (std::string_view rest = group.names; !rest.empty();) {
            const std::string_view name = rest.substr(0, rest.find(' '));
            size_t slot = slot_of(key_of(name));
            while (entries[slot].key != 0) {
                slot = (slot + 1) % slots;
            }
            entries[slot] = {key_of(name), group.role, group.layout};
            rest.remove_prefix(name.size() + 1);
        }
    }
    return entries;
}();

}  // namespace

Element find_element(std::string_view name) {
    const uint64_t key = key_of(name);
    for (size_t slot = slot_of(key); table[slot].key != 0; slot = (slot + 1) % slots) {
        if (table[slot].key == key) {
            return {static_cast<uint16_t>(slot), table[slot].role, table[slot].layout};
        }
    }
    return {static_cast<uint16_t>(slots + slot_of(key)), Role::plain, Layout::block};
}

}  // namespace ds::html
