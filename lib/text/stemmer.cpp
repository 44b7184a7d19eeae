#include "text/stemmer.hpp"

#include <new>

#include "base/strings.hpp"

namespace ds {

Stemmer::Stemmer(Stemming stemming) {
    if (stemming == Stemming::english) {
        snowball_.reset(sb_stemmer_new("english", "UTF_8"));
        if (!snowball_) {
            throw std::bad_alloc();
        }
    }
}

std::string_view Stemmer::stem(std::string_view word) {
    // Numbers, codes and other scripts have no English endings.
    if (!snowball_ || word.size() < 3 || !is_alpha(word.back())) {
        return word;
    }
    const sb_symbol* stem =
        sb_stemmer_stem(snowball_.get(), reinterpret_cast<const sb_symbol*>(word.data()),
                        static_cast<int>(word.size()));
    if (stem == nullptr) {
        throw std::bad_alloc();
    }
    return {reinterpret_cast<const char*>(stem),
            static_cast<size_t>(sb_stemmer_length(snowball_.get()))};
}

}  // namespace ds
