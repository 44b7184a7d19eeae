#include "config/config.hpp"

#include <thread>

#include "url/url.hpp"

namespace ds {

SourceSettings::SourceSettings() = default;
SourceSettings::SourceSettings(const SourceSettings&) = default;
SourceSettings::SourceSettings(SourceSettings&&) noexcept = default;
SourceSettings& SourceSettings::operator=(const SourceSettings&) = default;
SourceSettings& SourceSettings::operator=(SourceSettings&&) noexcept = default;
SourceSettings::~SourceSettings() = default;

Config::Config() : parser_jobs(std::max(4U, std::thread::hardware_concurrency())) {}
Config::Config(const Config&) = default;
Config::Config(Config&&) noexcept = default;
Config& Config::operator=(const Config&) = default;
Config& Config::operator=(Config&&) noexcept = default;
Config::~Config() = default;

const FormLogin* Credentials::form_for(std::string_view url) const {
    const auto found = std::ranges::find_if(
        forms, [&](const FormLogin& form) { return origin_of(form.url) == origin_of(url); });
    return found == forms.end() ? nullptr : &*found;
}

bool Credentials::identify_to(std::string_view url) const {
    const bool has_header = std::ranges::any_of(headers, [](const Secret& header) {
        const std::string name = lowered(cut(header.text, ':').first);
        return !name.starts_with("accept") &&
               !is_one_of(name, {"from", "referer", "cache-control"});
    });
    return login || has_header || !cookie_file.empty() || !netrc.empty() ||
           !client_certificate.empty() || form_for(url) != nullptr;
}

}  // namespace ds
