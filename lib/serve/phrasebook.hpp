// Holds the page's own words in one language. Each file in words/ is one phrasebook.
#pragma once

#include "base/strings.hpp"
#include "base/time.hpp"
#include "media/kinds.hpp"

namespace ds {

class Phrasebook {
public:
    Phrasebook(std::string_view code, std::string_view file);

    // The first is English.
    static std::span<const Phrasebook> all();

    // Returns the phrasebook for the first of these language codes that has one, or else English.
    static const Phrasebook& for_reader(std::span<const std::string> languages);

    const std::string& code() const { return code_; }
    const StringMap<std::string>& phrases() const { return phrases_; }

    // Returns an empty text if there is no such phrase.
    std::string_view operator[](std::string_view key) const;

    std::string filled(std::string_view key, std::string_view value) const {
        return replaced((*this)[key], "{}", value);
    }

    // Uses the phrase whose key ends in ".one" for the number 1.
    std::string counted(std::string_view key, uint64_t count) const;

    std::string_view kind(DocumentKind kind) const;
    std::string language(const std::string& code) const;
    std::string day(Time time) const;
    std::string size(uint64_t bytes) const;

private:
    std::string code_;
    StringMap<std::string> phrases_;
};

// Returns the names of the kinds of document in all phrasebooks, by their kind_key().
const StringMap<DocumentKind>& translated_kinds();

}  // namespace ds
