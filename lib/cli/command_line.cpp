#include "cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <csignal>

#include "base/log.hpp"
#include "config/load.hpp"

namespace ds {
namespace {

constexpr size_t help_column = 26;

std::string variable(const char* name, std::string_view otherwise = {}) {
    const char* value = std::getenv(name);
    return std::string(value != nullptr && *value != '\0' ? value : otherwise);
}

CLI::Option* repeatable(CLI::Option* option) {
    return option->allow_extra_args(false)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

class HelpFormatter : public CLI::Formatter {
public:
    explicit HelpFormatter(std::string arguments) : arguments_(std::move(arguments)) {
        column_width(help_column);
    }

    std::string make_usage(const CLI::App* /*app*/, std::string name) const override {
        return fmt::format("Usage: {} [OPTIONS]{}{}\n", name, arguments_.empty() ? "" : " ",
                           arguments_);
    }

    std::string make_option_opts(const CLI::Option* option) const override {
        return option->get_type_size() == 0 || option->get_expected_min() == 0
                   ? ""
                   : " " + option->get_type_name();
    }

private:
    std::string arguments_;
};

}  // namespace

Config Context::load_config() const {
    Config config = ds::load_config(config_file, overrides, read_file, store.domain);
    for (const std::string& warning : within_run ? std::vector<std::string>() : config.warnings) {
        warn("{}", warning);
    }
    return config;
}

Config Context::config_of(const Store& other) const {
    Context own = *this;
    own.store = other;
    return own.load_config();
}

std::vector<Store> Context::stores() const {
    std::vector<Store> all;
    for (const std::string& domain : domains.empty() ? stored_domains(store.root) : domains) {
        all.push_back({store.root, domain});
    }
    return all.empty() ? std::vector{store} : all;
}

struct CommandLine::Parser {
    CLI::App app;
    bool takes_domains = false;
    bool takes_arguments = false;
    bool quiet = false;
    bool verbose = false;
    bool takes_addresses = false;
    std::vector<std::string> stores;
    std::string config = variable("DS_CONFIG");
    std::vector<std::string> domains;
    std::vector<std::string> overrides;

