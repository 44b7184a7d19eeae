#include "config/secret.hpp"

#include <cstdlib>

#include "base/strings.hpp"

namespace ds {
namespace {

std::string look_up(std::string_view reference, const Secret& secret) {
    const auto [kind, name] = cut(reference, ':');
    if (kind == "env") {
        const char* value = std::getenv(std::string(name).c_str());
        if (value == nullptr) {
            secret.where.reject("the environment variable {} is not set", name);
        }
        return value;
    }
    if (kind != "file") {
        secret.where.reject("a reference must have the form ${{env:NAME}} or ${{file:PATH}}");
    }

    try {
        const std::string content = read_file(secret.folder / name);
        if (content.find('\0') != std::string::npos) {
            fail("{} is UTF-16 or not text at all; save it as UTF-8", name);
        }
        return std::string(trim(without_bom(content)));
    } catch (const Error& error) {
        secret.where.reject("{}", error.what());
    }
}

}  // namespace

std::string Secret::reveal(std::string (*quote)(std::string_view)) const {
    std::string value;
    std::string_view rest = text;
    for (size_t open = rest.find("${"); open != std::string_view::npos; open = rest.find("${")) {
        const size_t close = rest.find('}', open);
        if (close == std::string_view::npos) {
            break;
        }
        value += rest.substr(0, open);
        const std::string found = look_up(rest.substr(open + 2, close - open - 2), *this);
        value += quote == nullptr ? found : quote(found);
        rest.remove_prefix(close + 1);
    }
    value += rest;

    if (value.find_first_of("\r\n") != std::string::npos) {
        where.reject("the value must be a single line");
    }
    return value;
}

}  // namespace ds
