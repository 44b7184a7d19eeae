#include "net/cookies.hpp"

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

}  // namespace

CURLSH* CookieJars::jar_for(const Request& request, const Access& access) {
    const bool own = request.with_credentials;
    // A jar's cookies would go out as a second Cookie header.
    const bool has_header =
        own && std::ranges::any_of(access.headers(), [](const std::string& one) {
            return starts_with_nocase(one, "cookie:");
        });
    const bool has_file = own && !access.cookies().empty();
    if (!is_http(scheme_of(request.url)) ||
        (!has_file && (has_header || !request.settings->use_cookies))) {
        return nullptr;
    }

    Jar& jar = jars_[fmt::format("{} {}", origin_of(request.url), own ? access.identity() : "")];
    if (!jar.share) {
        jar.share.reset(curl::share_init());
        curl::share_setopt(jar.share.get(), CURLSHOPT_SHARE, CURL_LOCK_DATA_COOKIE);
        const OpenJar open(jar.share.get());
        for (const std::string& line :
             has_file&& jar.saved.empty() ? access.cookies() : jar.saved) {
            open.add(line);
        }
    }
    return jar.share.get();
}

void CookieJars::remove(CURLSH* jar, std::string_view name) {
    const OpenJar open(jar);
    for (const std::string& line : open.lines()) {
        const std::vector<std::string_view> views = split(line, "\t");
        if (views.size() > name_field && views[name_field] == name) {
            std::vector<std::string> fields(views.begin(), views.end());
            fields[expiry_field] = "1";
            open.add(join(fields, "\t"));
        }
    }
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
        jars_[std::string(key)].saved.emplace_back(cookie);
    }
}

void CookieJars::save(const Path& file) const {
    std::string text;
    for (const auto& [key, jar] : jars_) {
        for (const std::string& line : jar.share ? OpenJar(jar.share.get()).lines() : jar.saved) {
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
