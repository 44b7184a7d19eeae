#include "media/kinds.hpp"

#include "media/formats.hpp"

namespace ds {

DocumentKind kind_of_type(std::string_view type) {
    return type.empty() ? DocumentKind::unknown : format_of(type).kind;
}

std::string kind_key(std::string_view name) {
    return replaced(replaced(lowered(name), " ", ""), "-", "");
}

std::optional<DocumentKind> kind_named(std::string_view name) {
    using enum DocumentKind;
    constexpr auto others = std::to_array<std::pair<std::string_view, DocumentKind>>({
        {"web", web_page},
        {"excel", spreadsheet},
        {"powerpoint", slides},
        {"presentation", slides},
        {"mail", message},
        {"email", message},
        {"picture", image},
    });
    const std::string key = kind_key(name);
    for (const auto& [other_name, kind] : others) {
        if (key == other_name) {
            return kind;
        }
    }
    return document_kind_names.find(key);
}

}  // namespace ds
