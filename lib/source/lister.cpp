#include "source/lister.hpp"

#include <unistd.h>

#include "base/log.hpp"
#include "record/json.hpp"
#include "source/file/walk.hpp"
#include "source/smb/shares.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

constexpr size_t longest_line = size_t{1} << 20;

std::optional<std::string> path_of(const std::string& url) {
    const auto parsed = parse_url(url);
    return parsed ? file_path(*parsed) : std::nullopt;
}

// Whether the text starts with a host name, as in www.example.org or example.org/a. A name such as
// notes.txt does not count, because a list may name a file that has been deleted.
bool starts_with_host(std::string_view text) {
    const std::string first(cut(text, '/').first);
    const std::string_view host = cut(first, ':').first;
    const std::string_view ending = host.substr(host.rfind('.') + 1);
    std::error_code ignored;
    return !first.starts_with('.') && !std::filesystem::exists(first, ignored) &&
           (starts_with_nocase(host, "www.") ||
            (contains(text, "/") && contains(host, ".") && ending.size() > 1 &&
             std::ranges::all_of(ending, is_alpha)));
}

// People add a comment or a column of titles to a list of URLs, and put quotes around them.
std::string_view address_in(std::string_view line, size_t number) {
    std::string_view text = trim(cut(line, '\t').first);
    if (text.starts_with('"') || text.starts_with('<')) {
        const std::string_view inner = cut(text.substr(1), text.starts_with('"') ? '"' : '>').first;
        text = traits_of(inner).is_network ? inner : text;
    }
    if (!traits_of(text).is_network) {
        if (scheme_of(text) == Scheme::other && !contains(text, "://") && starts_with_host(text)) {
            fail("\"{0}\" is neither a URL nor a file here; write https://{0} or ./{0}", text);
        }
        return line;
    }
    text = trim(text.substr(0, text.find(" #")));
    if (contains(text, " ")) {
        warn(
            "line {}: the spaces in \"{}\" are taken as a part of the URL; a comment starts with #",
            number, text);
    }
    return text;
}

}  // namespace

Lister::Lister(const Path& store_root, const Config& config)
    : store_root_((std::filesystem::absolute(store_root) / "").lexically_normal().parent_path()),
      config_(config) {}

void Lister::emit(const Record& record) {
    encode(record, output_.buffer());
    output_.end_line();
}

void Lister::list_argument(const std::string& argument) {
    const std::string url = url_from_argument(argument);
    const auto path = path_of(url);
    std::error_code error;
    if (path && std::filesystem::is_directory(*path, error)) {
        const ListingRules rules{*path, store_root_, config_.settings.hidden_files};
        const auto emit_file = [&, above = std::ranges::count(url, '/')](Record record) {
            const auto folders = std::ranges::count(record.url, '/') - above;
            record.folders = folders > 0 ? std::optional(folders) : std::nullopt;
            emit(record);
        };
        if (!walk_tree(rules, config_, emit_file)) {
            fall_short(Exit::incomplete);
        }
    } else if (protocol_of(url) == Protocol::smb && url.ends_with('/')) {
        if (!Shares().walk(url, Scope(config_), [&](const Record& record) { emit(record); })) {
            fall_short(Exit::incomplete);
        }
    } else if (error && scheme_of(argument) != Scheme::file) {
        log_error(fmt::format("cannot read {}: {}", argument, error.message()));
        emit({.url = url, .op = Op::keep, .reason = because(code::file, error.message())});
        fall_short(Exit::incomplete);
    } else {
        emit({.url = url});
    }
}

void Lister::list_lines(char terminator) {
    LineReader input(STDIN_FILENO, terminator, longest_line);
    size_t folders = 0;
    size_t others = 0;
    while (!input.closed()) {
        if (!input.readable()) {
            output_.flush();
        }
        input.fill();
        while (const auto line = input.buffered()) {
            const auto url = url_on(*line, terminator == '\0');
            if (url && traits_of(*url).is_file_tree && url->ends_with('/')) {
                ++folders;
            } else if (url) {
                ++others;
                emit({.url = *url});
            }
        }
    }
    if (folders > 0 && others == 0) {
        warn("standard input names only folders, which are walked only as arguments");
    }
}

// Spaces around a name are kept only if `exact` is set or a file really has that name.
std::optional<std::string> Lister::url_on(const LineReader::Line& line, bool exact) {
    std::error_code ignored;
    const auto exists = [&] { return std::filesystem::exists(line.text, ignored); };
    const std::string_view trimmed = trim(line.text);
    const std::string_view text = trimmed != line.text && (exact || exists()) ? line.text : trimmed;
    try {
        if (line.too_long) {
            fail("it is longer than {} MiB; find -print0 needs ds-list -0", longest_line >> 20);
        }
        if (contains(text, std::string_view("\0", 1))) {
            fail("not a URL or a path (lines are UTF-8; find -print0 needs ds-list -0)");
        }
        if (contains(text, "\r") && !exists()) {
            fail("its lines end with CR alone; convert them with tr '\\r' '\\n'");
        }
        if (text.empty() || (text.starts_with('#') && !exists())) {
            return std::nullopt;
        }
        if (text.starts_with('{') && !exists()) {
            fail("this is a record already; give it to ds-fetch");
        }
        return url_from_argument(exact || exists() ? text : address_in(text, line.number));
    } catch (const Error& error) {
        log_error(fmt::format("line {}: {}", line.number, error.what()));
        fall_short(Exit::fatal);
        return std::nullopt;
    }
}

}  // namespace ds
