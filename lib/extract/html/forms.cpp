#include "extract/html/forms.hpp"

#include "extract/html/head.hpp"
#include "extract/html/tokenizer.hpp"

namespace ds {
namespace {

class ControlFinder {
public:
    explicit ControlFinder(std::string_view page) : tokens_(page) {}

    PageControls find() {
        for (auto kind = tokens_.next(); kind != html::TokenKind::end; kind = tokens_.next()) {
            if (kind == html::TokenKind::start_tag) {
                open(tokens_.data());
            } else if (kind == html::TokenKind::end_tag && tokens_.data() == "form") {
                in_form_ = false;
            }
        }
        return std::move(controls_);
    }

private:
    std::string attribute(std::string_view name) const {
        return tokens_.attribute(name).value_or("");
    }
    bool has(std::string_view name) const { return tokens_.find(name) != nullptr; }

    void open(std::string_view element) {
        if (element == "a") {
            controls_.targets.push_back(attribute("href"));
        } else if (element == "base") {
            controls_.base = attribute("href");
        } else if (element == "meta" && equals_nocase(attribute("http-equiv"), "refresh")) {
            const auto link = html::refresh_link(attribute("content"));
            controls_.redirect = link ? link->href : "";
        } else if (element == "form") {
            controls_.targets.push_back(attribute("action"));
            controls_.forms.push_back({attribute("action")});
            in_form_ = true;
            has_button_ = false;
            select_.reset();
        } else if (element == "script") {
            tokens_.enter(html::State::script, "script");
        } else if (in_form_ && !has("disabled")) {
            add_control(element, controls_.forms.back().fields);
        }
    }

    void add_control(std::string_view element, std::vector<FormField>& fields) {
        using Kind = FormField::Kind;
        if (element == "option" && select_ &&
            (has("selected") || !std::exchange(has_option_, true))) {
            fields[*select_].value = attribute("value");
            has_option_ = true;
        }
        if (!is_one_of(element, {"input", "button", "select"})) {
            return;
        }

        const std::string given = lowered(attribute("type"));
        const std::string type = !given.empty()        ? given
                                 : element == "button" ? "submit"
                                 : element == "input"  ? "text"
                                                       : "select";
        const bool is_choice = is_one_of(type, {"checkbox", "radio"});
        const bool is_sent = type == "submit" ? !std::exchange(has_button_, true)
                             : is_choice      ? has("checked")
                                         : !is_one_of(type, {"button", "reset", "image", "file"});
        select_.reset();
        if (is_sent && !attribute("name").empty()) {
            select_ = type == "select" ? std::optional(fields.size()) : std::nullopt;
            has_option_ = false;
            fields.push_back({attribute("name"),
                              tokens_.attribute("value").value_or(is_choice ? "on" : ""),
                              type == "password"                   ? Kind::password
                              : is_one_of(type, {"text", "email"}) ? Kind::text
                                                                   : Kind::other});
        }
    }

    html::Tokenizer tokens_;
    PageControls controls_;
    bool in_form_ = false;
    bool has_button_ = false;
    bool has_option_ = false;
    std::optional<size_t> select_;  // the field of the list whose options are being read
};

}  // namespace

const FormField* Form::first(FormField::Kind kind) const {
    const auto found = std::ranges::find(fields, kind, &FormField::kind);
    return found == fields.end() ? nullptr : &*found;
}

PageControls find_controls(std::string_view page) {
    return ControlFinder(page).find();
}

}  // namespace ds
