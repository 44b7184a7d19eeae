#include "query/query.hpp"

#include "text/script.hpp"

namespace ds {

std::string Wording::text() const {
    std::string text;
    for (const Word& word : words) {
        if (!text.empty() && (word.join == Join::none || !stands_alone(kind_of(word.text)))) {
            text += word.join == Join::tight ? '.' : ' ';
        }
        text += word.text;
    }
    return text;
}

Query all_of(std::vector<Query> parts) {
    return {.kind = Query::Kind::all, .children = std::move(parts)};
}

bool names_section(std::string_view name, std::string_view section) {
    return name == section || name == section.substr(section.rfind('.') + 1) ||
           (name == "author" && section == "mp3.artist");
}

}  // namespace ds
