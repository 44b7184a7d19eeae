// Hits and sites as records, and in archie's layouts.
#pragma once

#include "archie/find.hpp"
#include "base/json_writer.hpp"

namespace ds {

enum class NameLayout { json, verbose, terse, machine, url };
inline constexpr auto name_layout_names =
    names_for<NameLayout>("json", "verbose", "terse", "machine", "url");

constexpr std::string_view no_names_found = "# No matches were found.";

void write_name_hit(const NameHit& hit, JsonWriter& json);
void write_site(const FtpSite& site, JsonWriter& json);

// One line, without its end.
std::string describe_site(const FtpSite& site);

// The verbose layout names a host and a folder only where they change.
class NameFormatter {
public:
    explicit NameFormatter(NameLayout layout) : layout_(layout) {}

    // Appends without the last line end.
    void format(const NameHit& hit, std::string& out);

private:
    void format_verbose(const NameHit& hit, std::string& out);

    NameLayout layout_;
    const FtpSite* site_ = nullptr;
    std::string location_;
};

}  // namespace ds
