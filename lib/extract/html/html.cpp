#include "extract/html/html.hpp"

#include "base/utf8.hpp"
#include "extract/html/flow.hpp"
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

constexpr uint64_t body_key = html::name_key("body");

enum class Dialect { html, xhtml };

// A stretch of the page that lasts as long as the element that began it is open.
struct Region {
    size_t depth = 0;  // the depth of that element; 0 outside such a region
    size_t start = 0;  // the size of the text when the region began

    explicit operator bool() const { return depth != 0; }
};

// Manuals put such a sign after each heading, as a link to that heading.
bool is_permalink_sign(std::string_view text) {
    return text.size() <= 8 && is_one_of(trim(text), {"¶", "#", "§", "🔗", "\uF0C1", "\u200B"});
}

class Extractor {
public:
    Extractor(std::string_view text, Dialect dialect, const PageRules& rules)
        : tokens_(text), dialect_(dialect), divided_(rules.divided), flow_(rules) {
        flow_.text().reserve_for(text.size());
    }

    Content run() {
        for (TokenKind kind = tokens_.next(); kind != TokenKind::end; kind = tokens_.next()) {
            if (kind == TokenKind::text) {
                add_text(tokens_.data());
            } else if (kind == TokenKind::start_tag) {
                start(html::find_element(tokens_.key()));
            } else if (kind == TokenKind::end_tag) {
                end(html::find_element(tokens_.key()));
            } else if (const auto starts = html::starts_unwanted_text(tokens_.data())) {
                flow_.text().set_unwanted(*starts);
            }
        }
        return finish();
    }

private:
    void add_text(std::string_view text) {
        if (title_) {
            title_text_.append(text);
        } else if (ruby_ && !unshown_) {
            ruby_text_.append(text);
        } else if (is_shown() && !(inner_link_ && is_permalink_sign(text))) {
            flow_.add_text(text, anchor_ || inner_link_ ? links_seen_ : 0);
        }
    }

    bool is_shown() const { return !unshown_ && !template_ && !ruby_; }

    void start(Element element) {
        if (foreign_) {
            leave_foreign_for(element);
        }
        if (element.role == Role::anchor && (anchor_ || inner_link_)) {
            end(element);
        } else if (element.layout == Layout::block && is_shown()) {
            if (const size_t depth = flow_.depth_ended_by(element); depth != 0) {
                close_down_to(depth - 1);
            }
        }

        const bool closes_itself =
            tokens_.self_closing() &&
            (foreign_ || dialect_ == Dialect::xhtml || element.role == Role::foreign);
        const bool has_content =
            element.layout != Layout::empty && element.layout != Layout::marker && !closes_itself;
        if (has_content) {
            open_.open(element);
            if (element.role != Role::plain) {
                begin_regions(element);
            }
        }
        if (is_shown()) {
            flow_.start(element, tokens_, has_content ? open_.depth() : 0);
        }
        if (element.role != Role::plain && !template_) {
            read_attributes(element, has_content);
        }
    }

    void end(Element element) {
        // Any heading's end tag closes any heading.
        if (element.role == Role::heading && flow_.heading_depth() != 0 && !template_) {
            open_.close_down_to(flow_.heading_depth() - 1);
        } else if (tokens_.key() == body_key || element.role == Role::root) {
            // A browser keeps everything open here, in case more text follows.
            return flow_.text().prose().paragraph();
        } else {
            open_.close(element);
        }
        if (open_.depth() < deepest_region_) {
            end_regions();
        }
        if (is_shown()) {
            flow_.end(element, open_.depth());
        }
    }

    void close_down_to(size_t depth) {
        open_.close_down_to(depth);
        end_regions();
        flow_.close_down_to(depth);
    }

    // An unclosed <svg> ends at the next paragraph, unless the paragraph is in a foreignObject.
    void leave_foreign_for(Element element) {
        const std::string_view name = tokens_.data();
        if (name == "foreignobject" || name == "annotation-xml") {
            foreign_holds_html_ = true;
        } else if (!foreign_holds_html_ &&
                   (element.role == Role::heading ||
                    is_one_of(name, {"p", "div", "table", "ul", "ol", "br"}))) {
            close_down_to(foreign_.depth - 1);
        }
    }

