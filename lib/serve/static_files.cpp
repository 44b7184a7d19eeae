#include "serve/static_files.hpp"

#include <fcntl.h>

#include "media/formats.hpp"
#include "serve/assets.hpp"
#include "source/file/folder.hpp"

namespace ds {
namespace {

constexpr std::string_view static_route = "static/";

std::string web_type_of(std::string_view name) {
    const std::string ending = lowered(name.substr(name.rfind('.') + 1));
    if (is_one_of(ending, {"woff", "woff2", "ttf", "otf"})) {
        return "font/" + ending;
    }
    const std::string type(type_by_ending(ending));
    return type.starts_with("text/") ? type + "; charset=utf-8"
           : type.empty()            ? std::string(media::binary)
                                     : type;
}

std::string first_in(const Path& folder, std::string_view stem, std::string_view endings) {
    for (const std::string_view ending : split(endings, " ")) {
        if (std::string name = fmt::format("{}.{}", stem, ending);
            std::filesystem::exists(folder / name)) {
            return name;
        }
    }
    return {};
}

}  // namespace

Branding branding_in(const Path& folder) {
    if (folder.empty()) {
        return {};
    }
    open_file(folder, O_RDONLY | O_DIRECTORY);
    return {first_in(folder, "logo", "svg png webp jpg jpeg gif"), first_in(folder, "style", "css"),
            first_in(folder, "favicon", "svg png ico")};
}

std::optional<WebResponse> static_file(std::string_view route, const Path& folder) {
    if (is_one_of(route, {"page.css", "page.js", "embed.js"})) {
        return WebResponse{.type = web_type_of(route),
                           .body = std::string(asset_named(route)),
                           .headers = {{"Cache-Control", "max-age=3600"}}};
    }
    if (folder.empty() || !route.starts_with(static_route) || contains(route, "/.") ||
        contains(route, "//") || contains(route, std::string_view("\0", 1))) {
        return std::nullopt;
    }
    Fd file = open_beneath(folder, folder / route.substr(static_route.size()));
    struct stat facts {};
    if (!file || fstat(file.get(), &facts) != 0 || !S_ISREG(facts.st_mode)) {
        return std::nullopt;
    }
    return WebResponse{.type = web_type_of(route),
                       .headers = {{"Cache-Control", "max-age=300"}},
                       .file = FilePart{std::move(file), 0, static_cast<uint64_t>(facts.st_size)}};
}

}  // namespace ds
