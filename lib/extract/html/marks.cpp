#include "extract/html/marks.hpp"

#include "base/hash.hpp"
#include "base/strings.hpp"

namespace ds::html {
namespace {

struct WordGroup {
    Hints hints;
    std::string_view words;
};

// A word with a star also counts at the start or the end of a longer one, as in "mainmenu".
constexpr auto word_groups = std::to_array<WordGroup>({
    {{.mark = Mark::apart},
     "breadcrumb* *crumbs navbar navheader navbox masthead topbar adsbygoogle offcanvas pagination "
     "pager noprint"},
    {{.mark = Mark::aside},
     "*footer footer* foot *sidebar sidebar* cookie* consent gdpr modal popup drawer newsletter "
     "advert* ads copyright related* recommend* subscribe signup promo cta"},
    {{.mark = Mark::trimming},
     "share sharing social* toolbar *tools ad sponsor* login signin dropdown rating btn button "
     "lastmod docinfo byline"},
    {{.mark = Mark::header}, "header banner logo branding"},
    {{.mark = Mark::links},
     "nav* *nav *navigation *menu menu* *links tags tagcloud categories widget portlet *lang "
     "languages actions meta prev next path trail"},
    {{.unfolds = true},
     "tab tabs tabbed tabpanel tabcontent pane accordion collaps* toggle* expand* faq* answer "
     "spoiler details disclosure slide carousel"},
    {{.is_section = true}, "sect* refsect* refentry chapter"},
    {{.is_aid = true}, "editsection permalink skip *jumplink visuallyhidden sronly screenreader*"},
});

// A name with one of these words describes the page's layout, as in "has-sidebar".
constexpr std::string_view layout_words = "has with no without is layout enabled active open";

struct Lexemes {
    StringMap<Hints> whole;
    StringSet layout;
    // The words with a star, by their first or last letter.
    std::array<std::vector<std::pair<std::string_view, Hints>>, 26> starts;
    std::array<std::vector<std::pair<std::string_view, Hints>>, 26> ends;

    Lexemes() {
        for (const WordGroup& group : word_groups) {
            for (const std::string_view word : split(group.words, " ")) {
                if (word.starts_with('*')) {
                    ends.at(word.back() - 'a').emplace_back(word.substr(1), group.hints);
                } else if (word.ends_with('*')) {
                    starts.at(word.front() - 'a').emplace_back(cut(word, '*').first, group.hints);
                } else {
                    whole.emplace(word, group.hints);
                }
            }
        }
        for (const std::string_view word : split(layout_words, " ")) {
            layout.emplace(word);
        }
    }
};

void merge(Hints& all, const Hints& one) {
    all.mark = std::max(all.mark, one.mark);
    all.unfolds |= one.unfolds;
    all.is_section |= one.is_section;
    all.is_aid |= one.is_aid;
}

// Returns false if the word is about the layout. `word` has only small letters.
bool add_word(std::string_view word, Hints& hints) {
    static const Lexemes lexemes;
    if (const auto found = lexemes.whole.find(word); found != lexemes.whole.end()) {
        merge(hints, found->second);
    }
    for (const auto& [start, meaning] : lexemes.starts[word.front() - 'a']) {
        merge(hints, word.starts_with(start) ? meaning : Hints());
    }
    for (const auto& [end, meaning] : lexemes.ends[word.back() - 'a']) {
        merge(hints, word.ends_with(end) ? meaning : Hints());
    }
    return !lexemes.layout.contains(word);
}

// Splits a name such as "site-footer" or "siteFooter" into its words. They also count when joined,
// so that "sr-only" and "srOnly" are the same.
Hints hints_of_name(std::string_view name) {
    // Blogs give an article a class for each of its subjects, and utility classes hold conditions.
    if (name.starts_with("tag-") || name.starts_with("category-") || contains(name, ":") ||
        contains(name, "[")) {
        return {};
    }
    Hints hints;
    bool counts = true;
    std::array<char, 48> letters{};
    size_t size = 0;
    size_t words = 0;
    for (size_t at = 0; at < name.size() && size < letters.size();) {
        const size_t start = size;
        for (; at < name.size() && is_alpha(name[at]) && size < letters.size() &&
               !(size > start && is_upper(name[at]) && !is_upper(name[at - 1]));
             ++at) {
            letters[size++] = to_lower(name[at]);
        }
        at += size == start ? 1 : 0;
        if (size - start > 1) {
            counts = add_word({letters.data() + start, size - start}, hints) && counts;
            ++words;
        }
    }
    if (words > 1) {
        add_word({letters.data(), size}, hints);
    }
    hints.mark = counts ? hints.mark : Mark::none;
    return hints;
}

bool hides(std::string_view style) {
    for (std::string_view rest = style; !rest.empty(); rest = cut(rest, ';').second) {
        const auto [name, value] = cut(cut(rest, ';').first, ':');
        if ((equals_nocase(trim(name), "display") && starts_with_nocase(trim(value), "none")) ||
            (equals_nocase(trim(name), "visibility") &&
             starts_with_nocase(trim(value), "hidden"))) {
            return true;
        }
    }
    return false;
}

}  // namespace

void Traits::read_rare(const Attribute& attribute) {
    if (attribute.is_named("role")) {
        role = trim(attribute.raw_value);
    } else if (attribute.is_named("style")) {
        is_hidden |= hides(attribute.raw_value);
    } else if (attribute.is_named("aria-expanded")) {
        expands = true;
    } else if (attribute.is_named("hidden")) {
        is_hidden |= !equals_nocase(attribute.raw_value, "until-found");
    } else if (attribute.is_named("data-nosnippet") || attribute.is_named("data-pagefind-ignore")) {
        stated = Mark::unwanted;
    } else if (attribute.is_named("data-pagefind-body")) {
        stated = std::max(stated, Mark::page_body);
    }
}

Hints hints_of(std::string_view names) {
    struct Known {
        uint64_t hash = 0;
        Hints hints;
    };
    thread_local std::array<Known, 2048> cache;
    const uint64_t hash = hash64(names);
    Known& known = cache[hash % cache.size()];
    if (known.hash != hash) {
        known = {hash};
        while (!names.empty()) {
            const auto end =
                static_cast<size_t>(std::ranges::find_if(names, is_space) - names.begin());
            merge(known.hints, hints_of_name(names.substr(0, end)));
            names.remove_prefix(std::min(end + 1, names.size()));
        }
    }
    return known.hints;
}

Mark mark_of_role(std::string_view role) {
    const std::string name = lowered(cut(role, ' ').first);
    if (is_one_of(name, {"navigation", "menu", "menubar", "search"})) {
        return Mark::navigation;
    }
    if (is_one_of(name, {"banner", "contentinfo", "dialog", "alertdialog", "toolbar"})) {
        return Mark::apart;
    }
    if (name == "complementary") {
        return Mark::aside;
    }
    return name == "main" ? Mark::main : name == "article" ? Mark::article : Mark::none;
}

std::optional<bool> starts_unwanted_text(std::string_view comment) {
    constexpr size_t longest = 24;
    std::string word = trim(comment).size() > longest ? "" : lowered(comment);
    std::erase_if(word, is_space);
    if (is_one_of(word, {"noindex", "udmcomment", "htdig_noindex", "googleoff:all",
                         "googleoff:index", "googleoff:snippet"})) {
        return true;
    }
    if (is_one_of(word, {"/noindex", "/udmcomment", "/htdig_noindex", "googleon:all",
                         "googleon:index", "googleon:snippet"})) {
        return false;
    }
    return std::nullopt;
}

}  // namespace ds::html
