#include "archie/mail_session.hpp"

#include <map>

#include "archie/layout.hpp"
#include "archie/site_list.hpp"
#include "base/hash.hpp"
#include "base/log.hpp"
#include "base/utf8.hpp"
#include "text/text_builder.hpp"

namespace ds {
namespace {

constexpr size_t most_commands = 50;
constexpr size_t most_mailed_hits = 1000;

constexpr std::string_view help_text =
    R"(This server finds files on FTP sites by their names. Write one command a line,
in the subject or the text:

  find PATTERN        look for a file or a directory (also: prog)
  list [REGEX]        show the sites
  set NAME VALUE      change a variable; unset NAME and show go with it
  path ADDRESS        send the reply there
  help                show this text
  quit                read no further

  password SECRET     allow the next two commands
  addnewsite HOST     add a site
  delsite HOST        remove a site

The variables:

  search              sub, subcase, exact, regex, exact_sub, exact_subcase or
                      exact_regex
  output_format       verbose, terse or machine
  sortby              none, filename, hostname, size or time; rsize and the like
                      reverse it
  maxhits             up to 1000; also maxmatch for names, maxhitspm for each
  match_domain        endings of hosts, with colons between
  match_path          parts of directories, with colons between
)";

enum class Verb {
    find,
    prog,
    list,
    set,
    unset,
    show,
    path,
    help,
    quit,
    password,
    addnewsite,
    delsite
};
constexpr auto verb_names = names_for<Verb>("find", "prog", "list", "set", "unset", "show", "path",
                                            "help", "quit", "password", "addnewsite", "delsite");

struct MailCommand {
    Verb verb;
    std::string argument;
};

std::optional<MailCommand> command_on(std::string_view line) {
    const std::string text = collapse_spaces(line);
    const auto [word, rest] = cut(text, ' ');
    const auto verb = verb_names.find(word);
    if (!verb) {
        return std::nullopt;
    }
    // A search pattern keeps its spacing, because a file name may have two spaces in a row.
    const bool searches = *verb <= Verb::prog && line.starts_with(word);
    return MailCommand{*verb, std::string(searches ? trim(line.substr(word.size())) : rest)};
}

std::string unquoted(const std::string& text) {
    const std::string plain = replaced(replaced(text, "“", "\""), "”", "\"");
    return plain.size() > 2 && plain.front() == '"' && plain.back() == '"'
               ? plain.substr(1, plain.size() - 2)
               : text;
}

class MailSession {
public:
    MailSession(Letter& letter, const Store& store, const Config& config)
        : letter_(letter), store_(store), config_(config) {}

    std::string answer() {
        std::vector<MailCommand> commands = read_commands();
        // The password applies to the whole message, because a command in the subject comes before
        // any password line in the text.
        for (const MailCommand& command : commands) {
            secret_ = command.verb == Verb::password && !secret_ ? command.argument : secret_;
        }
        std::erase_if(commands,
                      [](const MailCommand& command) { return command.verb == Verb::password; });
        if (commands.empty()) {
            return fmt::format("No command was found in your message.\n\n{}", help_text);
        }
        for (MailCommand& command :
             std::span(commands).first(std::min(commands.size(), most_commands))) {
            carry_out(command);
        }
        out_ += commands.size() > most_commands
                    ? fmt::format("Only the first {} commands are carried out.\n", most_commands)
                    : "";
        return std::move(out_);
    }

private:
    std::vector<MailCommand> read_commands() {
        std::vector<MailCommand> commands;
        if (auto command = command_on(letter_.subject)) {
            letter_.subject = command->verb < Verb::password
                                  ? letter_.subject
                                  : std::string(verb_names[command->verb]);
            commands.push_back(std::move(*command));
        }
        for (const std::string& line : letter_.lines) {
            if (auto command = command_on(line)) {
                commands.push_back(std::move(*command));
            }
        }
        commands.erase(std::ranges::find(commands, Verb::quit, &MailCommand::verb), commands.end());
        return commands;
    }

