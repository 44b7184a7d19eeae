#include "source/web/form_login.hpp"

#include "extract/html/forms.hpp"
#include "scope/actions.hpp"
#include "url/identity.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

constexpr size_t most_login_redirects = 10;
constexpr size_t largest_login_page = size_t{8} << 20;

using FieldKind = FormField::Kind;

PageControls controls_of(const Response& response) {
    const std::string_view type = first_value(response.headers, "content-type");
    return type.empty() || contains(type, "html") ? find_controls(response.body) : PageControls();
}

bool links_to(const PageControls& page, LinkAction action) {
    return std::ranges::any_of(page.targets,
                               [&](const std::string& url) { return action_of(url) == action; });
}

bool asks_for(const PageControls& page, std::string_view password_field) {
    return std::ranges::any_of(page.forms, [&](const Form& form) {
        const FormField* password = form.first(FieldKind::password);
        return password != nullptr && password->name == password_field;
    });
}

// A form to sign up asks for the password twice, so the one with the fewest passwords is chosen.
const Form* choose_form(const PageControls& page, const FormLogin& login) {
    const auto merit = [&](const Form& form) {
        const auto passwords =
            std::ranges::count(form.fields, FieldKind::password, &FormField::kind);
        const auto named = std::ranges::count_if(login.fields, [&](const auto& given) {
            return std::ranges::count(form.fields, given.first, &FormField::name) > 0;
        });
        return std::tuple(passwords > 0, named, -passwords);
    };
    const auto best = std::ranges::max_element(page.forms, {}, merit);
    return best != page.forms.end() && best->first(FieldKind::password) != nullptr ? &*best
                                                                                   : nullptr;
}

// "user" and "password" stand for the two usual fields, whatever the form calls them.
std::string filled_in(Form form, const FormLogin& login) {
    for (const auto& [name, secret] : login.fields) {
        auto field = std::ranges::find(form.fields, name, &FormField::name);
        if (field == form.fields.end() && is_one_of(name, {"user", "username", "password"})) {
            field = std::ranges::find(form.fields,
                                      name == "password" ? FieldKind::password : FieldKind::text,
                                      &FormField::kind);
        }
        (field == form.fields.end() ? form.fields.emplace_back(FormField{name}) : *field).value =
            secret.reveal();
    }

    static constexpr EncodeSet form_set(" !\"#$%&'()+,/:;<=>?@[\\]^`{|}~");
    std::vector<std::string> pairs;
    pairs.reserve(form.fields.size());
    for (const FormField& field : form.fields) {
        pairs.push_back(percent_encoded(field.name, form_set) + '=' +
                        percent_encoded(field.value, form_set));
    }
    return join(pairs, "&");
}

constexpr std::string_view refusal_advice =
    "the site refused it; check the user's name and the password";

Response failed_login(const FormLogin& login, std::string_view cause, int64_t code) {
    return {
        .status = code,
        .failure = because(code::login, fmt::format("the login at {} failed: {}", login.url, cause),
                           login.where.text())};
}

class LoginAttempt : public std::enable_shared_from_this<LoginAttempt> {
public:
    LoginAttempt(const FormLogin& login, const Request& like, Get get,
                 std::function<void(LoginResult)> done)
        : login_(login),
          plain_{.settings = like.settings,
                 .limit = largest_login_page,
                 .with_credentials = true,
                 .guard = like.guard},
          get_(std::move(get)),
          done_(std::move(done)) {}

    void ask(const std::string& url, std::optional<PostedForm> form = {}) {
        Request request = plain_;
        request.url = url;
        request.form = std::move(form);
        get_(request, [self = shared_from_this(), request](const Response& response) {
            self->take(request, response);
        });
    }

private:
    bool is_own(std::string_view url) const { return origin_of(url) == origin_of(login_.url); }

    void give_up(std::string_view cause, int64_t code = status::unauthorized) {
        result_.failure = failed_login(login_, cause, code);
        done_(std::move(result_));
    }

