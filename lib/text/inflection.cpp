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
    if (word.size() >= from.size() + shortest_root && word.ends_with(from)) {
        spellings.emplace_back(word.substr(0, word.size() - from.size())).append(to);
    }
}

template <class Visit>
void each_pair(Language language, std::string_view Endings::*list, Visit visit) {
    const auto* endings = std::ranges::find(endings_table, language, &Endings::language);
    for (std::string_view rest = endings == endings_table.end() ? "" : endings->*list;
         !rest.empty();) {
        const auto [pair, after] = cut(rest, ' ');
        visit(cut(pair, '>').first, cut(pair, '>').second);
        rest = after;
    }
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
        each_pair(language, &Endings::plurals, [&](std::string_view one, std::string_view many) {
            add_replaced(word, one, many, spellings);
            add_replaced(word, many, one, spellings);
        });
    }
    return spellings;
}

std::vector<std::string> accented_spellings(std::string_view word, Language language) {
    std::vector<std::string> spellings;
    each_pair(language, &Endings::accents, [&](std::string_view bare, std::string_view accented) {
        add_replaced(word, bare, accented, spellings);
    });
    return spellings;
}

}  // namespace ds
