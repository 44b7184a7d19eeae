#include "extract/html/html.hpp"

#include "base/utf8.hpp"
#include "extract/html/elements.hpp"
#include "extract/html/head.hpp"
#include "extract/html/tokenizer.hpp"
#include "text/text_builder.hpp"

namespace ds {
namespace {

using html::Element;
using html::Layout;
using html::Role;
using html::State;
using html::TokenKind;

constexpr size_t longest_link_text = 200;
constexpr size_t longest_heading = 1000;
constexpr size_t longest_id = 500;

enum class Dialect { html, xhtml };

// A stretch of the page that lasts as long as the element that began it is open.
struct Region {
    size_t depth = 0;  // the depth of that element; 0 outside such a region
    size_t start = 0;  // the size of the text when the region began

    explicit operator bool() const { return depth != 0; }
};

class Extractor {
public:
    Extractor(std::string_view text, Dialect dialect) : tokens_(text), dialect_(dialect) {}

    Content run() {
        for (TokenKind kind = tokens_.next(); kind != TokenKind::end; kind = tokens_.next()) {
            if (kind == TokenKind::text) {
                add_text(tokens_.data());
            } else if (kind == TokenKind::start_tag) {
                start(html::find_element(tokens_.data()));
            } else if (kind == TokenKind::end_tag) {
                end(html::find_element(tokens_.data()));
            }
        }
        return finish();
    }

private:
    void add_text(std::string_view text) {
        if (title_) {
            title_text_.append(text);
        } else if (!unshown_ && !template_) {
            body_.append(text);
        }
    }

    void start(Element element) {
        if (foreign_) {
            leave_foreign_for(element);
        }
        if ((element.layout == Layout::item && open_.is_innermost(element)) ||
            (element.role == Role::anchor && anchor_)) {
            end(element);
        }
        if (element.layout != Layout::phrase && element.layout != Layout::marker) {
            body_.separate();
        }

        const bool closes_itself =
            tokens_.self_closing() &&
            (foreign_ || dialect_ == Dialect::xhtml || element.role == Role::foreign);
        const bool has_content =
            element.layout != Layout::empty && element.layout != Layout::marker && !closes_itself;
        if (has_content) {
            open_.open(element);
            begin_regions(element);
        }
        if (!tokens_.attributes().empty() && !template_) {
            note_id(element);
        }
        if (element.role != Role::plain && !template_) {
            read_attributes(element, has_content);
        }
    }

    // A heading's anchor is its own id, an id within it, or an id that stands just before it.
    void note_id(Element element) {
        const html::Attribute* id = tokens_.find("id");
        id = id == nullptr && element.role == Role::anchor ? tokens_.find("name") : id;
        if (id == nullptr || id->raw_value.empty() || id->raw_value.size() > longest_id) {
            return;
        }
        if (!heading_) {
            last_id_ = {*id, body_.size()};
        } else if (!heading_id_) {
            heading_id_ = *id;
        }
    }

    void end(Element element) {
        // Any heading's end tag closes any heading.
        if (element.role == Role::heading && heading_ && !template_) {
            open_.close_down_to(heading_.depth - 1);
        } else {
            open_.close(element);
        }
        if (open_.depth() < deepest_region_) {
            end_regions();
        }
        if (element.layout != Layout::phrase && element.layout != Layout::marker) {
            body_.separate();
        }
    }

    // An unclosed <svg> ends at the next paragraph, unless the paragraph is in a foreignObject.
    void leave_foreign_for(Element element) {
        const std::string_view name = tokens_.data();
        if (name == "foreignobject" || name == "annotation-xml") {
            foreign_holds_html_ = true;
        } else if (!foreign_holds_html_ &&
                   (element.role == Role::heading ||
                    is_one_of(name, {"p", "div", "table", "ul", "ol", "br"}))) {
            open_.close_down_to(foreign_.depth - 1);
            end_regions();
        }
    }

    void begin(Region& region) {
        if (!region) {
            region = {open_.depth(), body_.size()};
            deepest_region_ = open_.depth();
        }
    }

    void begin_raw(State state, Region* region) {
        if (!foreign_ || foreign_holds_html_) {
            tokens_.enter(state, tokens_.data());
        }
        if (region != nullptr) {
            begin(*region);
        }
    }

    void begin_regions(Element element) {
        switch (element.role) {
        case Role::script:
            content_.has_script = true;
            return begin_raw(State::script, &unshown_);
        case Role::iframe:
        case Role::unshown_rawtext:
            return begin_raw(State::rawtext, &unshown_);
        case Role::shown_rawtext:
            return begin_raw(State::rawtext, nullptr);
        case Role::textarea:
            return begin_raw(State::rcdata, nullptr);
        case Role::plaintext:
            return begin_raw(State::plaintext, nullptr);
        case Role::title:
            return begin_raw(State::rcdata,
                             foreign_ || template_ || title_text_.size() > 0 ? &unshown_ : &title_);
        case Role::template_content:
            return begin(template_);
        case Role::heading:
            heading_level_ = heading_ ? heading_level_ : tokens_.data().back();
            return begin(heading_);
        case Role::annotation:
            return begin(unshown_);
        case Role::foreign:
            tokens_.allow_cdata(true);
            return begin(foreign_);
        default:
            if (element.layout != Layout::phrase) {
                mind_navigation(element);
            }
        }
    }

