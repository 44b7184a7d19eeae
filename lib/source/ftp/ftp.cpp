#include "source/ftp/ftp.hpp"

#include "base/utf8.hpp"
#include "source/ftp/listing_lines.hpp"
#include "source/ftp/replies.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

// The path is percent-decoded before it goes into FTP commands. A control character could then end
// a command, and ".." could leave the folder.
bool is_safe_path(std::string_view url) {
    const std::string path = percent_decoded(url.substr(origin_of(url).size())) + "/";
    return !contains(path, "/../") &&
           std::ranges::none_of(path, [](char c) { return static_cast<unsigned char>(c) < ' '; });
}

std::string listed_etag(const ListedFile& file) {
    if (file.kind != ListedFile::Kind::file || !file.size || !file.time) {
        return {};
    }
    constexpr std::array<size_t, 3> digits{8, 12, 14};
    return ftp_etag(
        *file.size,
        format_time_digits(*file.time).substr(0, digits.at(static_cast<size_t>(file.precision))));
}

bool is_wanted(const ListedFile& file, const SourceSettings& settings) {
    return file.kind != ListedFile::Kind::other && !is_one_of(file.name, {".", ".."}) &&
           !contains(file.name, "/") && (settings.hidden_files || !file.name.starts_with('.'));
}

}  // namespace

void Ftp::get(Request request, bool may_be_folder, Done done) {
    if (!is_safe_path(request.url)) {
        return done(
            {.status = status::forbidden,
             .failure = because(code::scope, "its path has \"..\" or a control character")});
    }
    if (request.url.ends_with('/')) {
        return list(std::move(request), std::move(done));
    }
    if (!may_be_folder) {
        return retrieve(std::move(request), std::move(done));
    }
    retrieve(request, [this, request, done](Response response) {
        if (!response.refusal || response.failure) {
            return done(std::move(response));
        }
        Request folder = request;
        folder.url += '/';
        folder.head = true;
        folder.range.reset();
        transfer_(folder, [done, response, url = folder.url](const Response& answer) {
            const std::string name = url.substr(url.rfind('/', url.size() - 2));
            done(answer.status == status::ok ? Response{status::moved, {{"location", {"." + name}}}}
                                             : response);
        });
    });
}

void Ftp::retrieve(Request request, Done done) {
    if (request.etag.empty() && !request.head) {
        return transfer_(std::move(request), std::move(done));
    }
    Request look = request;
    look.head = true;
    look.range.reset();
    transfer_(look, [this, request, done](Response response) {
        response.body.clear();
        if (response.status != status::ok || request.head) {
            done(std::move(response));
        } else if (first_value(response.headers, "etag") == request.etag) {
            done({.status = status::not_modified});
        } else {
            transfer_(request, done);
        }
    });
}

void Ftp::list(Request request, Done done) {
    request.head = false;
    request.range.reset();
    request.limit = longest_listing;
    request.wants_rest = {};
    request.list_command =
        without_mlsd_.contains(origin_of(request.url)) ? ListCommand::plain : ListCommand::machine;
    transfer_(request, [this, request, done = std::move(done)](Response response) {
        if (response.status == status::not_implemented &&
            request.list_command == ListCommand::machine) {
            without_mlsd_.emplace(origin_of(request.url));
            return list(request, done);
        }
        if (response.status == status::ok) {
            add_entries(request, response);
        }
        done(std::move(response));
    });
}

// Returns true if the folder has the same "unique" fact as one of its ancestors. MLSD shows a
// symbolic link to a folder as a folder, so such a link would cause a loop.
bool Ftp::leads_back_up(const std::string& url, std::string_view unique) {
    for (size_t slash = url.find('/'); !unique.empty() && slash + 1 < url.size();
         slash = url.find('/', slash + 1)) {
        const auto above = uniques_.find(std::string_view(url).substr(0, slash + 1));
        if (above != uniques_.end() && above->second == unique) {
            return true;
        }
    }
    uniques_[url] = unique;
    return false;
}

// Files that are missing from a listing are deleted from the index. So a listing is used only if
// all of it is understood.
void Ftp::add_entries(const Request& request, Response& response) {
    const auto give_up = [&](const std::string& message) {
        response = {.status = status::unavailable, .refusal = because(code::ftp, message)};
    };
    if (response.truncated) {
        return give_up(fmt::format("its listing is longer than {} MiB", longest_listing >> 20));
    }

    if (!response.body.empty() && !response.body.ends_with('\n')) {
        return give_up("its listing ends in the middle of a line");
    }
    std::vector<Link> entries;
    const Time today = now();
    for (const std::string_view line : split(response.body, "\r\n")) {
        const auto file = request.list_command == ListCommand::machine
                              ? parse_mlsd_line(line)
                              : parse_list_line(line, today);
        if (!file && !starts_with_nocase(line, "total") && !trim(line).empty()) {
            return give_up(fmt::format("a line of its listing has an unknown format: \"{}\"",
                                       printable(line.substr(0, 200))));
        }
        if (!file || !is_wanted(*file, *request.settings)) {
            continue;
        }
        const bool folder = file->kind == ListedFile::Kind::folder;
        std::string segment = percent_encoded(file->name, ftp_path_set) + (folder ? "/" : "");
        if (!folder || !leads_back_up(request.url + segment, file->unique)) {
            entries.push_back({.url = std::move(segment), .etag = listed_etag(*file)});
        }
    }
    std::ranges::sort(entries, {}, &Link::url);
    response = {.status = status::ok, .entries = std::move(entries)};
}

}  // namespace ds
