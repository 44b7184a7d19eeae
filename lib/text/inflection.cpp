#include "text/inflection.hpp"

#include "base/strings.hpp"

namespace ds {
namespace {

// Each entry is a pair of endings, such as "ao>oes". The entries are separated by spaces.
struct Endings {
    Language language;
    std::string_view plurals;  // without accents
    std::string_view accents;
};

constexpr auto endings_table = std::to_array<Endings>({
    {Language::portuguese, "ao>oes ao>aes al>ais el>eis ol>ois il>is m>ns r>res z>zes",
     "cao>ção coes>ções ao>ão oes>ões avel>ável aveis>áveis ivel>ível iveis>íveis encia>ência "
     "encias>ências ancia>ância ancias>âncias amos>ámos avamos>ávamos iamos>íamos "
     "ara>ará era>erá ira>irá aras>arás eras>erás iras>irás ario>ário arios>ários"},
    {Language::spanish, "n>nes l>les r>res s>ses z>ces",
     "ion>ión ia>ía ias>ías ian>ían iamos>íamos abamos>ábamos ais>áis eis>éis io>ió i>í "
     "are>aré ere>eré ire>iré ara>ará era>erá ira>irá aran>arán eran>erán iran>irán aras>arás "
     "eras>erás iras>irás andose>ándose iendose>iéndose andolo>ándolo iendolo>iéndolo"},
    {Language::french, "al>aux", "ee>ée ees>ées ite>ité ites>ités erent>èrent iere>ière"},
    {Language::italian, "", "ita>ità era>erà ira>irà ero>erò iro>irò"},
    {Language::catalan, "io>ions", "io>ió encia>ència ancia>ància"},
});

constexpr size_t shortest_root = 1;

void add_replaced(std::string_view word, std::string_view from, std::string_view to,
                  std::vector<std::string>& spellings) {
    if (word.size() >= from.size() + shortest_root &&
        is_same_word(word.substr(word.size() - from.size()), from)) {
        spellings.emplace_back(word.substr(0, word.size() - from.size())).append(to);
    }
}

using EndingPairs = std::vector<std::pair<std::string_view, std::string_view>>;

template <std::string_view Endings::*list>
const EndingPairs& pairs_of(Language language) {
    static const auto by_language = [] {
        std::array<EndingPairs, language_names.words.size()> all;
        for (const Endings& endings : endings_table) {
            for (const std::string_view pair : split(endings.*list, " ")) {
                all.at(static_cast<size_t>(endings.language)).push_back(cut(pair, '>'));
            }
        }
        return all;
    }();
    return by_language.at(static_cast<size_t>(language));
}

}  // namespace

std::vector<std::string> kindred_spellings(std::string_view word, Language language) {
    constexpr size_t shortest_regular = 6;
    constexpr size_t shortest_irregular = 4;
    std::vector<std::string> spellings{std::string(word)};
    if (word.size() >= shortest_regular) {
        word.ends_with('s') ? add_replaced(word, "s", "", spellings)
                            : add_replaced(word, "", "s", spellings);
    }
    if (word.size() >= shortest_irregular) {
        for (const auto& [one, many] : pairs_of<&Endings::plurals>(language)) {
            add_replaced(word, one, many, spellings);
            add_replaced(word, many, one, spellings);
        }
    }
    return spellings;
}

std::vector<std::string> accented_spellings(std::string_view word, Language language) {
    std::vector<std::string> spellings;
    for (const auto& [bare, accented] : pairs_of<&Endings::accents>(language)) {
        add_replaced(word, bare, accented, spellings);
    }
    return spellings;
}

}  // namespace ds
