#include "config/login_lines.hpp"

#include "url/identity.hpp"
#include "url/url.hpp"

namespace ds {

// Kerberos takes its ticket from the environment, and libcurl wants an empty login for that.
void read_negotiate(Arguments& a, SourceSettings& settings) {
    const bool wanted = a.left() == 0 || a.yes_or_no();
    settings.credentials.login =
        wanted ? std::optional(Secret{":", a.folder(), a.where()}) : std::nullopt;
    settings.credentials.scheme = AuthScheme::negotiate;
}

void read_form_login(Arguments& a, SourceSettings& settings) {
    std::vector<FormLogin>& forms = settings.credentials.forms;
    if (a.left() == 0) {
        return forms.clear();
    }
    FormLogin form{.url = normalise(a.word()).value_or(""), .where = a.where()};
    if (!traits_of(form.url).is_web_site) {
        a.reject("the first argument must be the address of the page with the login form");
    }
    do {
        const std::string field = a.word();
        const auto [name, value] = cut(field, '=');
        if (name.empty() || name == field) {
            a.reject(
                "each field is a name, an equals sign and a value; a field with a space needs "
                "quotes around all of it");
        }
        form.fields.emplace_back(name, Secret{std::string(value), a.folder(), a.where()});
    } while (a.left() > 0);

    std::erase_if(forms, [&](const FormLogin& earlier) {
        return origin_of(earlier.url) == origin_of(form.url);
    });
    forms.push_back(std::move(form));
}

// A header replaces an earlier one of the same name.
void read_header(Arguments& a, SourceSettings& settings) {
    std::vector<Secret>& headers = settings.credentials.headers;
    const auto header = a.secret_phrase();
    if (!header) {
        headers.clear();
        return;
    }
    const auto [name, value] = cut(header->text, ':');
    if (name.empty() || name.size() == header->text.size() || contains(name, " ")) {
        a.reject("a header is a name, a colon and a value");
    }
    if (equals_nocase(name, "User-Agent")) {
        settings.user_agent = trim(value);
        return;
    }
    std::erase_if(headers, [&header](const Secret& earlier) {
        return equals_nocase(cut(earlier.text, ':').first, cut(header->text, ':').first);
    });
    headers.push_back(*header);
}

void read_client_certificate(Arguments& a, SourceSettings& settings) {
    settings.credentials.client_certificate = a.path();
    settings.credentials.client_key = a.path();
    settings.credentials.key_password = a.secret();
}

}  // namespace ds
