#include "extract/ocr.hpp"

#include "base/utf8.hpp"
#include "extract/text/plain.hpp"

namespace ds {
namespace {

// Tesseract takes any other input for a list of files to read.
std::string recognised(Conversion picture, std::string_view languages) {
    if (format_of(type_by_signature(picture.bytes)).parser != ParserId::picture) {
        unreadable(code::malformed,
                   "its name or type says that it is a picture, but it looks like {}",
                   type_by_content(picture.bytes));
    }
    picture.memory_limit = converter_memory;

    // Several documents are read at once, and Tesseract's own threads would only wait for each
    // other.
    picture.environment = {{"OMP_THREAD_LIMIT", "1"}};
    const std::string command = fmt::format("{} - - -l {}", ocr_program, shell_word(languages));
    return valid_utf8(convert({command, "/", {}}, picture).bytes);
}

// A scanner may stamp a number or a date on a page.
bool looks_scanned(std::string_view page) {
    constexpr ptrdiff_t longest_stamp = 40;
    return std::ranges::count_if(page, std::not_fn(is_space)) <= longest_stamp;
}

}  // namespace

Content extract_picture(const Body& body, Reader& reader) {
    const std::string text = recognised(reader.conversion(body), reader.settings().ocr_languages);
    return extract_plain(replaced(text, "\f", "\n\n"));
}

std::string with_scanned_pages(std::string_view text, const Conversion& pdf,
                               std::string_view languages) {
    std::string all;
    for (size_t number = 1; !text.empty(); ++number) {
        const auto [page, rest] = cut(text, '\f');
        std::string seen;
        if (looks_scanned(page)) {
            // An A4 page is this many pixels high at 300 dots an inch.
            const std::string command =
                fmt::format("pdftoppm -png -gray -scale-to 3508 -f {0} -l {0} -", number);
            const Converted image = convert({command, "/", {}}, pdf);
            Conversion picture = pdf;
            picture.bytes = image.bytes;
            seen = replaced(recognised(picture, languages), "\f", "");
        }
        all.append(trim(seen).size() > 2 * trim(page).size() ? seen : page) += '\f';
        text = rest;
    }
    return all;
}

}  // namespace ds
