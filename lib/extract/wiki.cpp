#include "extract/wiki.hpp"

#include "extract/html/forms.hpp"
#include "url/identity.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

std::optional<std::string_view> parameter_of(std::string_view url, std::string_view name) {
    for (const std::string_view parameter : split(cut(url, '?').second, "&")) {
        if (cut(parameter, '=').first == name) {
            return cut(parameter, '=').second;
        }
    }
    return std::nullopt;
}

bool has_only(std::string_view url, std::initializer_list<std::string_view> names) {
    return std::ranges::all_of(split(cut(url, '?').second, "&"), [&](std::string_view parameter) {
        return is_one_of(cut(parameter, '=').first, names);
    });
}

// Returns the text between `before` and the next quotation mark.
std::string_view quoted_after(std::string_view html, std::string_view before) {
    const size_t at = html.find(before);
    return at == html.npos ? "" : cut(html.substr(at + before.size()), '"').first;
}

// Returns the URL of the wiki's folder, from the address of a script that every page names.
std::string folder_of_script(std::string_view html, std::string_view script,
                             std::string_view page) {
    const size_t end = html.find(script);
    const size_t start = end == html.npos ? 0 : html.rfind('"', end) + 1;
    const auto base = parse_url(page);
    return normalise(end == html.npos ? "/" : html.substr(start, end - start),
                     base ? &*base : nullptr)
        .value_or("");
}

void add_list(std::vector<Link>& links, std::string url) {
    std::erase_if(links, [&](const Link& link) { return link.url == url; });
    links.push_back({std::move(url)});
}

// Only the current text of a page that exists has a canonical link.
WikiView sort_dokuwiki(const std::string& url, std::vector<Link>& links, std::string_view html) {
    const std::string root = folder_of_script(html, "lib/exe/css.php", url);
    std::vector<std::string> lists{root + "doku.php?do=index"};
    for (Link& link : links) {
        if (!link.url.starts_with(root) || link.rel == LinkRel::canonical) {
            continue;
        }
        const std::string_view rest = std::string_view(link.url).substr(root.size());
        const bool is_file = rest.starts_with("lib/exe/fetch.php") || rest.starts_with("_media/");
        const bool is_function = rest.starts_with("lib/") || rest.starts_with("feed.php") ||
                                 rest.starts_with("_detail/") || rest.starts_with("_export/");
        if (const auto folder = parameter_of(rest, "idx"); folder && !folder->empty()) {
            lists.push_back(fmt::format("{}doku.php?idx={}", root, *folder));
        }

        const bool is_content =
            is_file ? has_only(rest, {"media"})
                    : !is_function && link.rel != LinkRel::nofollow && has_only(rest, {"id"});
        link.rel = is_content ? LinkRel::plain : LinkRel::tool;
    }
    const bool exists = std::ranges::count(links, LinkRel::canonical, &Link::rel) > 0;
    std::ranges::for_each(lists, [&](std::string& list) { add_list(links, std::move(list)); });
    return exists ? WikiView::page : WikiView::other;
}

// MediaWiki describes each page in a script. The names of its special pages are translated, and its
// search form shows their prefix.
class MediaWiki {
public:
    MediaWiki(const std::string& url, std::string_view html)
        : url_(url), html_(html), root_(folder_of_script(html, "api.php?action=rsd", url)) {
        for (const Form& form : find_controls(html).forms) {
            const auto title = std::ranges::find(form.fields, "title", &FormField::name);
            if (title != form.fields.end() &&
                std::ranges::count(form.fields, "search", &FormField::name) > 0) {
                special_ = std::string(cut(title->value, ':').first) + ':';
            }
        }
    }

    WikiView sort(std::vector<Link>& links) const {
        const bool is_list = quoted_after(html_, R"("wgCanonicalSpecialPageName":")") == "Allpages";
        std::set<std::string> lists;
        for (Link& link : links) {
            const std::string plain = percent_decoded(link.url);
            const size_t special =
                std::min(plain.find('/' + special_), plain.find("title=" + special_));
            if (special != std::string::npos && !contains(link.url, "?") && !is_list) {
                lists.insert(
                    normalise(plain.substr(0, special) + "/Special:AllPages").value_or(""));
            } else if (special != std::string::npos && !is_list && has_only(link.url, {"title"})) {
                lists.insert(root_ + "index.php?title=Special:AllPages");
            } else if (const auto from = parameter_of(link.url, "from"); from && is_list) {
                lists.insert(list_url(parameter_of(link.url, "namespace").value_or("0"), *from));
            }

            const bool is_function = link.url.starts_with(root_) &&
                                     (!has_only(link.url, {"title"}) || link.url.ends_with(".php"));
            if (origin_of(link.url) == origin_of(url_) &&
                (special != std::string::npos || is_function) && link.rel != LinkRel::canonical) {
                link.rel = LinkRel::tool;
            }
        }
        if (is_list) {
            add_namespaces(lists);
        }
        std::ranges::for_each(lists, [&](const std::string& list) { add_list(links, list); });

        const bool exists =
            !contains(html_, R"("wgArticleId":0,)") && !contains(html_, R"("wgIsArticle":false)");
        return exists && has_only(url_, {"title"}) ? WikiView::page : WikiView::other;
    }

private:
    std::string list_url(std::string_view space, std::string_view from = {}) const {
        const auto title = parameter_of(url_, "title");
        return fmt::format("{}?{}hideredirects=1&namespace={}{}{}", cut(url_, '?').first,
                           title ? fmt::format("title={}&", *title) : "", space,
                           from.empty() ? "" : "&from=", from);
    }

    // The list offers its namespaces in a menu. The wiki's own messages and templates are not
    // content.
    void add_namespaces(std::set<std::string>& lists) const {
        constexpr std::string_view option = "<option value=";
        for (size_t at = 0; (at = html_.find(option, at)) != html_.npos;) {
            at += option.size() + 1;
            const std::string_view space = html_.substr(at, html_.find_first_of("'\"", at) - at);
            if (to_number<unsigned>(space) && !is_one_of(space, {"8", "10", "828"})) {
                lists.insert(list_url(space));
            }
        }
    }

    const std::string& url_;
    std::string_view html_;
    std::string root_;
    std::string special_ = "Special:";
};

}  // namespace

WikiView sort_wiki_links(Record& record, std::string_view generator, std::string_view html) {
    if (!record.links) {
        return WikiView::none;
    }
    if (generator.starts_with("DokuWiki")) {
        return sort_dokuwiki(record.url, *record.links, html);
    }
    return generator.starts_with("MediaWiki") ? MediaWiki(record.url, html).sort(*record.links)
                                              : WikiView::none;
}

}  // namespace ds
