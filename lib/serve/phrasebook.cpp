#include "serve/phrasebook.hpp"

#include <unicode/locid.h>

#include "serve/assets.hpp"

namespace ds {

Phrasebook::Phrasebook(std::string_view code, std::string_view file) : code_(code) {
    for (const std::string_view line : split(file, "\n")) {
        if (const auto [key, phrase] = cut(line, '='); !line.starts_with('#')) {
            phrases_.emplace(trim(key), trim(phrase));
        }
    }
}

std::span<const Phrasebook> Phrasebook::all() {
    static const std::vector<Phrasebook> books = [] {
        std::vector<Phrasebook> read;
        for (const Asset& asset : assets()) {
            if (const auto [folder, name] = cut(asset.name, '/'); folder == "words") {
                read.emplace(name == "en.txt" ? read.begin() : read.end(), cut(name, '.').first,
                             asset.bytes);
            }
        }
        return read;
    }();
    return books;
}

const Phrasebook& Phrasebook::for_reader(std::span<const std::string> languages) {
    for (const std::string& language : languages) {
        if (const auto found = std::ranges::find(all(), language, &Phrasebook::code);
            found != all().end()) {
            return *found;
        }
    }
    return all().front();
}

std::string_view Phrasebook::operator[](std::string_view key) const {
    const auto found = phrases_.find(key);
    return found == phrases_.end() ? std::string_view() : found->second;
}

std::string Phrasebook::counted(std::string_view key, uint64_t count) const {
    return filled(std::string(key).append(count == 1 ? ".one" : ""), std::to_string(count));
}

std::string_view Phrasebook::kind(DocumentKind kind) const {
    return (*this)[std::string("kind.").append(document_kind_names[kind])];
}

std::string Phrasebook::language(const std::string& code) const {
    icu::UnicodeString name;
    std::string out;
    return icu::Locale(code.c_str())
        .getDisplayLanguage(icu::Locale(code_.c_str()), name)
        .toUTF8String(out);
}

std::string Phrasebook::day(Time time) const {
    const std::chrono::year_month_day date(std::chrono::floor<std::chrono::days>(time));
    const std::string_view month = split((*this)["months"], " ").at(unsigned{date.month()} - 1);
    return replaced(
        replaced(replaced((*this)["day"], "{day}", std::to_string(unsigned{date.day()})), "{month}",
                 month),
        "{year}", std::to_string(int{date.year()}));
}

std::string Phrasebook::size(uint64_t bytes) const {
    constexpr double step = 1000;
    constexpr double least_whole = 9.95;
    const std::vector<std::string_view> units = split((*this)["units"], " ");
    auto number = static_cast<double>(bytes);
    size_t unit = 0;
    for (; number >= step - 0.5 && unit + 1 < units.size(); ++unit) {
        number /= step;
    }
    const std::string digits =
        fmt::format("{:.{}f}", number, unit > 0 && number < least_whole ? 1 : 0);
    return fmt::format("{} {}", replaced(digits, ".", (*this)["point"]), units[unit]);
}

const StringMap<DocumentKind>& translated_kinds() {
    static const StringMap<DocumentKind> kinds = [] {
        StringMap<DocumentKind> named;
        for (const Phrasebook& book : Phrasebook::all()) {
            for (size_t number = 0; number < document_kind_names.words.size(); ++number) {
                const auto kind = static_cast<DocumentKind>(number);
                named.emplace(kind_key(book.kind(kind)), kind);
            }
        }
        return named;
    }();
    return kinds;
}

}  // namespace ds
