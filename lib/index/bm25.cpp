#include "index/bm25.hpp"

#include "base/strings.hpp"

namespace ds {

double default_weight(std::string_view section) {
    if (section == "title") {
        return 3;
    }
    if (is_one_of(section, {"headings", "meta.description", "meta.keywords"})) {
        return 1.5;
    }
    const bool technical =
        is_one_of(section, {"meta.viewport", "meta.generator", "meta.robots", "meta.googlebot",
                            "meta.referrer", "meta.theme-color", "meta.color-scheme",
                            "meta.format-detection", "meta.og:type", "meta.og:url",
                            "meta.og:locale", "meta.twitter:card"}) ||
        (section.starts_with("meta.") &&
         (contains(section, "csrf") || contains(section, "verification") ||
          contains(section, ":image") || contains(section, "msapplication") ||
          contains(section, "mobile-web-app")));
    return technical ? 0 : 1;
}

}  // namespace ds
