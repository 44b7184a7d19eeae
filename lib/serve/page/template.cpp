#include "serve/page/template.hpp"

#include "base/error.hpp"
#include "base/utf8.hpp"
#include "serve/api.hpp"
#include "serve/assets.hpp"

namespace ds {
namespace {

using Data = kainjow::mustache::data;

constexpr std::string_view word_tag = "{{words.";

std::string read_template(const Path& file) {
    const std::string bytes = read_file(file);
    if (valid_utf8(bytes) != bytes || contains(bytes, std::string_view("\0", 1))) {
        fail("{}: this is not UTF-8 text; save the file as UTF-8", file.string());
    }
    if (trim(without_bom(bytes)).empty()) {
        fail("{}: the template is empty", file.string());
    }
    return replaced(replaced(without_bom(bytes), "\r\n", "\n"), "\r", "\n");
}

std::string with_words(std::string_view source, const Phrasebook& words) {
    std::string out;
    for (size_t at = 0;
         (at = source.find(word_tag)) != source.npos && contains(source.substr(at), "}}");) {
        const size_t key = at + word_tag.size();
        const size_t end = source.find("}}", key);
        out.append(source.substr(0, at)) += escaped_markup(words[source.substr(key, end - key)]);
        source.remove_prefix(end + 2);
    }
    return out.append(source);
}

}  // namespace

// The library copies whatever it is given, so nested values are filled where they are.
Data& Variables::member(const std::string& name, Data::type type) {
    if (object_->get(name) == nullptr) {
        object_->set(name, type);
    }
    return const_cast<Data&>(*object_->get(name));
}

Variables& Variables::text(const std::string& name, std::string_view value) {
    return markup(name, escaped_markup(value));
}

Variables& Variables::markup(const std::string& name, const std::string& html) {
    object_->set(name, html.empty() ? Data(false) : Data(html));
    return *this;
}

Variables& Variables::flag(const std::string& name, bool value) {
    object_->set(name, Data(value));
    return *this;
}

Variables& Variables::number(const std::string& name, uint64_t value) {
    return markup(name, std::to_string(value));
}

Variables Variables::object(const std::string& name) {
    return Variables(member(name, Data::type::object));
}

// The list is given room in advance, because it would copy its items as it grows.
Variables Variables::add_item(const std::string& list) {
    auto& items = const_cast<kainjow::mustache::list&>(member(list, Data::type::list).list_value());
    if (items.size() == items.capacity()) {
        kainjow::mustache::list roomier;
        roomier.reserve(2 * items.size() + 4);
        std::ranges::move(items, std::back_inserter(roomier));
        items.swap(roomier);
    }
    return Variables(items.emplace_back());
}

PageTemplate::PageTemplate(const Path& file)
    : source_(file.empty() ? std::string(asset_named("page.html")) : read_template(file)),
      has_words_(mentions(word_tag)),
      translations_(Phrasebook::all().size()) {
    if (const auto& parsed = translation(Phrasebook::all().front()); !parsed.is_valid()) {
        fail("{}: not a Mustache template: {}", file.string(), parsed.error_message());
    }
}

kainjow::mustache::mustache& PageTemplate::translation(const Phrasebook& words) const {
    Translation& known = translations_.at(static_cast<size_t>(&words - Phrasebook::all().data()));
    std::call_once(known.made, [&] {
        known.parsed.emplace(with_words(source_, words))
            .set_custom_escape([](const std::string& escaped) { return escaped; });
    });
    return known.parsed.value();
}

const Phrasebook& PageTemplate::words_for(std::span<const std::string> languages) const {
    return Phrasebook::for_reader(has_words_ ? languages : std::span<const std::string>());
}

std::string PageTemplate::render(const Phrasebook& words,
                                 const std::function<void(Variables)>& fill) const {
    Data page;
    fill(Variables(page));
    std::string out;
    translation(words).render(page, [&](const std::string& piece) { out += piece; });
    return out;
}

}  // namespace ds
