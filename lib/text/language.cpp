#include "text/language.hpp"

#include <array>
#include <bit>
#include <vector>

#include "base/bytes.hpp"
#include "base/utf8.hpp"
#include "text/words.hpp"

namespace ds {
namespace {

struct Tongue {
    std::string_view code;
    std::string_view other_codes;
    Language language;
    std::string_view stop_words;
};

// If guess_language_code() finds a tie, the earlier entry wins.
constexpr auto tongues = std::to_array<Tongue>({
    {"en", "eng", Language::english,
     "a about also am an and any are as at be been being but by can could did do does for from had "
     "has have how i if in into is it its me my of on or our should so some such than that the "
     "their them then there these they this those to was we were what when where which who why "
     "will with would you your"},
    {"de", "deu ger", Language::german,
     "aber als am auch auf aus bei das dass dem den der des die ein eine einem einen einer eines "
     "es "
     "für hat ich im in ist kann man mein mit nach oder sich sie sind und vom von war was werden "
     "wie wir wird wo wurde zu zum zur über"},
    {"fr", "fra fre", Language::french,
     "au aux avec ce ces cette comment dans de des du elle en est et il je la le les mon nous ou "
     "par pour que quel qui sa ses son sont sur un une vous à été"},
    {"es", "spa", Language::spanish,
     "al como con cómo de del el en es esta este está están la las lo los mi o para pero por que "
     "qué se son su sus un una y"},
    {"it", "ita", Language::italian,
     "al alla che come con da dei del della delle di e gli i il in la le lo nel nella per si sono "
     "su un una è"},
    {"pt", "por", Language::portuguese,
     "a ao as com como da das de do dos e em está foi na nas no nos o os ou para por que se seu "
     "sua "
     "são um uma é"},
    {"nl", "nld dut", Language::dutch,
     "aan als bij dat de deze die dit een en er heeft het hoe ik in is met naar of om ook op te "
     "uit van voor wat worden wordt zijn"},
    {"sv", "swe", Language::swedish,
     "att av de den det eller en ett från för har hur i jag kan med och om på som till vad är"},
    {"da", "dan", Language::danish,
     "af at blev de den det eller en er et for fra har hvad hvordan i jeg kan med og om på som "
     "til"},
    {"no", "nb nn nor nob nno", Language::norwegian,
     "at av ble de den det eller en er et for fra har hva hvordan i jeg kan med og om på som til "
     "å"},
    {"fi", "fin", Language::finnish,
     "että ja joka jos kanssa kuin kun mikä miten mutta myös oli on ovat se sekä tai tämä"},
    {"hu", "hun", Language::hungarian, "a az egy ez ha hogy hogyan is meg mint vagy van volt és"},
    {"ro", "ron rum", Language::romanian,
     "care ce cu cum de din este la o pe pentru sau sunt să un în şi și"},
    {"tr", "tur", Language::turkish, "ama bir bu da de gibi ile için nasıl ne olan olarak ve veya"},
    {"id", "ind", Language::indonesian,
     "adalah akan atau dalam dan dari dengan di ini itu ke pada untuk yang"},
    {"ca", "cat", Language::catalan, "amb de del dels el els en i la les per que un una és"},
    {"pl", "pol", Language::english, "czy dla jak jest lub oraz przez się są w z że"},
    {"ru", "rus", Language::english,
     "а был в во для его и из или к как на но о от по при с у что это я"},
    {"uk", "ukr", Language::english, "або в від для до з на та у це що як є і"},
    {"ar", "ara", Language::english, "أن إلى التي الذي على عن في ما مع من هذا هذه و"},
    {"hi", "hin", Language::english, "और का की के को पर में यह से है हैं"},
    {"ja", "jpn", Language::english, "が から する で です と に の は へ ます まで も や を"},
    {"zh", "zho chi", Language::english, "与 了 吗 和 在 如何 怎么 是 的 與"},
    {"ko", "kor", Language::english, "가 과 는 도 로 를 및 에 에서 와 으로 은 을 의 이"},
    {"th", "tha", Language::english, "ของ ที่ และ ใน"},
    {"eu", "eus baq", Language::basque, ""},
    {"ga", "gle", Language::irish, ""},
    {"lt", "lit", Language::lithuanian, ""},
    {"ne", "nep", Language::nepali, ""},
    {"sr", "srp", Language::serbian, ""},
    {"hr", "hrv", Language::serbian, ""},
    {"yi", "yid", Language::yiddish, ""},
});

// A hash table of the stop words that have two to eight bytes. Each word has a mask of owners, with
// a bit for every entry of `tongues` that lists the word.
class Evidence {
public:
    static constexpr size_t size = 2048;

    Evidence() {
        for (size_t i = 0; i < tongues.size(); ++i) {
            for (const std::string_view word : split(tongues[i].stop_words, " ")) {
                if (fits(word)) {
                    const uint64_t key =
                        key_of((std::string(word) + "        ").data(), word.size());
                    const size_t slot = find(key);
                    keys_[slot] = key;
                    owners_[slot] |= uint32_t{1} << i;
                }
            }
        }
    }

    // Returns the word's slot, or a slot without owners if the word is not in the table. Eight
    // bytes must be readable from the start of the word.
    size_t slot_of(std::string_view word) const {
        return find(fits(word) ? key_of(word.data(), word.size()) : 0);
    }
    uint32_t owners(size_t slot) const { return owners_[slot]; }

private:
    static_assert(tongues.size() <= 32);

