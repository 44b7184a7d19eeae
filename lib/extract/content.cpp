#include "extract/content.hpp"

#include "text/text_builder.hpp"

namespace ds {

bool is_made_up_title(std::string_view title) {
    constexpr size_t longest = 40;
    if (starts_with_nocase(title, "Microsoft Word - ") ||
        starts_with_nocase(title, "Microsoft PowerPoint - ")) {
        return true;
    }
    const size_t end = title.find_last_not_of("0123456789 -") + 1;
    const std::string words = title.size() > longest ? "" : lowered(title.substr(0, end));
    if (end < title.size() && end + 5 > title.size() &&
        is_one_of(words, {"slide", "folie", "diapositive", "diapositiva", "dia", "スライド",
                          "слайд", "document", "dokument", "documento", "presentation", "book",
                          "sheet", "tabelle", "feuil", "hoja", "new page"})) {
        return true;
    }
    return is_one_of(words, {"untitled",
                             "untitled document",
                             "untitled page",
                             "untitled presentation",
                             "untitled spreadsheet",
                             "(untitled)",
                             "no title",
                             "no slide title",
                             "unbenannt",
                             "ohne titel",
                             "sans titre",
                             "sin título",
                             "無題",
                             "word document",
                             "powerpoint presentation",
                             "powerpoint-präsentation",
                             "présentation powerpoint",
                             "presentación de powerpoint",
                             "powerpoint プレゼンテーション",
                             "insert title here"});
}

void Content::add(std::string_view section, std::string_view text) {
    if (std::string value = collapse_spaces(text); !value.empty()) {
        add_value(fields, section, std::move(value));
    }
}

void Content::mend_title() {
    const auto title = std::ranges::find(fields, "title", &Field::name);
    if (title == fields.end() || !is_made_up_title(title->values.front())) {
        return;
    }
    if (const std::string_view heading = first_value(fields, "headings");
        heading.empty() || is_made_up_title(heading)) {
        fields.erase(title);
    } else {
        title->values = {std::string(heading)};
    }
}

}  // namespace ds
