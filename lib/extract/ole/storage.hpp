// Opens the streams of a compound file with libgsf. Only ds-ole links this folder, so that a
// damaged file can crash nothing else.
#pragma once

#include <gsf/gsf.h>

#include <optional>
#include <string>
#include <vector>

#include "base/owner.hpp"
#include "extract/office/ole_entries.hpp"

namespace ds {

// The file itself, or a folder within it.
class Storage {
public:
    // `bytes` must outlive the storage. Throws if they are not a compound file.
    explicit Storage(std::string_view bytes);

    std::vector<std::string> names() const;
    bool has(const std::string& name) const { return child(name) != nullptr; }

    // Returns the whole stream, or an empty string if there is no such stream.
    std::string read(const std::string& name) const;
    std::optional<Storage> folder(const std::string& name) const;

    // Prints the title, the author and the like.
    void print_properties() const;

private:
    using Input = Owner<GsfInput, g_object_unref>;

    explicit Storage(Input input) : input_(std::move(input)) {}
    Input child(const std::string& name) const;

    Input input_;
};

void print_entry(OleEntry kind, std::string_view text = {});

// Converts text in one of the code pages of Windows to UTF-8.
std::string from_code_page(std::string_view bytes, uint32_t code_page);

constexpr uint32_t utf16_code_page = 1200;
constexpr uint32_t western_code_page = 1252;
constexpr uint32_t latin1_code_page = 28591;

// Escapes UTF-8 text for XML or HTML. Control characters become spaces.
std::string as_markup(std::string_view text);

}  // namespace ds