    static bool fits(std::string_view word) { return word.size() >= 2 && word.size() <= 8; }
    static uint64_t key_of(const char* word, size_t bytes) {
        return load<uint64_t>(word) << (64 - 8 * bytes);
    }

    size_t find(uint64_t key) const {
        size_t slot = (key ^ key >> 32) * 0x9E3779B97F4A7C15 >> (64 - std::countr_zero(size));
        while (keys_[slot] != key && keys_[slot] != 0) {
            slot = (slot + 1) % size;
        }
        return slot;
    }

    std::array<uint64_t, size> keys_{};
    std::array<uint32_t, size> owners_{};
};

// Counts characters by script, to recognise the languages that have a script of their own.
class ScriptCount {
public:
    void add(Character kind) { ++counts_[static_cast<size_t>(kind)]; }

    std::string_view code() const {
        const size_t han = count(Character::ideograph) + count(Character::kana);
        const size_t most = std::max({han, count(Character::hangul), count(Character::thai)});
        if (most <= count(Character::letter)) {
            return {};
        }
        if (most == han) {
            return count(Character::kana) > 0 ? "ja" : "zh";
        }
        return most == count(Character::hangul) ? "ko" : "th";
    }

private:
    size_t count(Character kind) const { return counts_[static_cast<size_t>(kind)]; }

    std::array<size_t, static_cast<size_t>(Character::thai) + 1> counts_{};
};

}  // namespace

bool is_listed(std::string_view word, std::string_view list) {
    for (size_t at = list.find(word); !word.empty() && at != std::string_view::npos;
         at = list.find(word, at + 1)) {
        const size_t end = at + word.size();
        if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) {
            return true;
        }
    }
    return false;
}

std::string language_code(std::string_view tag) {
    tag = trim(tag);
    const std::string code = lowered({tag.begin(), std::ranges::find_if_not(tag, is_alpha)});
    for (const Tongue& tongue : code.empty() ? std::span<const Tongue>() : tongues) {
        if (code == tongue.code || is_listed(code, tongue.other_codes) ||
            code == language_names[tongue.language]) {
            return std::string(tongue.code);
        }
    }
    return (code.size() == 2 || code.size() == 3) && !is_one_of(code, {"und", "mul", "zxx"}) ? code
                                                                                             : "";
}

std::vector<std::string> preferred_languages(std::string_view list) {
    constexpr size_t longest_list = 256;
    std::vector<std::pair<double, std::string>> weighed;
    for (const std::string_view item : split(list.substr(0, longest_list), ",")) {
        const double quality = to_number<double>(trim(cut(item, '=').second)).value_or(1);
        if (std::string code = language_code(item); !code.empty() && quality > 0) {
            weighed.emplace_back(-quality, std::move(code));
        }
    }
    std::ranges::stable_sort(weighed, {}, [](const auto& entry) { return entry.first; });
    std::vector<std::string> codes;
    for (auto& [quality, code] : weighed) {
        if (std::ranges::count(codes, code) == 0) {
            codes.push_back(std::move(code));
        }
    }
    return codes;
}

std::string_view guess_language_code(std::string_view text) {
    constexpr size_t sample_bytes = 2000;
    constexpr int least_votes = 2;
    constexpr int decisive_votes = 5;
    static const Evidence evidence;

    // Each stop word votes once.
    std::array<uint64_t, Evidence::size / 64> seen{};
    std::array<int, tongues.size()> votes{};
    ScriptCount scripts;
    for (WordScanner scanner(utf8_prefix(text, sample_bytes));
         votes.front() < decisive_votes && scanner.next();) {
        const std::string_view word = scanner.spelling();
        const Character kind = is_ascii(word.front()) ? Character::letter : kind_of(word);
        scripts.add(kind);

        const size_t slot = evidence.slot_of(word);
        const uint64_t bit = uint64_t{1} << slot % 64;
        if (evidence.owners(slot) != 0 && !stands_alone(kind) && (seen[slot / 64] & bit) == 0) {
            seen[slot / 64] |= bit;
            for (uint32_t owners = evidence.owners(slot); owners != 0; owners &= owners - 1) {
                ++votes[std::countr_zero(owners)];
            }
        }
    }

    if (const std::string_view code = scripts.code(); !code.empty()) {
        return code;
    }
    const auto* winner = std::ranges::max_element(votes);
    return *winner < least_votes ? "" : tongues[winner - votes.begin()].code;
}

Language language_for(std::string_view code) {
    const auto* tongue = std::ranges::find(tongues, code, &Tongue::code);
    return tongue == tongues.end() ? Language::english : tongue->language;
}

bool is_stop_word_of(std::string_view code, std::string_view word) {
    const auto* tongue = std::ranges::find(tongues, code, &Tongue::code);
    return tongue != tongues.end() && is_listed(word, tongue->stop_words);
}

bool is_stop_word(std::string_view word, Language language) {
    // Stop words in other scripts cannot be mistaken for words of this language.
    const bool latin = !word.empty() && static_cast<unsigned char>(word.front()) < 0xCE;
    const Tongue* own = std::ranges::find(
        tongues, language == Language::none ? Language::english : language, &Tongue::language);
    return std::ranges::any_of(tongues, [&](const Tongue& tongue) {
        return (&tongue == own || !latin) && is_listed(word, tongue.stop_words);
    });
}

}  // namespace ds
