#include "config/config.hpp"

#include <thread>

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

}  // namespace ds