    void begin(Region& region) {
        if (!region) {
            region = {open_.depth(), flow_.text().prose().size()};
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
        case Role::annotation:
            ruby_text_.separate();
            return begin(template_ ? unshown_ : ruby_);
        case Role::foreign:
            tokens_.allow_cdata(true);
            return begin(foreign_);
        default:
            break;
        }
    }

    void end_regions() {
        const auto ended = [&](const Region& region) { return region.depth > open_.depth(); };
        if (ended(anchor_)) {
            end_anchor();
        }
        if (ended(foreign_)) {
            foreign_holds_html_ = false;
            tokens_.allow_cdata(false);
        }

        deepest_region_ = 0;
        for (Region* region :
             {&title_, &unshown_, &template_, &foreign_, &anchor_, &inner_link_, &ruby_}) {
            *region = ended(*region) ? Region() : *region;
            deepest_region_ = std::max(deepest_region_, region->depth);
        }
    }

    void end_anchor() {
        content_.links[anchor_link_].text =
            trim(utf8_prefix(flow_.text().prose().since(anchor_.start), longest_link_text));
        if (!content_.links[anchor_link_].text.empty()) {
            flow_.text().end_link(anchor_link_);
        }
        anchor_ = {};
    }

    void read_attributes(Element element, bool has_content) {
        switch (element.role) {
        case Role::anchor:
            return read_anchor(has_content);
        case Role::embedded:
        case Role::iframe:
            add_link(tokens_.find("src"));
            break;
        case Role::object:
            add_link(tokens_.find("data"));
            break;
        case Role::image:
            return read_description();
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
            if (!open_.has(html::find_element(html::name_key("noscript"))) ||
                tokens_.find("http-equiv") == nullptr) {
                html::read_meta_element(tokens_, content_);
            }
            break;
        default:
            break;
        }
    }

    void read_anchor(bool has_content) {
        ++links_seen_;
        const html::Attribute* href = tokens_.find("href");
        if (add_link(href) && has_content) {
            anchor_link_ = content_.links.size() - 1;
            begin(anchor_);
        } else if (!has_content) {
            read_description();
        } else if (href != nullptr) {
            begin(inner_link_);
        }
    }

    void read_description() {
        if (const html::Attribute* alt = tokens_.find("alt"); alt != nullptr && is_shown()) {
            flow_.text().add_description(alt->raw_value);
        }
    }

    bool add_link(const html::Attribute* href) {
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
        flow_.close_down_to(0, true);
        close_down_to(0);

        Fields meta = std::exchange(content_.fields, {});
        content_.add("title", title_text_.view());
        flow_.text().move_to(content_, divided_);
        content_.add("ruby", ruby_text_.view());
        std::ranges::move(meta, std::back_inserter(content_.fields));
        if (divided_) {
            content_.mend_title();
        }
        return std::move(content_);
    }

    html::Tokenizer tokens_;
    Dialect dialect_;
    bool divided_;
    html::OpenElements open_;
    html::Flow flow_;
    Content content_;
    TextBuilder title_text_;
    TextBuilder ruby_text_;

    Region title_;
    Region unshown_;
    Region template_;
    Region foreign_;
    Region ruby_;
    Region anchor_;
    Region inner_link_;  // a link to a place in this page
    size_t deepest_region_ = 0;
    size_t anchor_link_ = 0;
    size_t links_seen_ = 0;
    bool foreign_holds_html_ = false;
};

}  // namespace

Content extract_html(std::string_view text, const PageRules& rules) {
    return Extractor(text, Dialect::html, rules).run();
}

Content extract_xhtml(std::string_view text, const PageRules& rules) {
    return Extractor(text, Dialect::xhtml, rules).run();
}

}  // namespace ds
