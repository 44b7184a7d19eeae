// What a source is called.
#pragma once

#include <string>

namespace ds {

struct SourceName {
    // The source's identity in the ledger and in messages, such as "Server https://example.org/".
    std::string text;
    // Its URL, pattern, subnet or bridge's name alone. Hits show this as their source.
    std::string subject;

    // `directive` includes the options that tell two sources of one subject apart.
    static SourceName of(const std::string& directive, const std::string& subject) {
        return {directive + " " + subject, subject};
    }

    bool operator==(const SourceName& other) const { return text == other.text; }
};

}  // namespace ds
