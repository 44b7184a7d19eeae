#include "url/url.hpp"

#include "base/names.hpp"
#include "base/scan.hpp"
#include "base/strings.hpp"
#include "url/host.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

std::optional<uint16_t> default_port(std::string_view scheme) {
    if (scheme == "http" || scheme == "ws") {
        return 80;
    }
    if (scheme == "https" || scheme == "wss") {
        return 443;
    }
    return scheme == "ftp" ? std::optional<uint16_t>(21) : std::nullopt;
}

// Returns the length of the scheme that the text starts with, or 0.
size_t scheme_length(std::string_view text) {
    if (text.empty() || !is_alpha(text.front())) {
        return 0;
    }
    const auto* end = std::ranges::find_if_not(
        text, [](char c) { return is_alnum(c) || c == '+' || c == '-' || c == '.'; });
    return end != text.end() && *end == ':' ? static_cast<size_t>(end - text.begin()) : 0;
}

bool is_drive(std::string_view text) {
    return text.size() == 2 && is_alpha(text[0]) && (text[1] == ':' || text[1] == '|');
}

bool starts_with_drive(std::string_view text) {
    return is_drive(text.substr(0, text.find_first_of("/\\")));
}

// Returns 1 for ".", 2 for "..", however they are escaped, and 0 for any other segment.
int count_dots(std::string_view segment) {
    int dots = 0;
    while (dots < 2 && (segment.starts_with('.') || starts_with_nocase(segment, "%2e"))) {
        segment.remove_prefix(segment.front() == '.' ? 1 : 3);
        ++dots;
    }
    return segment.empty() ? dots : 0;
}

// Parses what stands between the scheme and the query.
class HierarchyParser {
public:
    HierarchyParser(Url& url, std::string_view text)
        : url_(url),
          rest_(text),
          file_(url.scheme == "file"),
          special_(file_ || default_port(url.scheme).has_value()) {}

    bool special() const { return special_; }

    // `base` is null, or a URL with the same scheme to resolve against.
    bool parse(const Url* base) {
        const bool has_authority = rest_.size() >= 2 && is_slash(rest_[0]) && is_slash(rest_[1]);
        if (file_) {
            url_.host = "";
            if (has_authority) {
                return parse_file_host();
            }
        } else if (has_authority || (special_ && base == nullptr)) {
            return parse_authority();
        }

        if (base != nullptr) {
            resolve(*base);
        } else if (file_ || at_slash()) {
            parse_path();
        } else {
            url_.opaque = true;
            url_.path = percent_encoded(rest_, control_set);
        }
        return true;
    }

private:
    bool is_slash(char c) const { return c == '/' || (special_ && c == '\\'); }
    bool at_slash() const { return !rest_.empty() && is_slash(rest_.front()); }

    std::string_view take_to_slash() {
        const size_t end = special_ ? find_any<'/', '\\'>(rest_, 0) : find_any<'/'>(rest_, 0);
        const std::string_view taken = rest_.substr(0, end);
        rest_.remove_prefix(end);
        return taken;
    }

    void resolve(const Url& base) {
        url_.user = base.user;
        url_.password = base.password;
        url_.host = base.host;
        url_.port = base.port;

        if (rest_.empty()) {
            url_.path = base.path;
            url_.query = base.query;
            return;
        }
        if (at_slash()) {
            if (file_ && !starts_with_drive(rest_.substr(1)) &&
                starts_with_drive(std::string_view(base.path).substr(1))) {
                url_.path = base.path.substr(0, 3);
            }
        } else if (!file_ || !starts_with_drive(rest_)) {
            url_.path.reserve(base.path.size() + rest_.size());
            url_.path = base.path;
            drop_last_segment();
        }
        parse_path();
    }

    bool parse_file_host() {
        rest_.remove_prefix(2);
        if (!starts_with_drive(rest_)) {
            if (const std::string_view name = take_to_slash(); !name.empty()) {
                url_.host = parse_host(name, true);
            }
            if (url_.host == "localhost") {
                url_.host = "";
            }
        }
        parse_path();
        return url_.host.has_value();
    }

    bool parse_authority() {
        rest_.remove_prefix(special_ ? std::min(rest_.find_first_not_of("/\\"), rest_.size()) : 2);
        std::string_view authority = take_to_slash();
        const bool bare = authority.empty();

        if (const size_t at = authority.rfind('@'); at != std::string_view::npos) {
            const auto [user, password] = cut(authority.substr(0, at), ':');
            url_.user = percent_encoded(user, userinfo_set);
            url_.password = percent_encoded(password, userinfo_set);
            authority.remove_prefix(at + 1);
        }

        const size_t colon =
            authority.find(':', authority.starts_with('[') ? authority.find(']') : 0);
        const std::string_view name = authority.substr(0, colon);
        if (name.empty() && (special_ || !bare)) {
            return false;
        }
        if (colon != std::string_view::npos && colon + 1 < authority.size()) {
            const auto port = to_number<uint16_t>(authority.substr(colon + 1));
            if (!port) {
                return false;
            }
            url_.port = port == default_port(url_.scheme) ? std::nullopt : port;
        }

        url_.host = parse_host(name, special_);
        if (special_ || !rest_.empty()) {
            parse_path();
        }
        return url_.host.has_value();
    }