    void add_common_options();
    std::vector<std::string> arguments() const;
    std::vector<Path> roots() const;
    Context context() const;
};

void CommandLine::Parser::add_common_options() {
    const auto common = [](CLI::Option* option) { return option->group("Common options"); };
    repeatable(
        common(app.add_option("-d,--store", stores,
                              takes_addresses ? "A store or an index (default: $DS_STORE, or .ds)"
                                              : "The store's folder (default: $DS_STORE, or .ds)")))
        ->type_name("DIR");
    common(app.add_option("-c,--config", config, "The configuration file (default: $DS_CONFIG)"))
        ->type_name("FILE");
    repeatable(common(app.add_option("-o,--option", overrides,
                                     "Add a line of configuration (may be repeated)")))
        ->type_name("LINE");
    repeatable(common(app.add_option("--domain", domains,
                                     takes_domains ? "Use only these domains of the store"
                                                   : "Use this domain of the store")))
        ->type_name("NAME");
    common(app.add_flag("-q,--quiet", quiet, "Print only errors"));
    common(app.add_flag("-v,--verbose", verbose, "Print summaries and each document that fails"));
    common(app.set_help_flag("-h,--help", "Print this help"));
    common(app.set_version_flag("--version", app.get_name() + " " DS_VERSION, "Print the version"));
}

// CLI11 would split a positional argument such as "[a,b]", so the arguments are taken from the
// words that it leaves unparsed.
std::vector<std::string> CommandLine::Parser::arguments() const {
    std::vector<std::string> words;
    bool options_ended = false;
    for (std::string& word : app.remaining()) {
        if (!options_ended && word == "--") {
            options_ended = true;
        } else if (!options_ended && word.size() > 1 && word.starts_with('-')) {
            fail("unknown option {}; see --help{}", word,
                 takes_arguments ? ", or put -- before an argument that starts with -" : "");
        } else if (!takes_arguments) {
            fail(
                "unexpected argument \"{}\"; this tool uses standard input and output, so redirect "
                "a file with < or >",
                word);
        } else {
            words.push_back(std::move(word));
        }
    }
    return words;
}

std::vector<Path> CommandLine::Parser::roots() const {
    std::vector<Path> all(stores.begin(), stores.end());
    if (all.empty()) {
        all.emplace_back(variable("DS_STORE", Store().root.native()));
    }
    all.erase(all.begin(), takes_addresses ? all.begin() : all.end() - 1);
    for (const Path& root : all) {
        const bool is_address =
            contains(root.native(), "://") || starts_with_nocase(root.native(), "opensearch:");
        if (root.empty() || (is_address && !takes_addresses)) {
            fail("-d needs a folder{}",
                 is_address ? "; to keep the index on a cluster, use a DBAddr line" : "");
        }
        if (is_address && !is_cluster_address(root.native())) {
            fail(
                "-d needs a folder, or an address that starts with opensearch:// or "
                "opensearch+https://");
        }
    }
    return all;
}

Context CommandLine::Parser::context() const {
    std::vector<std::string> names;
    const std::string list = domains.empty() ? variable("DS_DOMAIN") : join(domains, ",");
    for (const std::string_view name : split(list, ",")) {
        if (std::ranges::count(names, name) == 0) {
            names.emplace_back(name);
        }
    }
    std::ranges::for_each(names.empty() ? domains : names, check_domain_name);
    if (names.size() > 1 && !takes_domains) {
        fail("this tool works on one domain at a time");
    }
    const std::vector<Path> all = roots();
    Context context{.store = {all.front(), names.empty() ? Store().domain : names.front()},
                    .roots = all,
                    .config_file = config,
                    .arguments = arguments(),
                    .domains = names,
                    .within_run = is_within_run(),
                    .dry_run = variable("DS_RUN") == "dry"};
    const std::string inherited = variable("DS_OPTIONS");
    for (const std::string_view line : split(inherited, "\n")) {
        context.overrides.emplace_back(line);
    }
    context.overrides.insert(context.overrides.end(), overrides.begin(), overrides.end());
    return context;
}

CommandLine::CommandLine(const std::string& tool, const std::string& arguments,
                         const std::string& summary)
    : parser_(std::make_unique<Parser>()) {
    CLI::App& app = parser_->app;
    app.name(tool)->description(summary)->footer("The manual has more: man " + tool);
    app.formatter(std::make_shared<HelpFormatter>(arguments))->allow_extras()->set_help_flag();
    app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    parser_->takes_arguments = !arguments.empty();
}

CommandLine::~CommandLine() = default;

void CommandLine::allow_several_domains() {
    parser_->takes_domains = true;
}

void CommandLine::allow_index_addresses() {
    parser_->takes_addresses = true;
}

void CommandLine::flag(const std::string& names, bool& target, const std::string& help) {
    parser_->app.add_flag(names, target, help);
}

void CommandLine::option(const std::string& names, const std::string& value, std::string& target,
                         const std::string& help) {
    parser_->app.add_option(names, target, help)->type_name(value);
}

void CommandLine::list(const std::string& names, const std::string& value,
                       std::vector<std::string>& target, const std::string& help) {
    repeatable(parser_->app.add_option(names, target, help))->type_name(value);
}

void CommandLine::number(const std::string& names, std::optional<size_t>& target,
                         const std::string& help) {
    const auto read = [&target, names](const std::string& text) {
        const auto number = to_number<int64_t>(text);
        if (!number || *number < 0) {
            fail("{} needs a whole number, not \"{}\"", cut(names, ',').first, text);
        }
        target = static_cast<size_t>(*number);
    };
    parser_->app.add_option_function<std::string>(names, read, help)->type_name("N");
}

int CommandLine::run(int argc, char** argv, const std::function<Exit(Context&)>& body) {
    CLI::App& app = parser_->app;
    set_up_log(app.get_name(), Verbosity::normal);
    std::ignore = std::signal(SIGPIPE, SIG_IGN);
    Exit exit = Exit::fatal;
    try {
        parser_->add_common_options();
        app.parse(argc, argv);
        if (parser_->quiet || parser_->verbose) {
            set_up_log(app.get_name(), parser_->quiet ? Verbosity::quiet : Verbosity::verbose);
        }
        Context context = parser_->context();
        exit = body(context);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        log_error(fmt::format("{}; see --help", error.what()));
    } catch (const OutputClosed&) {
        exit = Exit::done;
    } catch (const Damaged& error) {
        log_error(fmt::format("{}; \"ds-index --rebuild\" rebuilds the index from the ledger",
                              error.what()));
    } catch (const Error& error) {
        log_error(error.what());
        exit = error.exit();
    } catch (const std::bad_alloc&) {
        log_error("out of memory");
    } catch (const std::exception& error) {
        log_error(error.what());
    }
    return static_cast<int>(exit);
}

Shard shard_from(const std::string& option) {
    const auto shard = parse_shard(option);
    if (!shard) {
        fail("--shard must be K/N, with K from 1 to N and N at most {}, not \"{}\"", most_workers,
             option);
    }
    return *shard;
}

bool skips_lost(std::string_view value) {
    if (!is_one_of(value, {"fail", "skip"})) {
        fail("--lost must be fail or skip, not \"{}\"", value);
    }
    return value == "skip";
}

void require_exclusive(std::initializer_list<bool> flags, std::string_view names) {
    if (std::ranges::count(flags, true) > 1) {
        fail("{} cannot be used together", names);
    }
}

}  // namespace ds
