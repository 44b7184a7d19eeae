#include "config/index_address.hpp"

#include "base/strings.hpp"

namespace ds {
namespace {

struct AddressParts {
    std::string_view scheme;  // with its slashes
    std::string_view login;
    std::string_view rest;
};

AddressParts parts_of(std::string_view text) {
    const size_t start = text.find("://") + 3;
    const size_t at = text.rfind('@');
    if (at == std::string_view::npos) {
        return {text.substr(0, start), {}, text.substr(start)};
    }
    return {text.substr(0, start), text.substr(start, at - start), text.substr(at + 1)};
}

}  // namespace

bool is_cluster_address(std::string_view text) {
    return starts_with_nocase(text, "opensearch://") ||
           starts_with_nocase(text, "opensearch+https://");
}

bool IndexAddress::is_cluster() const {
    return is_cluster_address(place.text);
}

std::string IndexAddress::name() const {
    if (!is_cluster()) {
        return place.text;
    }
    const auto [scheme, login, rest] = parts_of(place.text);
    const std::string_view path = cut(rest, '?').first;
    return fmt::format("{}{}{}", lowered(scheme), path.substr(0, path.find_last_not_of('/') + 1),
                       lowered(suffix));
}

std::string IndexAddress::last_part() const {
    const std::string whole = name();
    return is_cluster() ? whole.substr(whole.rfind('/') + 1) : whole;
}

IndexAddress IndexAddress::without_password() const {
    IndexAddress kept = *this;
    if (is_cluster()) {
        const auto [scheme, login, rest] = parts_of(place.text);
        if (!login.ends_with('}') || !contains(login, "${")) {
            kept.place.text = fmt::format("{}{}", scheme, rest);
        }
    }
    return kept;
}

}  // namespace ds
