// Finds a text among the keys of a block, and counts the keys that it passes on the way.
#pragma once

#include <cstddef>
#include <string_view>

namespace ds {

struct KeyScan {
    size_t found;     // the size of the keys if the text is not there
    size_t newlines;  // between the start of the scan and `found`

    bool operator==(const KeyScan&) const = default;
};

// Uses AVX2 if the processor has it. `at` must not lie beyond the end of the keys.
KeyScan scan_keys(std::string_view keys, std::string_view wanted, size_t at);

// The same scan without AVX2.
KeyScan scan_keys_plainly(std::string_view keys, std::string_view wanted, size_t at);

}  // namespace ds
