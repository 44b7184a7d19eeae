#include "scope/robots_directives.hpp"

namespace ds {
namespace {

void apply_list(std::string_view list, RobotsDirectives& directives) {
    for (const std::string_view item : split(list, ",;")) {
        // An item with a value, such as "max-image-preview: none", says nothing about indexing.
        for (const std::string_view word : split(contains(item, ":") ? "" : item, " \t")) {
            directives.noindex |= word == "noindex" || word == "none";
            directives.nofollow |= word == "nofollow" || word == "none";
            directives.noarchive |= word == "noarchive";
        }
    }
}

// A header may begin with the name of the one robot that it is for.
void apply_header(std::string_view value, std::string_view agent, RobotsDirectives& directives) {
    const auto [name, rest] = cut(value, ':');
    const bool addressed = contains(value, ":") && !contains(name, ",") &&
                           !trim(name).starts_with("max-") && trim(name) != "unavailable_after";
    if (!addressed || trim(name) == agent) {
        apply_list(addressed ? rest : value, directives);
    }
}

}  // namespace

RobotsDirectives read_robots_directives(const Fields& fields, const Fields& headers,
                                        std::string_view agent) {
    RobotsDirectives directives;
    for (const std::string_view name : {std::string_view("robots"), agent}) {
        if (const Field* meta = find_field(fields, "meta." + std::string(name))) {
            apply_list(lowered(join(meta->values, ",")), directives);
        }
    }
    if (const Field* header = find_field(headers, "x-robots-tag")) {
        for (const std::string& value : header->values) {
            apply_header(lowered(value), agent, directives);
        }
    }
    return directives;
}

Reason noindex_reason() {
    return because(code::noindex, "the page asks not to be indexed (noindex)");
}

}  // namespace ds
