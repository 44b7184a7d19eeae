#include "archie/layout.hpp"

#include "archie/site_list.hpp"
#include "base/utf8.hpp"

namespace ds {
namespace {

constexpr auto kind_names = names_for<ListedFile::Kind>("file", "directory", "link", "device");

// Formats a time as in "08:05 3 Jan 2030".
std::string archie_time(Time time) {
    const std::string text = format_http_date(time);
    const std::string_view date = std::string_view(text).substr(text[5] == '0' ? 6 : 5);
    const size_t clock = date.find(':') - 2;
    return std::string(date.substr(clock, 5)).append(" ").append(date.substr(0, clock - 1));
}

std::string path_of(const NameHit& hit) {
    std::string path = hit.location();
    return printable(path.append(path.ends_with('/') ? "" : "/").append(hit.name));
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

void NameFormatter::format(const NameHit& hit, std::string& out) {
    if (layout_ == NameLayout::json) {
        JsonWriter json(out);
        write_name_hit(hit, json);
    } else if (layout_ == NameLayout::verbose) {
        format_verbose(hit, out);
    } else if (layout_ == NameLayout::terse) {
        out.append(hit.site->host).append("  ").append(archie_time(hit.time)) += ' ';
        out.append(std::to_string(hit.size)).append(" ").append(path_of(hit));
    } else if (layout_ == NameLayout::machine) {
        out += fmt::format("{}Z {} {} {} {}", format_time_digits(hit.time), hit.site->host,
                           hit.size, mode_of(hit), path_of(hit));
    } else {
        out += hit.url();
    }
}

}  // namespace ds
