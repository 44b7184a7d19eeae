// Reduces folded words to their Snowball stems.
#pragma once

#include <libstemmer.h>

#include <string_view>

#include "base/owner.hpp"

namespace ds {

enum class Stemming { none, english };

class Stemmer {
public:
    explicit Stemmer(Stemming stemming);

    // Valid until the next call, and no longer than `word` is.
    std::string_view stem(std::string_view word);

private:
    Owner<sb_stemmer, sb_stemmer_delete> snowball_;
};

}  // namespace ds