    void carry_out(MailCommand& command) {
        // addnewsite and delsite also accept the secret as a second word, after the host.
        if (const auto [host, secret] = cut(command.argument, ' ');
            command.verb > Verb::password && !secret.empty()) {
            secret_ = secret_.value_or(std::string(secret));
            command.argument.resize(host.size());
        }
        out_ += printable(trim(fmt::format(">> {} {}", verb_names[command.verb],
                                           utf8_prefix(command.argument, 200)))) +
                "\n";
        try {
            obey(command.verb, command.argument);
        } catch (const Error& error) {
            // Do not reveal the path of the store to the sender.
            out_ += printable(replaced(error.what(), store_.folder().string(), "the store")) + "\n";
        }
        out_ += '\n';
    }

    void obey(Verb verb, const std::string& argument) {
        const auto [name, value] = cut(argument, ' ');
        switch (verb) {
        case Verb::find:
        case Verb::prog:
            return find(unquoted(argument));
        case Verb::list:
            return list(argument);
        case Verb::set:
            return set(lowered(name), std::string(value));
        case Verb::unset:
            variables_.erase(lowered(name));
            return;
        case Verb::show:
            for (const auto& [variable, setting] : variables_) {
                out_ += fmt::format("{} is {}\n", variable, printable(setting));
            }
            return;
        case Verb::path:
            if (address_in(argument).empty()) {
                fail("path needs a mail address");
            }
            letter_.reply_to = address_in(argument);
            return;
        case Verb::addnewsite:
        case Verb::delsite:
            return change_list(verb, argument);
        default:
            out_ += help_text;
        }
    }

    static void apply(std::string_view name, std::string_view value, NameSearch& search,
                      NameLayout& layout) {
        if (name != "output_format") {
            return search.set(name, value);
        }
        layout = name_layout_names.find(value).value_or(NameLayout::json);
        if (layout == NameLayout::json) {
            fail("output_format must be verbose, terse or machine");
        }
    }

    void set(const std::string& name, const std::string& value) {
        NameSearch search;
        NameLayout layout{};
        apply(name, value, search, layout);
        if (search.most_hits > most_mailed_hits) {
            fail("maxhits must be at most {}", most_mailed_hits);
        }
        variables_[name] = value;
    }

    void find(std::string pattern) {
        NameSearch search{std::move(pattern)};
        NameLayout layout = NameLayout::verbose;
        for (const auto& [name, value] : variables_) {
            apply(name, value, search, layout);
        }
        search.most_hits = search.most_hits == 0 ? most_mailed_hits : search.most_hits;

        NameFormatter formatter(layout);
        const size_t count = NameFinder(store_, {}).find(search, [&](const NameHit& hit) {
            formatter.format(hit, out_);
            out_ += '\n';
        });
        out_ += count == 0 ? std::string(no_names_found) + "\n" : "";
    }

    void list(const std::string& expression) {
        const Pattern pattern(expression, {Syntax::regex}, {"the pattern"});
        const NameFinder finder(store_, {});
        const size_t before = out_.size();
        for (const FtpSite& site : finder.sites()) {
            out_ += pattern.matches(site.host) ? describe_site(site) + "\n" : "";
        }
        out_ += out_.size() == before ? "# No sites were found.\n" : "";
    }

    // A From line can be forged, so only the secret allows a change. Comparing digests keeps the
    // time of the comparison from revealing anything about the secret.
    void require_secret() const {
        std::string known;
        try {
            known = config_.site_secret ? collapse_spaces(config_.site_secret->reveal()) : "";
        } catch (const Error& error) {
            log_error(error.what());
        }
        if (known.empty()) {
            fail("refused: this server's list cannot be changed by mail");
        }
        if (digest_of(known) != digest_of(secret_.value_or(""))) {
            fail(
                "refused: changing the list needs a line \"password SECRET\" with the right "
                "secret");
        }
    }

    void change_list(Verb verb, const std::string& host) {
        require_secret();
        SiteList sites(store_, config_);
        if (verb == Verb::delsite) {
            sites.remove(host);
            out_ += "removed\n";
        } else {
            const FtpSite site = sites.add(host, {.mailed = true});
            out_ += fmt::format("added {}: {}\n", site.host, describe_counts(site));
        }
    }

    Letter& letter_;
    const Store& store_;
    const Config& config_;
    std::map<std::string, std::string> variables_;
    std::optional<std::string> secret_;
    std::string out_;
};

}  // namespace

std::string answer_letter(Letter& letter, const Store& store, const Config& config) {
    return MailSession(letter, store, config).answer();
}

}  // namespace ds
