#include "source/web/cookies.hpp"

#include <fcntl.h>

namespace ds {
namespace {

constexpr std::string_view cookies_signature = "ds cookies, format 1\n";

// The fields of a line in Netscape's format.
constexpr size_t expiry_field = 4;
constexpr size_t name_field = 5;

// libcurl reads and fills a jar only through a transfer's handle.
class OpenJar {
public:
    explicit OpenJar(CURLSH* jar) { curl::easy_setopt(handle_.get(), CURLOPT_SHARE, jar); }

    void add(const std::string& line) const {
        curl::easy_setopt(handle_.get(), CURLOPT_COOKIELIST, line.c_str());
    }

    std::vector<std::string> lines() const {
        curl_slist* first = nullptr;
        curl::easy_getinfo(handle_.get(), CURLINFO_COOKIELIST, &first);
        const Owner<curl_slist, curl::slist_free_all> list(first);
        std::vector<std::string> all;
        for (const curl_slist* item = first; item != nullptr; item = item->next) {
            all.emplace_back(item->data);
        }
        return all;
    }

private:
    Owner<CURL, curl::easy_cleanup> handle_{curl::easy_init()};
};

bool chooses_language(std::string_view name) {
    return std::ranges::any_of(
        std::array{"lang", "locale", "culture", "i18n"},
        [&](const char* word) { return find_nocase(name, word) != std::string_view::npos; });
}

std::string_view name_in(std::string_view line) {
    const std::vector<std::string_view> fields = split(line, "\t");
    return fields.size() > name_field ? fields[name_field] : "";
}

std::vector<std::string> languages_among(std::vector<std::string> lines) {
    std::erase_if(lines, [](const std::string& line) { return !chooses_language(name_in(line)); });
    return lines;
}

}  // namespace

CookieJar::CookieJar(std::span<const std::string> lines)
    : languages_(languages_among({lines.begin(), lines.end()})) {
    curl::share_setopt(share(), CURLSHOPT_SHARE, CURL_LOCK_DATA_COOKIE);
    replace(lines);
}

void CookieJar::replace(std::span<const std::string> lines) const {
    const OpenJar open(share());
    open.add("ALL");
    std::ranges::for_each(lines, [&](const std::string& line) { open.add(line); });
}

std::vector<std::string> CookieJar::lines() const {
    return OpenJar(share()).lines();
}

void CookieJar::review(const Request& request, std::string_view name) {
    const bool overruled = name == cut(request.settings->credentials.language_cookie, '=').first;
    if (!overruled && !chooses_language(name)) {
        return;
    }
    if (!overruled && request.is_start) {
        languages_ = languages_among(lines());
        return;
    }
    const OpenJar open(share());
    for (const std::string& line : open.lines()) {
        if (name_in(line) == name) {
            const std::vector<std::string_view> views = split(line, "\t");
            std::vector<std::string> expired(views.begin(), views.end());
            expired[expiry_field] = "1";
            open.add(join(expired, "\t"));
        }
    }
    std::ranges::for_each(languages_, [&](const std::string& line) { open.add(line); });
}

std::string CookieJars::key_for(const Request& request, const Access& access) {
    return fmt::format("{} {}", origin_of(request.url),
                       request.with_credentials ? access.identity() : "");
}

void CookieJars::reset(const Request& request, const Access& access) {
    if (const CookieJar* jar = jar_for(request, access)) {
        jar->replace(access.cookies());
    }
}

CookieJar* CookieJars::jar_for(const Request& request, const Access& access) {
    const bool own = request.with_credentials;
    // A jar's cookies would go out as a second Cookie header.
    const bool has_header =
        own && std::ranges::any_of(access.headers(), [](const std::string& one) {
            return starts_with_nocase(one, "cookie:");
        });
    const bool needs_jar = own && (!access.cookies().empty() ||
                                   request.settings->credentials.form_for(request.url) != nullptr);
    if (protocol_of(request.url) != Protocol::web ||
        (!needs_jar && (has_header || !request.settings->use_cookies))) {
        return nullptr;
    }

    const std::string key = key_for(request, access);
    auto jar = jars_.find(key);
    if (jar == jars_.end()) {
        const auto saved = saved_.extract(key);
        jar = jars_
                  .try_emplace(key, saved       ? saved.mapped()
                                    : needs_jar ? access.cookies()
                                                : std::vector<std::string>())
                  .first;
    }
    return &jar->second;
}

void CookieJars::load(const Path& file) {
    const Fd saved(open(file.c_str(), O_RDONLY | O_CLOEXEC));
    const std::string text = saved ? read_up_to(saved.get(), SIZE_MAX).value_or("") : "";
    if (!text.starts_with(cookies_signature) || !text.ends_with('\n')) {
        return;
    }
    for (const std::string_view line :
         split(std::string_view(text).substr(cookies_signature.size()), "\n")) {
        const auto [key, cookie] = cut(line, '\t');
        saved_[std::string(key)].emplace_back(cookie);
    }
}

void CookieJars::save(const Path& file) const {
    std::string text;
    StringMap<std::vector<std::string>> all = saved_;
    for (const auto& [key, jar] : jars_) {
        all[key] = jar.lines();
    }
    for (const auto& [key, lines] : all) {
        for (const std::string& line : lines) {
            text += fmt::format("{}\t{}\n", key, line);
        }
    }
    if (text.empty()) {
        return;
    }
    constexpr mode_t owner_only = 0600;
    const Fd saved(open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, owner_only));
    if (!saved || !write_all(saved.get(), std::string(cookies_signature) + text)) {
        fail_errno("cannot keep the run's cookies in {}", file.string());
    }
}

}  // namespace ds
