#include "ledger/link_text.hpp"

#include <bit>

#include "base/compress.hpp"
#include "base/hash.hpp"
#include "ledger/page_columns.hpp"

namespace ds {
namespace {

constexpr size_t most_texts = 48;
constexpr size_t most_repeats = 4;
constexpr size_t most_redirects = 3;
constexpr size_t links_at_once = 200'000;

bool is_redirect(const PackedLink& link) {
    return link.rel == link_rel_names[LinkRel::redirect];
}

bool is_citation(const PackedLink& link) {
    return !link.text.empty() || is_redirect(link);
}

std::vector<Link> citations_in(std::string_view blob) {
    std::string buffer;
    std::vector<Link> links;
    try {
        each_packed_link(blob.empty() ? "" : from_blob(blob, buffer), [&](const PackedLink& link) {
            if (is_citation(link)) {
                links.push_back({std::string(link.url),
                                 is_redirect(link) ? LinkRel::redirect : LinkRel::plain,
                                 std::string(link.text)});
            }
        });
    } catch (const Damaged&) {
        // Damaged links are reported by "ds-index --check", and cite nothing until then.
        links.clear();
    }
    return links;
}

// One row of the table "inlink". The text of a redirect is the URL that redirects.
struct Inlink {
    int64_t target;
    int64_t origin;
    bool redirects;
    std::string text;
    Rights rights;  // of the origin
};

constexpr std::string_view folder_page = "index.html";

// A link to a folder leads to the folder's index page, so the two share their links.
std::string_view without_folder_page(std::string_view url) {
    const std::string_view folder = url.substr(0, url.rfind('/') + 1);
    return url.substr(folder.size()) == folder_page ? folder : url;
}

int64_t key_of(std::string_view url) {
    return static_cast<int64_t>(hash64(url));
}

int64_t target_of(std::string_view url) {
    return key_of(without_folder_page(url));
}

}  // namespace

bool cites_anything(std::string_view links_blob) {
    std::string buffer;
    try {
        const std::string_view bytes = links_blob.empty() ? "" : from_blob(links_blob, buffer);
        bool found = false;
        each_packed_link(bytes,
                         [&](const PackedLink& link) { found = found || is_citation(link); });
        return found;
    } catch (const Damaged&) {
        return false;
    }
}

bool LinkText::is_empty() {
    return !database_.value<bool>("SELECT 1 FROM inlink LIMIT 1");
}

bool LinkText::is_behind() {
    return database_.value<bool>("SELECT 1 FROM relink LIMIT 1");
}

// A link to a URL that redirects counts for the document at the end of the redirect.
void LinkText::count_texts(std::string_view url, const Rights& rights, size_t redirects,
                           StringMap<uint64_t>& counts) {
    std::vector<std::string> redirecting;
    for (Statement row = database_.query(
             "SELECT redirects, text, rights FROM inlink WHERE target = ?", target_of(url));
         row.step();) {
        const bool is_redirect = row.take<bool>();
        auto text = row.take<std::string>();
        if (is_redirect) {
            redirecting.push_back(std::move(text));
        } else if (rights.includes(Rights::stored(row.take<std::string_view>()))) {
            ++counts[std::move(text)];
        }
    }
    for (const std::string& other : redirecting) {
        if (redirects < most_redirects) {
            count_texts(other, rights, redirects + 1, counts);
        }
    }
}

// Counts are rounded to powers of two, so that most new links change nothing in the index.
Citations LinkText::citations_of(std::string_view url, const Rights& rights) {
    StringMap<uint64_t> counts;
    count_texts(url, rights, 0, counts);

    uint64_t total = 0;
    std::vector<std::pair<int, std::string_view>> texts;
    for (const auto& [text, count] : counts) {
        total += count;
        texts.emplace_back(-static_cast<int>(std::min<size_t>(std::bit_width(count), most_repeats)),
                           text);
    }
    std::ranges::sort(texts);
    texts.resize(std::min(texts.size(), most_texts));

    Citations citations{
        .level = std::min(static_cast<uint8_t>(std::bit_width(total)), Citations::highest_level)};
    for (const auto& [negated_repeats, text] : texts) {
        citations.texts.insert(citations.texts.end(), -negated_repeats, std::string(text));
    }
    return citations;
}

void LinkText::note_target(const std::string& url, uint64_t last_seen, Targets& targets) {
    if (last_seen == 0 || !targets.try_emplace(url).second) {
        return;
    }
    if (const std::string_view folder = without_folder_page(url); folder.ends_with('/')) {
        note_target(std::string(folder).append(folder == url ? folder_page : ""), last_seen,
                    targets);
    }
    const Page page = ledger_.find(url);
    if (page.is_indexed() && page.change <= last_seen) {
        targets[url] = {page.id, page.rights(), citations_of(url, page.rights())};
    }
    // The page's links as they were last inverted tell whether it redirects.
    const auto inverted = database_.value<std::string>(
        "SELECT links FROM relink WHERE url = ?1 UNION ALL "
        "SELECT links FROM outlink WHERE page = ?2",
        url, page.has_document() ? 0 : page.id);
    for (const Link& link : citations_in(inverted)) {
        if (link.rel == LinkRel::redirect) {
            note_target(link.url, last_seen, targets);
        }
    }
}

// Returns false if there was nothing to do.
bool LinkText::settle_some(uint64_t last_seen) {
    Targets targets;
    std::vector<Inlink> gone;
    std::vector<Inlink> added;
    std::optional<std::string> last;
    for (Statement row = database_.query("SELECT url, links FROM relink ORDER BY url");
         gone.size() + added.size() < links_at_once && row.step();) {
        const std::string& url = last.emplace(row.take<std::string>());
        for (const Link& link : citations_in(row.take<std::string_view>())) {
            note_target(link.url, last_seen, targets);
            gone.push_back({target_of(link.url), key_of(url)});
        }
        const Page page = ledger_.find(url);
        const auto links =
            database_.value<std::string>("SELECT links FROM outlink WHERE page = ?", page.id);
        for (Link& link : citations_in(links)) {
            const bool redirects = link.rel == LinkRel::redirect;
            const bool counts =
                redirects ? !page.has_document() : page.has_document() && !page.is_hidden();
            if (counts && target_of(link.url) != target_of(url)) {
                note_target(link.url, last_seen, targets);
                added.push_back({target_of(link.url), key_of(url), redirects,
                                 redirects ? std::string(url) : std::move(link.text),
                                 page.rights()});
            }
        }
    }
    if (!last) {
        return false;
    }

    database_.run("DELETE FROM relink WHERE url <= ?", *last);
    for (const Inlink& link : gone) {
        database_.run("DELETE FROM inlink WHERE target = ? AND origin = ?", link.target,
                      link.origin);
    }
    std::ranges::stable_sort(
        added, {}, [](const Inlink& link) { return std::pair(link.target, link.origin); });
    for (const Inlink& link : added) {
        database_.run("INSERT OR IGNORE INTO inlink VALUES (?, ?, ?, ?, ?)", link.target,
                      link.origin, link.redirects, link.text, Blob{link.rights.text()});
    }
    for (const auto& [url, target] : targets) {
        if (target.page != 0 && citations_of(url, target.rights) != target.before) {
            Page page = ledger_.find(target.page);
            ledger_.rewrite_document(page);
            ledger_.save(page);
        }
    }
    return true;
}

void LinkText::settle(uint64_t last_seen) {
    for (bool more = is_behind(); more;) {
        ledger_.begin();
        more = settle_some(last_seen);
        ledger_.commit();
    }
}

}  // namespace ds