    void take(const Request& request, const Response& response) {
        constexpr std::array<int64_t, 2> repeating{307, 308};
        const bool is_sent = !result_.password_field.empty();
        const auto target = response.redirect_from(request.url);
        if (request.form && (target || find_field(response.headers, "set-cookie") != nullptr)) {
            result_.seems_accepted = true;
        }

        if (response.failure) {
            give_up(response.failure->message, response.status);
        } else if (response.status >= status::server_error) {
            give_up(fmt::format("the server answered {}", response.status), response.status);
        } else if (target && is_own(*target) && ++redirects_ <= most_login_redirects) {
            ask(*target,
                std::ranges::count(repeating, response.status) > 0 ? request.form : std::nullopt);
        } else if (is_sent) {
            judge(request, response);
        } else if (target) {
            give_up(fmt::format(
                "it redirects to {}, and the password goes only to the origin that the line names",
                cut(*target, '?').first));
        } else {
            submit(request.url, response);
        }
    }

    void submit(const std::string& url, const Response& response) {
        const PageControls page = controls_of(response);
        const Form* form = choose_form(page, login_);
        if (form == nullptr) {
            return give_up(fmt::format("the page has status {} and no form with a password field",
                                       response.status));
        }
        const auto own = parse_url(url);
        const auto base = parse_url(page.base, &*own);
        const std::string action =
            form->action.empty() ? url
                                 : normalise(form->action, base ? &*base : &*own).value_or("");
        if (!is_own(action)) {
            return give_up(fmt::format(
                "its form goes to {}, and the password goes only to the origin that the line names",
                cut(action, '?').first));
        }
        result_.form_url = url;
        result_.password_field = form->first(FieldKind::password)->name;
        ask(action, PostedForm{filled_in(*form, login_), url});
    }

    // The page that a login leads to may be missing or forbidden, and that is no refusal.
    void judge(const Request& request, const Response& response) {
        const PageControls page = controls_of(response);
        result_.offers_logout = links_to(page, LinkAction::log_out);
        result_.was_refused =
            !result_.offers_logout && (asks_for(page, result_.password_field) ||
                                       (request.form && response.status >= status::client_error));
        if (result_.was_refused) {
            return give_up(refusal_advice);
        }
        done_(std::move(result_));
    }

    const FormLogin& login_;
    Request plain_;
    Get get_;
    std::function<void(LoginResult)> done_;
    LoginResult result_;
    size_t redirects_ = 0;
};

}  // namespace

void log_in(const FormLogin& login, const Request& like, Get get,
            std::function<void(LoginResult)> done) {
    std::make_shared<LoginAttempt>(login, like, std::move(get), std::move(done))->ask(login.url);
}

Response refused_login(const FormLogin& login) {
    return failed_login(login, refusal_advice, status::unauthorized);
}

LoginDoubt doubt_about(const Response& response, std::string_view url, const LoginResult& login) {
    const PageControls page = controls_of(response);
    auto target = response.redirect_from(url);
    if (const auto own = parse_url(url); !target && own && !page.redirect.empty()) {
        target = normalise(page.redirect, &*own);
    }
    if (target) {
        const std::string_view place = cut(*target, '?').first;
        if (action_of(*target) == LinkAction::log_in || place == login.form_url) {
            return LoginDoubt::strong;
        }
        // Some sites send strangers to their front page, and show the form there.
        return place.ends_with('/') && url.starts_with(place) && url != place ? LoginDoubt::slight
                                                                              : LoginDoubt::none;
    }

    if (links_to(page, LinkAction::log_out)) {
        return LoginDoubt::none;
    }
    const bool offers_login = links_to(page, LinkAction::log_in);
    if (asks_for(page, login.password_field) ||
        (offers_login && !login.seems_accepted && !login.offers_logout)) {
        return LoginDoubt::strong;
    }
    const bool is_refused =
        response.status == status::unauthorized || response.status == status::forbidden;
    return is_refused || (login.offers_logout && offers_login) ? LoginDoubt::slight
                                                               : LoginDoubt::none;
}

}  // namespace ds