    void parse_path() {
        rest_.remove_prefix(at_slash() ? 1 : 0);
        for (bool last = false; !last; rest_.remove_prefix(last ? 0 : 1)) {
            const std::string_view segment = take_to_slash();
            last = rest_.empty();

            const int dots = count_dots(segment);
            if (dots == 2) {
                drop_last_segment();
            }
            if (dots > 0) {
                url_.path += last ? "/" : "";
            } else if (file_ && url_.path.empty() && is_drive(segment)) {
                url_.path = {'/', segment.front(), ':'};
            } else {
                url_.path += '/';
                append_encoded(url_.path, segment, path_set);
            }
        }
    }

    void drop_last_segment() {
        if (!url_.path.empty() && !(file_ && is_drive(std::string_view(url_.path).substr(1)))) {
            url_.path.resize(url_.path.rfind('/'));
        }
    }

    Url& url_;
    std::string_view rest_;
    bool file_;
    bool special_;
};

// Cuts the text at the first `mark`, and returns what followed the mark.
std::optional<std::string_view> take_after(std::string_view& text, char mark) {
    const size_t at = text.find(mark);
    if (at == std::string_view::npos) {
        return std::nullopt;
    }
    const std::string_view after = text.substr(at + 1);
    text = text.substr(0, at);
    return after;
}

std::optional<Url> parse_clean(std::string_view text, const Url* base) {
    const auto fragment = take_after(text, '#');
    const auto query = take_after(text, '?');

    Url url;
    const size_t length = scheme_length(text);
    if (length > 0) {
        url.scheme = lowered(text.substr(0, length));
        text.remove_prefix(length + 1);
    } else if (base == nullptr || (base->opaque && (!text.empty() || query || !fragment))) {
        return std::nullopt;
    } else {
        url.scheme = base->scheme;
        url.opaque = base->opaque;
    }

    HierarchyParser parser(url, text);
    const bool relative =
        length == 0 || (parser.special() && base != nullptr && base->scheme == url.scheme);
    if (!parser.parse(relative ? base : nullptr)) {
        return std::nullopt;
    }

    if (url.opaque && url.path.ends_with(' ')) {
        url.path.replace(url.path.size() - 1, 1, "%20");
    }
    if (query) {
        url.query = percent_encoded(*query, parser.special() ? special_query_set : query_set);
    }
    if (fragment) {
        url.fragment = percent_encoded(*fragment, fragment_set);
    }
    return url;
}

void append_host(std::string& out, const Url& url) {
    if (url.host) {
        out += *url.host;
    }
    if (url.port) {
        out += ':';
        out += std::to_string(*url.port);
    }
}

}  // namespace

Scheme scheme_of(std::string_view url) {
    const std::string_view name = url.substr(0, scheme_length(url));
    for (size_t row = 0; row < scheme_table.size(); ++row) {
        if (equals_nocase(scheme_table[row].name, name)) {
            return static_cast<Scheme>(row);
        }
    }
    return Scheme::other;
}

std::string Url::text() const {
    std::string out;
    out.reserve(scheme.size() + (host ? host->size() : 0) + path.size() + 16);
    out += scheme;
    out += ':';
    if (host) {
        out += "//";
        if (!user.empty() || !password.empty()) {
            out += user + (password.empty() ? "" : ":") + password + "@";
        }
        append_host(out, *this);
    } else if (!opaque && path.starts_with("//")) {
        out += "/.";
    }
    out += path;
    if (query) {
        out += '?';
        out += *query;
    }
    if (fragment) {
        out += '#';
        out += *fragment;
    }
    return out;
}

std::string Url::origin() const {
    std::string out = scheme + "://";
    append_host(out, *this);
    return out;
}

std::optional<Url> parse_url(std::string_view text, const Url* base) {
    const auto is_blank = [](char c) { return static_cast<unsigned char>(c) <= ' '; };
    while (!text.empty() && is_blank(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && is_blank(text.back())) {
        text.remove_suffix(1);
    }
    if (find_any<'\t', '\n', '\r'>(text, 0) == text.size()) {
        return parse_clean(text, base);
    }

    std::string joined(text);
    std::erase_if(joined, [](char c) { return c == '\t' || c == '\n' || c == '\r'; });
    return parse_clean(joined, base);
}

std::string_view origin_of(std::string_view url) {
    const size_t slashes = url.find("://");
    const size_t end = slashes == std::string_view::npos ? slashes : url.find('/', slashes + 3);
    return url.substr(0, end == std::string_view::npos ? 0 : end);
}

}  // namespace ds
