#include "extract/text/xml.hpp"

#include "extract/html/html.hpp"
#include "extract/text/xml_reader.hpp"
#include "text/text_builder.hpp"
#include "url/url.hpp"

namespace ds {
namespace {

class ListingReader : public XmlReader {
public:
    Content content;
    bool doubtful = false;  // true if XML that is not a feed can have the same root element

    bool is_listing() const { return content.listing && (!doubtful || !content.links.empty()); }

private:
    void start(std::string_view name) override {
        text_.clear();
        if (depth() == 1) {
            const auto names_feed = [](const XmlAttribute& one) {
                return contains(one.value, "/rss/") ||
                       find_nocase(one.value, "/atom") != std::string::npos;
            };
            content.listing = is_one_of(name, {"urlset", "sitemapindex", "rss", "RDF", "feed"});
            doubtful =
                is_one_of(name, {"RDF", "feed"}) && std::ranges::none_of(attributes(), names_feed);
        }
        if (!content.listing) {
            return stop();
        }
        begin_base();
        if (name == "item") {
            item_ = {.links_before = content.links.size()};
        } else if (is_at("item", "guid")) {
            item_.permalink_claim = lowered(trim(attribute("isPermaLink")));
        } else if ((is_at("entry", "link") || is_at("item", "link")) &&
                   is_one_of(attribute("rel"), {"", "alternate"})) {
            add(attribute("href"));
        }
    }

    void text(std::string_view piece) override { text_ += piece; }

    void end(std::string_view name) override {
        if (is_at("url", "loc")) {
            add(text_, LinkRel::listed);
        } else if (is_at("sitemap", "loc")) {
            add(text_, LinkRel::sitemap);
        } else if (is_at("item", "link")) {
            add(text_);
        } else if (is_at("item", "guid") && is_permalink(trim(text_))) {
            item_.permalink = text_;
        } else if (name == "item" && content.links.size() == item_.links_before) {
            add(std::exchange(item_.permalink, {}));
        }
        end_base();
    }

    // In RSS a guid is a permalink by default, but many feeds put a bare number there.
    bool is_permalink(std::string_view guid) const {
        return item_.permalink_claim == "true" ||
               (item_.permalink_claim.empty() && traits_of(guid).is_network);
    }

    void begin_base() {
        const auto base = std::ranges::find(attributes(), "xml:base", &XmlAttribute::name);
        if (base != attributes().end()) {
            open_bases_.push_back({depth(), content.nested_bases.size()});
            content.nested_bases.push_back({std::string(base->value), content.links.size()});
        }
    }

    // Drops a base that applies to no link. Such a base is the last in the list, because the bases
    // within it were dropped too.
    void end_base() {
        if (open_bases_.empty() || open_bases_.back().depth != depth()) {
            return;
        }
        NestedBase& base = content.nested_bases[open_bases_.back().index];
        open_bases_.pop_back();
        base.end_link = content.links.size();
        if (base.end_link == base.first_link) {
            content.nested_bases.pop_back();
        }
    }

    bool is_at(std::string_view parent, std::string_view name) const {
        return element() == name && element(1) == parent;
    }

    void add(std::string_view href, LinkRel relation = LinkRel::plain) {
        if (!trim(href).empty()) {
            content.links.push_back({std::string(trim(href)), relation});
        }
    }

    struct Item {
        size_t links_before = 0;
        std::string permalink_claim;
        std::string permalink;
    };
    struct OpenBase {
        size_t depth;
        size_t index;  // in content.nested_bases
    };

    std::string text_;
    Item item_;
    std::vector<OpenBase> open_bases_;
};

// Returns nothing if the XML is not a sitemap or a feed.
std::optional<Content> extract_listing(std::string_view text) {
    ListingReader reader;
    try {
        reader.read_utf8(text);
    } catch (const Unreadable& error) {
        if (reader.is_listing()) {
            throw BrokenListing(error.what());
        }
    }
    return reader.is_listing() ? std::optional(std::move(reader.content)) : std::nullopt;
}

// Also collects the values of attributes, because data files often keep their content there.
class XmlTextReader : public XmlReader {
public:
    Content take() {
        Content content;
        content.add("title", title_);
        content.add("body", body_.take());
        content.add("attributes", attributes_.take());
        return content;
    }

private:
    void start(std::string_view /*name*/) override {
        body_.separate();
        start_ = body_.size();
        for (const auto& [name, value] : attributes()) {
            if (!name.starts_with("xml") && !name.starts_with("xsi:")) {
                attributes_.append(value);
                attributes_.separate();
            }
        }
    }

    void text(std::string_view piece) override { body_.append(piece); }

    void end(std::string_view name) override {
        constexpr size_t deepest_title = 3;
        if (title_.empty() && equals_nocase(name, "title") && depth() <= deepest_title) {
            title_ = body_.since(start_);
        }
        body_.separate();
    }

    TextBuilder body_;
    TextBuilder attributes_;
    std::string title_;
    size_t start_ = 0;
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

// Templates often leave a blank line before the declaration, where XML allows none.
Content extract_xml(std::string_view text) {
    if (auto listing = extract_listing(trim(text))) {
        return std::move(*listing);
    }
    XmlTextReader reader;
    try {
        reader.read_utf8(trim(text));
        return reader.take();
    } catch (const Unreadable& error) {
        // Fall back on the HTML tokenizer, which accepts any markup.
        return {.fields = extract_xhtml(text, whole_page).fields, .warnings = {error.what()}};
    }
}

Content extract_sitemap(std::string_view text) {
    if (auto content = extract_listing(trim(text))) {
        return std::move(*content);
    }
    Content content{.listing = true};
    for (const std::string_view line : split(text, "\r\n")) {
        if (scheme_of(trim(line)) != Scheme::other) {
            content.links.push_back({std::string(trim(line)), LinkRel::listed});
        }
    }
    if (trim(text).starts_with('<') || content.links.empty()) {
        throw BrokenListing("this is neither an XML sitemap nor a list of URLs");
    }
    return content;
}

}  // namespace ds
