#include "archie/recursive_listing.hpp"

#include "base/error.hpp"
#include "base/utf8.hpp"

namespace ds {
namespace {

// Returns true for an empty line, an error message of ls, or a "total" line.
bool is_noise(std::string_view line) {
    const std::string text = lowered(trim(line));
    constexpr auto complaints = std::to_array<std::string_view>(
        {"permission denied", "not found", "no such file", "could not open", "cannot open",
         "cannot access", "unreadable", "?????????"});
    const std::vector<std::string_view> words = split(text, " \t");
    return text.empty() || text.starts_with("ls: ") || contains(text, "/ls: ") ||
           (words.size() <= 3 &&
            is_one_of(words[0], {"total", "total:", "insgesamt", "totale", "totaal", "итого"})) ||
           std::ranges::any_of(
               complaints, [&](std::string_view complaint) { return contains(text, complaint); });
}

std::string_view cause_for(std::string_view line) {
    if (contains(line, std::string_view("\0", 1))) {
        return "this is UTF-16 or not text at all";
    }
    if (trim(line).starts_with('<')) {
        return "this is HTML, not a listing";
    }
    const bool has_mode =
        line.size() > 10 && contains("-dl", line.substr(0, 1)) && contains("-r", line.substr(1, 1));
    return has_mode
               ? "this entry lacks its size in bytes, its name or a date in English or in numbers"
               : "this line is neither an ls -l entry nor a folder name followed by a colon";
}

// Returns the name without the type mark that ls -F appends.
std::string_view unmarked_name(const ListedFile& file) {
    const std::string_view marks = file.kind == ListedFile::Kind::folder                    ? "/"
                                   : file.kind == ListedFile::Kind::other                   ? "|="
                                   : file.mode.starts_with('-') && contains(file.mode, "x") ? "*"
                                                                                            : "";
    const bool marked = file.name.size() > 1 && marks.find(file.name.back()) != marks.npos;
    return file.name.substr(0, file.name.size() - (marked ? 1 : 0));
}

}  // namespace

void RecursiveListing::enter(std::string_view heading) {
    if (heading.starts_with('"') && heading.ends_with('"')) {
        fail("its names are in quotes; make the listing without ls -Q");
    }
    folder_.clear();
    for (const std::string_view name :
         split(heading, dos_ || heading.starts_with(".\\") ? "/\\" : "/")) {
        if (name == "..") {
            fail("a folder's name leads out of the site");
        }
        folder_ += name == "." ? "" : std::string(name) + '/';
    }
    has_headings_ |= !folder_.empty();
}

void RecursiveListing::add_line(std::string_view line) {
    line = without_bom(line);
    if (contains(line, "\r")) {
        fail("its lines end with CR alone; convert them with tr '\\r' '\\n'");
    }
    if (auto file = parse_list_line(line, made_)) {
        file->name = unmarked_name(*file);
        dos_ = file->mode.empty();
        if (!is_one_of(file->name, {".", ".."})) {
            has_folders_ |= file->kind == ListedFile::Kind::folder;
            take_({folder_, *file});
        }
    } else if (const std::string_view text = line.substr(0, line.find_last_not_of(" \t") + 1);
               text.ends_with(':') && !contains(text, std::string_view("\0", 1))) {
        enter(text.substr(0, text.size() - 1));
    } else if (!is_noise(line)) {
        fail("{}: \"{}\"", cause_for(line), printable(line.substr(0, 100)));
    }
}

}  // namespace ds
