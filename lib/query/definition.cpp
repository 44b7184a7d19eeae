#include "query/definition.hpp"

#include "base/hash.hpp"
#include "text/fold.hpp"
#include "text/words.hpp"

namespace ds {

std::string definition_key(std::string_view name) {
    constexpr size_t key_letters = 8;
    constexpr uint64_t alphabet = 26;
    thread_local std::string letters;
    letters.clear();
    size_t words = 0;
    for (WordScanner scanner(name); scanner.next();) {
        if (++words > most_words_in_name) {
            return {};
        }
        const std::string_view word = scanner.spelling();
        std::ranges::all_of(word, is_ascii) ? letters += word : letters += fold(word);
    }

    std::string key;
    for (uint64_t hash = hash64(letters); words > 0 && key.size() < key_letters; hash /= alphabet) {
        key += static_cast<char>('a' + hash % alphabet);
    }
    return key;
}

}  // namespace ds
