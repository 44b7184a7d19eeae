#include "scope/actions.hpp"

#include "url/percent.hpp"
#include "url/url.hpp"

namespace ds {
namespace {

// Returns the text in lower case, without the marks that join words.
std::string joined_words(std::string_view text) {
    std::string word = lowered(trim(text));
    std::erase_if(word, [](char c) { return contains(" -_+[]", {&c, 1}); });
    return word;
}

bool is_change_verb(std::string_view word) {
    return is_one_of(
        word,
        {"edit",     "delete",    "del",      "remove",      "destroy",    "trash",   "erase",
         "purge",    "revert",    "rollback", "unsubscribe", "bearbeiten", "löschen", "loeschen",
         "modifier", "supprimer", "editar",   "eliminar",    "borrar",     "編集",    "削除"});
}

LinkAction action_named(std::string_view text) {
    const std::string word = joined_words(text);
    if (is_one_of(word, {"logout", "logoff", "signout", "signoff", "userlogout", "dologout",
                         "abmelden", "ausloggen", "déconnexion", "deconnexion", "sedéconnecter",
                         "cerrarsesión", "ログアウト"})) {
        return LinkAction::log_out;
    }
    if (is_one_of(word, {"login", "logon", "signin", "userlogin", "anmelden", "connexion"})) {
        return LinkAction::log_in;
    }
    return is_change_verb(word) ? LinkAction::change : LinkAction::none;
}

// A program's name may add its object to the verb, as in deleteUser.do or post_edit.php.
LinkAction action_of_program(std::string_view name) {
    const std::string word = joined_words(name);
    if (contains(word, "logout") || contains(word, "signout") || contains(word, "logoff")) {
        return LinkAction::log_out;
    }
    for (const std::string_view verb : {"edit", "delete", "remove", "destroy"}) {
        const bool is_other_word = word.starts_with("editor") || word.starts_with("editi") ||
                                   word.starts_with("deleted") || word.ends_with("credit");
        if ((word.starts_with(verb) || word.ends_with(verb)) && !is_other_word) {
            return LinkAction::change;
        }
    }
    return action_named(name);
}

LinkAction action_in_path(std::string_view path, bool has_query) {
    LinkAction found = LinkAction::none;
    const std::vector<std::string_view> segments = split(path, "/");
    for (const std::string_view& segment : segments) {
        const auto [name, ending] = cut(cut(segment, ';').first, '.');
        const bool is_program =
            is_one_of(ending, {"php", "asp", "aspx", "jsp", "do", "action", "cgi", "pl"}) ||
            (has_query && ending.empty() && &segment == &segments.back());
        LinkAction action =
            is_program ? action_of_program(name) : action_named(name.substr(name.rfind(':') + 1));

        // A plain file changes nothing, and wikis start the names of their pages with a capital.
        const bool is_page =
            !is_program && (!ending.empty() || (!name.empty() && is_upper(name.front()) &&
                                                !has_query && &segment == &segments.back()));
        action = action == LinkAction::change && is_page ? LinkAction::none : action;
        found = std::max(found, action);
    }
    return found;
}

LinkAction action_in_query(std::string_view query) {
    LinkAction found = LinkAction::none;
    for (const std::string_view parameter : split(query, "&;")) {
        const auto [name, value] = cut(parameter, '=');
        const std::string key = lowered(name);
        const bool is_verb = key.ends_with("action") ||
                             is_one_of(key, {"do", "a", "act", "cmd", "command", "op", "mode",
                                             "task", "method", "_method", "func"});

        // A wiki may have its functions in a namespace, as in title=Special:UserLogout.
        const LinkAction special = action_named(cut(value, ':').second);
        found = std::max({found, action_named(name),
                          is_verb ? action_of_program(value) : LinkAction::none,
                          special == LinkAction::change ? LinkAction::none : special});
    }
    return found;
}

}  // namespace

LinkAction action_of(std::string_view url, std::string_view link_text) {
    const auto [path, query] = cut(cut(url.substr(origin_of(url).size()), '#').first, '?');
    const LinkAction by_url = std::max(action_in_path(percent_decoded(path), !query.empty()),
                                       action_in_query(percent_decoded(query)));

    // A page may be called "Delete", and its URL then says so too.
    const LinkAction by_text = action_named(link_text);
    const bool is_title = by_text == LinkAction::change &&
                          find_nocase(percent_decoded(url), trim(link_text)) != std::string::npos;
    return std::max(by_url, is_title ? LinkAction::none : by_text);
}

std::optional<Reason> action_refusal(std::string_view url, const SourceSettings& settings) {
    if (!traits_of(url).is_web_site || !settings.credentials.identify_to(url)) {
        return std::nullopt;
    }
    const LinkAction action = action_of(url);
    if (action < LinkAction::log_out) {
        return std::nullopt;
    }
    return because(
        code::action,
        fmt::format("the link seems to {}, and ds has a login here; if it is harmless, name it in "
                    "a URL line",
                    action == LinkAction::log_out ? "log out" : "edit or delete something"));
}

}  // namespace ds
