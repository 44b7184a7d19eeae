#include "archie/layout.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>

#include "archie/site_list.hpp"
#include "base/utf8.hpp"

namespace ds {
namespace {

constexpr auto kind_names = names_for<ListedFile::Kind>("file", "directory", "link", "device");

std::string& append_number(std::string& out, uint64_t number, size_t least_digits) {
    std::array<char, 20> text{};
    const std::string_view digits(text.data(), std::to_chars(text.begin(), text.end(), number).ptr);
    return out.append(least_digits - std::min(least_digits, digits.size()), '0').append(digits);
}

// Appends a time as in "08:05 3 Jan 2030". A search may print a million of them, and strftime() is
// slow.
void append_time(std::string& out, Time time) {
    constexpr std::string_view months = "JanFebMarAprMayJunJulAugSepOctNovDec";
    const std::tm parts = utc_parts(time);
    append_number(out, parts.tm_hour, 2) += ':';
    append_number(out, parts.tm_min, 2) += ' ';
    append_number(out, parts.tm_mday, 1) += ' ';
    out.append(months.substr(size_t{3} * parts.tm_mon, 3)) += ' ';
    append_number(out, parts.tm_year + 1900, 4);
}

std::string archie_time(Time time) {
    std::string text;
    append_time(text, time);
    return text;
}

// Returns the file's mode, or a placeholder for a file from a DOS listing, which has no modes.
std::string_view mode_of(const NameHit& hit) {
    return !hit.mode.empty()                      ? std::string_view(hit.mode)
           : hit.kind == ListedFile::Kind::folder ? "d---------"
                                                  : "----------";
}

}  // namespace

void write_name_hit(const NameHit& hit, JsonWriter& json) {
    json.begin_object().member("url", hit.url()).member("site", hit.site->host);
    json.member("folder", valid_utf8(hit.location())).member("name", valid_utf8(hit.name));
    json.member("kind", kind_names[hit.kind])
        .member("size", std::min(hit.size, (size_t{1} << 53) - 1));
    json.member("modified", format_rfc3339(hit.time)).optional("mode", hit.mode).end_object();
}

void write_site(const FtpSite& site, JsonWriter& json) {
    json.begin_object().member("url", site.root).member("site", site.host);
    json.optional("primary_name", site.primary_name).optional("address", site.address);
    json.member("files", site.files)
        .member("directories", site.folders)
        .member("links", site.links);
    json.member("updated", format_rfc3339(site.updated)).member("method", site.method).end_object();
}

std::string describe_site(const FtpSite& site) {
    return fmt::format("{:32} {:16} {}  {}", site.host, site.address, archie_time(site.updated),
                       describe_counts(site));
}

void NameFormatter::format_verbose(const NameHit& hit, std::string& out) {
    if (const FtpSite* before = std::exchange(site_, hit.site); before != hit.site) {
        out += fmt::format("{}Host {}\t({})\nLast updated {}\n", before == nullptr ? "" : "\n",
                           hit.site->host, hit.site->address, archie_time(hit.site->updated));
        location_.clear();
    }
    if (std::string location = hit.location(); location != location_) {
        out += fmt::format("\n    Location: {}\n", printable(location_ = std::move(location)));
    }
    out += fmt::format("      {:9}    {} {:>10}  {}  {}",
                       hit.kind == ListedFile::Kind::folder ? "DIRECTORY" : "FILE", mode_of(hit),
                       hit.size, archie_time(hit.time), printable(hit.name));
}

void NameFormatter::append_path(const NameHit& hit, std::string& out) {
    if (std::exchange(site_, hit.site) != hit.site) {
        root_ = NameHit{.site = hit.site}.location();
        root_ += root_.ends_with('/') ? "" : "/";
    }
    const size_t start = out.size();
    out.append(root_).append(hit.folder).append(hit.name);
    if (const std::string_view path = std::string_view(out).substr(start);
        !is_printable_ascii(path)) {
        out.replace(start, path.size(), printable(path));
    }
}

void NameFormatter::format(const NameHit& hit, std::string& out) {
    if (layout_ == NameLayout::json) {
        JsonWriter json(out);
        write_name_hit(hit, json);
    } else if (layout_ == NameLayout::verbose) {
        format_verbose(hit, out);
    } else if (layout_ == NameLayout::terse) {
        append_time(out.append(hit.site->host).append("  "), hit.time);
        append_number(out += ' ', hit.size, 1) += ' ';
        append_path(hit, out);
    } else if (layout_ == NameLayout::machine) {
        out += fmt::format("{}Z {} {} {} ", format_time_digits(hit.time), hit.site->host, hit.size,
                           mode_of(hit));
        append_path(hit, out);
    } else {
        out += hit.url();
    }
}

}  // namespace ds
