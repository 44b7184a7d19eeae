// Renders the page from a Mustache template. Every text is escaped, even if the template asks for
// it unescaped.
#pragma once

#include <kainjow/mustache.hpp>

#include "base/file.hpp"
#include "serve/phrasebook.hpp"

namespace ds {

// Sets the variables of one object of a page. It stays valid until the next item of its list is
// added.
class Variables {
public:
    explicit Variables(kainjow::mustache::data& object) : object_(&object) {}

    // An empty text is false, so that a template's section can test for it.
    Variables& text(const std::string& name, std::string_view value);
    Variables& markup(const std::string& name, const std::string& html);
    Variables& flag(const std::string& name, bool value);
    Variables& number(const std::string& name, uint64_t value);

    Variables object(const std::string& name);
    Variables add_item(const std::string& list);

private:
    kainjow::mustache::data& member(const std::string& name, kainjow::mustache::data::type type);

    kainjow::mustache::data* object_;
};

// Several threads may render with one template at once.
class PageTemplate {
public:
    // Uses the built-in template if the path is empty. Throws if the file is not a valid template.
    explicit PageTemplate(const Path& file);

    bool mentions(std::string_view variable) const { return contains(source_, variable); }

    // A template with fixed words of its own gets the other words in English.
    const Phrasebook& words_for(std::span<const std::string> languages) const;

    std::string render(const Phrasebook& words, const std::function<void(Variables)>& fill) const;

private:
    std::string source_;
    bool has_words_;

    // The words are put into the template once for each language, and not for each page.
    struct Translation {
        std::once_flag made;
        std::optional<kainjow::mustache::mustache> parsed;
    };
    kainjow::mustache::mustache& translation(const Phrasebook& words) const;
    mutable std::vector<Translation> translations_;
};

}  // namespace ds
