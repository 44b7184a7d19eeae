// Gives a source its names: one for the ledger and messages, and one for hits.
#pragma once

#include <string>

namespace ds {

struct SourceName {
    // The source's identity in the ledger and in messages, such as "Server https://example.org/".
    std::string text;
    // Only the URL, pattern, subnet or bridge name. Hits show this as their source.
    std::string subject;

    // `directive` includes the options that distinguish two sources with the same subject.
    static SourceName of(const std::string& directive, const std::string& subject) {
        return {directive + " " + subject, subject};
    }

    bool operator==(const SourceName& other) const { return text == other.text; }
};

}  // namespace ds