    void mind_navigation(Element element) {
        const html::Attribute* attribute = tokens_.find("role");
        const std::string_view role = attribute == nullptr ? "" : trim(attribute->raw_value);
        if (element.role == Role::navigation || equals_nocase(role, "navigation")) {
            begin(navigation_);
        } else if (navigation_ && (element.role == Role::main || equals_nocase(role, "main"))) {
            end_navigation();
        }
    }

    void end_regions() {
        const auto ended = [&](const Region& region) { return region.depth > open_.depth(); };
        if (ended(anchor_)) {
            end_anchor();
        }
        if (ended(heading_)) {
            end_heading();
        }
        if (ended(navigation_)) {
            // Navigation that stays open until the end of the page lacks its end tag. It then
            // contains the page's content, so its text is kept.
            if (!is_one_of(tokens_.data(), {"body", "html"})) {
                end_navigation();
            }
            navigation_ = {};
        }
        if (ended(foreign_)) {
            foreign_holds_html_ = false;
            tokens_.allow_cdata(false);
        }

        deepest_region_ = 0;
        for (Region* region :
             {&title_, &unshown_, &template_, &foreign_, &navigation_, &heading_, &anchor_}) {
            *region = ended(*region) ? Region() : *region;
            deepest_region_ = std::max(deepest_region_, region->depth);
        }
    }

    void end_anchor() {
        content_.links[anchor_link_].text =
            trim(utf8_prefix(body_.since(anchor_.start), longest_link_text));
        anchor_ = {};
    }

    void end_heading() {
        std::string_view text = body_.since(heading_.start);
        for (const std::string_view permalink : {"¶", " #"}) {
            text = trim(
                text.substr(0, text.size() - (text.ends_with(permalink) ? permalink.size() : 0)));
        }
        if (!text.empty() && !navigation_) {
            headings_.emplace_back(utf8_prefix(text, longest_heading));
            content_.levels += heading_level_;
            if (!heading_id_ && last_id_ && last_id_->at + 1 >= heading_.start) {
                heading_id_ = last_id_->attribute;
            }
            if (heading_id_) {
                content_.anchors.push_back({heading_.start, heading_id_->value()});
            }
        }
        heading_id_.reset();
        heading_ = {};
    }

    void end_navigation() {
        body_.cut_back_to(navigation_.start);
        last_id_.reset();
        navigation_ = {};
    }

    void read_attributes(Element element, bool has_content) {
        switch (element.role) {
        case Role::anchor:
            if (add_link("href") && has_content) {
                anchor_link_ = content_.links.size() - 1;
                begin(anchor_);
            }
            break;
        case Role::frame:
        case Role::iframe:
            add_link("src");
            break;
        case Role::base:
            if (content_.base.empty()) {
                content_.base = tokens_.attribute("href").value_or("");
            }
            break;
        case Role::root:
            if (content_.lang.empty()) {
                content_.lang =
                    tokens_.attribute("lang").value_or(tokens_.attribute("xml:lang").value_or(""));
            }
            break;
        case Role::input:
            content_.signin |= equals_nocase(tokens_.attribute("type").value_or(""), "password");
            break;
        case Role::link:
            html::read_link_element(tokens_, content_);
            break;
        case Role::meta:
            // Ignore http-equiv within <noscript>. Sites use it to redirect browsers without
            // scripts away from pages that are perfectly readable.
            if (!open_.has(html::find_element("noscript")) ||
                tokens_.find("http-equiv") == nullptr) {
                html::read_meta_element(tokens_, content_);
            }
            break;
        default:
            break;
        }
    }

    bool add_link(std::string_view attribute) {
        const html::Attribute* href = tokens_.find(attribute);
        if (href == nullptr || href->raw_value.starts_with('#')) {
            return false;
        }
        const html::Attribute* relation = tokens_.find("rel");
        const bool nofollow = relation != nullptr &&
                              find_nocase(relation->raw_value, "nofollow") != std::string::npos;
        content_.links.push_back({href->value(), nofollow ? LinkRel::nofollow : LinkRel::plain});
        return true;
    }

    Content finish() {
        navigation_ = {};
        open_.close_down_to(0);
        end_regions();

        Fields fields;
        if (std::string title = title_text_.take(); !title.empty()) {
            add_value(fields, "title", std::move(title));
        }
        if (!headings_.empty()) {
            fields.push_back({"headings", std::move(headings_), true});
        }
        add_value(fields, "body", body_.take());
        std::ranges::move(content_.fields, std::back_inserter(fields));
        content_.fields = std::move(fields);
        return std::move(content_);
    }

    html::Tokenizer tokens_;
    Dialect dialect_;
    html::OpenElements open_;
    Content content_;
    TextBuilder body_;
    TextBuilder title_text_;
    std::vector<std::string> headings_;

    struct PlacedId {
        html::Attribute attribute;
        size_t at;
    };
    std::optional<PlacedId> last_id_;
    std::optional<html::Attribute> heading_id_;

    Region title_;
    Region unshown_;
    Region template_;
    Region foreign_;
    Region navigation_;
    Region heading_;
    Region anchor_;
    size_t deepest_region_ = 0;
    size_t anchor_link_ = 0;
    char heading_level_ = '1';
    bool foreign_holds_html_ = false;
};

}  // namespace

Content extract_html(std::string_view text) {
    return Extractor(text, Dialect::html).run();
}

Content extract_xhtml(std::string_view text) {
    return Extractor(text, Dialect::xhtml).run();
}

}  // namespace ds
