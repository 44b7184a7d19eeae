#include "query/korean.hpp"

#include "base/strings.hpp"
#include "base/utf8.hpp"

namespace ds {
namespace {

// Many Korean particles come in pairs: one follows a final consonant, the other a vowel.
enum class Follows { anything, consonant, vowel };

struct Particle {
    std::string_view text;
    Follows follows = Follows::anything;
    // In syllables. It is 2 if the particle is also the last syllable of many two-syllable nouns.
    size_t shortest_noun = 1;
};

constexpr auto particles = std::to_array<Particle>({
    {"은", Follows::consonant},
    {"는", Follows::vowel},
    {"을", Follows::consonant},
    {"를", Follows::vowel},
    {"이", Follows::consonant, 2},
    {"가", Follows::vowel, 2},
    {"과", Follows::consonant, 2},
    {"와", Follows::vowel, 2},
    {"으로", Follows::consonant},
    {"로", Follows::anything, 2},
    {"의", Follows::anything, 2},
    {"도", Follows::anything, 2},
    {"만", Follows::anything, 2},
    {"이나", Follows::consonant},
    {"나", Follows::vowel, 2},
    {"이란", Follows::consonant},
    {"란", Follows::vowel, 2},
    {"이랑", Follows::consonant},
    {"랑", Follows::vowel, 2},
    {"들", Follows::anything, 2},
    {"에"},
    {"에서"},
    {"에게"},
    {"한테"},
    {"께서"},
    {"부터"},
    {"까지"},
    {"보다"},
    {"처럼"},
    {"마다"},
    {"입니다"},
});

// The first syllables of the forms of "to do", "to become" and "to cause".
constexpr std::u32string_view verb_starts = U"하한할함합해했되된될됨됩돼됐";
constexpr std::u32string_view causative = U"시키";
constexpr size_t shortest_verbal_noun = 2;

bool can_follow(const Particle& particle, char32_t syllable) {
    constexpr char32_t first_syllable = 0xAC00;
    constexpr char32_t finals = 28;
    const bool open = (syllable - first_syllable) % finals == 0;
    return particle.follows == Follows::anything || open == (particle.follows == Follows::vowel);
}

}  // namespace

size_t korean_ending(std::string_view word) {
    const std::u32string syllables = code_points(word);
    size_t longest = 0;
    for (const Particle& particle : particles) {
        const size_t length = count_code_points(particle.text);
        if (word.ends_with(particle.text) && syllables.size() >= length + particle.shortest_noun &&
            can_follow(particle, syllables[syllables.size() - length - 1])) {
            longest = std::max(longest, length);
        }
    }
    const size_t verb = std::min(syllables.find_first_of(verb_starts, shortest_verbal_noun),
                                 syllables.find(causative, shortest_verbal_noun));
    return longest > 0 || verb == std::u32string::npos ? longest : syllables.size() - verb;
}

}  // namespace ds
