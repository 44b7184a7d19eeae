// Formats hits and sites as JSON records or in archie's text layouts.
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

// Returns one line about the site, without a newline.
std::string describe_site(const FtpSite& site);

// Formats a series of hits. The verbose layout prints the host and the folder only when they differ
// from those of the previous hit.
class NameFormatter {
public:
    explicit NameFormatter(NameLayout layout) : layout_(layout) {}

    // Appends the hit to `out`, without a final newline.
    void format(const NameHit& hit, std::string& out);

private:
    void format_verbose(const NameHit& hit, std::string& out);
    void append_path(const NameHit& hit, std::string& out);

    NameLayout layout_;
    const FtpSite* site_ = nullptr;
    std::string root_;      // the path at which the listing of `site_` starts
    std::string location_;  // the folder that the verbose layout has printed last
};

}  // namespace ds
