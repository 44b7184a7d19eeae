#include "parse/xml.hpp"

#include <expat.h>

#include "base/error.hpp"
#include "base/owner.hpp"
#include "url/url.hpp"

namespace ds {
namespace {

constexpr size_t deepest_element = 256;

// Expat reads no external entity unless it is given a handler for them, and it limits expansion.
class ListingReader {
public:
    std::optional<Content> read(std::string_view text) {
        XML_SetUserData(parser_.get(), this);
        XML_SetElementHandler(parser_.get(), on_start, on_end);
        XML_SetCharacterDataHandler(parser_.get(), on_text);

        const XML_Status status =
            XML_Parse(parser_.get(), text.data(), static_cast<int>(text.size()), 1);
        if (!content_.listing) {
            return std::nullopt;
        }
        if (status != XML_STATUS_OK) {
            fail("malformed XML at line {}: {}", XML_GetCurrentLineNumber(parser_.get()),
                 XML_ErrorString(XML_GetErrorCode(parser_.get())));
        }
        return std::move(content_);
    }

private:
    static void on_start(void* reader, const char* name, const char** attributes) {
        static_cast<ListingReader*>(reader)->start(name, attributes);
    }

    static void on_end(void* reader, const char* /*name*/) {
        static_cast<ListingReader*>(reader)->end();
    }

    static void on_text(void* reader, const char* text, int size) {
        static_cast<ListingReader*>(reader)->text_.append(text, static_cast<size_t>(size));
    }

    void start(std::string_view name, const char** attributes) {
        path_.emplace_back(name.substr(name.find(':') + 1));
        text_.clear();
        if (path_.size() == 1) {
            content_.listing =
                is_one_of(path_[0], {"urlset", "sitemapindex", "rss", "RDF", "feed"});
        }
        if (!content_.listing || path_.size() > deepest_element) {
            XML_StopParser(parser_.get(), XML_FALSE);
        } else if (is_at("entry", "link")) {
            read_atom_link(attributes);
        }
    }

    void read_atom_link(const char** attributes) {
        std::string_view href;
        std::string_view relation = "alternate";
        for (; *attributes != nullptr; attributes += 2) {
            const std::string_view key = attributes[0];
            href = key == "href" ? attributes[1] : href;
            relation = key == "rel" ? attributes[1] : relation;
        }
        if (relation == "alternate") {
            add(href, "");
        }
    }

    void end() {
        if (is_at("url", "loc")) {
            add(text_, rel::listed);
        } else if (is_at("sitemap", "loc")) {
            add(text_, rel::sitemap);
        } else if (is_at("item", "link")) {
            add(text_, "");
        }
        path_.pop_back();
    }

    bool is_at(std::string_view parent, std::string_view name) const {
        return path_.size() >= 2 && path_.back() == name && path_[path_.size() - 2] == parent;
    }

    void add(std::string_view href, std::string_view relation) {
        if (!trim(href).empty()) {
            content_.links.push_back({std::string(trim(href)), relation});
        }
    }

    Owner<XML_ParserStruct, XML_ParserFree> parser_{XML_ParserCreate("UTF-8")};
    Content content_;
    std::vector<std::string> path_;
    std::string text_;
};

}  // namespace

std::optional<Charset> declared_xml_charset(std::string_view bytes) {
    const std::string_view declaration = cut(trim(bytes.substr(0, 1024)), '>').first;
    const size_t at = declaration.find("encoding");
    if (!declaration.starts_with("<?xml") || at == std::string_view::npos) {
        return std::nullopt;
    }
    const auto words = split(declaration.substr(at), " \t\r\n=\"'");
    const auto charset = words.size() > 1 ? find_charset(words[1]) : std::nullopt;
    return charset ? std::optional(as_self_declared(*charset)) : std::nullopt;
}

std::optional<Content> extract_xml_listing(std::string_view text) {
    // Templates often leave a blank line before the declaration, where XML allows none.
    return ListingReader().read(trim(text));
}

Content extract_sitemap(std::string_view text) {
    if (auto content = extract_xml_listing(text)) {
        return std::move(*content);
    }
    Content content{.listing = true};
    for (const std::string_view line : split(text, "\r\n")) {
        if (scheme_of(trim(line)) != Scheme::other) {
            content.links.push_back({std::string(trim(line)), rel::listed});
        }
    }
    if (trim(text).starts_with('<') || content.links.empty()) {
        fail("this is neither an XML sitemap nor a list of URLs");
    }
    return content;
}

}  // namespace ds
