#include "crawl/start.hpp"

#include "base/log.hpp"
#include "config/sources.hpp"
#include "crawl/controls.hpp"
#include "crawl/frontier.hpp"
#include "guard/access_rules.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

void require_existing(const std::string& url) {
    const auto parsed = parse_url(url);
    const auto path = parsed ? file_path(*parsed) : std::nullopt;
    std::error_code error;
    if (path && !std::filesystem::exists(std::filesystem::status(*path, error))) {
        throw Error(fmt::format("cannot read {}: {}", *path, error.message()), Exit::incomplete);
    }
}

// Returns true if a filter limits the number of objects or hosts. Such a filter must see every URL,
// or it would let more through in each run.
bool counts_resources(const RobotConfig& robot) {
    return std::ranges::any_of(robot.calls, [](const FilterCall& call) {
        return call.function == "filter-by-max" &&
               std::ranges::any_of(call.parameters, [](const Parameter& one) {
                   return is_one_of(lowered(one.value), {"objects", "hosts"});
               });
    });
}

// Returns true if a filter compares checksums. Such a filter must see every URL and every body.
bool compares_resources(const RobotConfig& robot) {
    return std::ranges::count(robot.calls, "filter-by-md5", &FilterCall::function) > 0;
}

class SourceChooser {
public:
    SourceChooser(RunLog& log, const Config& config)
        : log_(log),
          config_(config),
          before_(log.sources()),
          sources_(before_),
          arguments_(log.arguments()) {
        for (size_t place = 0; place < sources_.size(); ++place) {
            places_[sources_[place].name.text] = place;
        }
    }

    // An argument stays with the configuration that it was given with, so that the credentials and
    // rules of one configuration never apply to the sites of another.
    void choose(const std::vector<std::string>& arguments) {
        adopt_orphans();
        for (SourceEntry& source : sources_) {
            source.standing = Standing::idle;
            if (source.config != config_.file) {
                continue;
            }
            if (arguments_.contains(source.id)) {
                source.standing = arguments.empty() ? Standing::active : Standing::idle;
            } else if (!config_.file.empty()) {
                source.standing = Standing::retired;
            }
        }
        for (const Source& source : config_.sources) {
            activate(source.name);
        }
        for (const std::string& argument : arguments) {
            const std::string url = argument_url(log_, argument);
            if (!log_.has_argument(url)) {
                require_existing(url);
            }
            log_.add_argument(url, activate(source_for_argument(url, config_.settings).name));
        }
        for (SourceEntry& source : sources_) {
            log_.save(source);
        }
    }

    bool is_empty() const {
        return std::ranges::count(sources_, Standing::idle, &SourceEntry::standing) ==
               std::ssize(sources_);
    }

    bool is_as_before() const {
        return std::ranges::equal(before_, sources_, {}, &SourceEntry::standing,
                                  &SourceEntry::standing);
    }

private:
    // A configuration file that no longer exists was most likely renamed to the current file, which
    // therefore takes over its sources. Its arguments are taken over only if the two files share a
    // source.
    void adopt_orphans() {
        struct OldFile {
            bool is_gone;
            bool shares_source = false;
        };
        StringMap<OldFile> files;
        for (const SourceEntry& source : sources_) {
            if (!files.contains(source.config)) {
                std::error_code error;
                files[source.config] = {!config_.file.empty() && !source.config.empty() &&
                                        !std::filesystem::exists(source.config, error) && !error};
            }
            files[source.config].shares_source |= config_.source_places.contains(source.name.text);
        }
        for (SourceEntry& source : sources_) {
            const OldFile& file = files[source.config];
            if (file.is_gone && (file.shares_source || !arguments_.contains(source.id))) {
                source.config = config_.file;
            }
        }
    }

    SourceId activate(const SourceName& name) {
        const auto [place, is_new] = places_.try_emplace(name.text, sources_.size());
        SourceEntry& source =
            is_new ? sources_.emplace_back(SourceEntry{.name = name}) : sources_[place->second];
        source.config = config_.file;
        source.standing = Standing::active;
        if (is_new) {
            log_.save(source);
        }
        return source.id;
    }

    RunLog& log_;
    const Config& config_;
    std::vector<SourceEntry> before_;
    std::vector<SourceEntry> sources_;
    std::map<SourceId, std::vector<std::string>> arguments_;
    StringMap<size_t> places_;
};

[[noreturn]] void nothing_to_crawl() {
    fail(
        "nothing to crawl; name a URL or a folder, or use -c to name a configuration that has "
        "sources");
}

// Records each source's pipe, and warns if this run drops one. A pipe may keep content out of the
// index, and a run without the pipe would put that content back in.
void remember_pipe(RunLog& log, const std::string& command) {
    std::set<std::string> dropped;
    for (SourceEntry& source : log.sources()) {
        if (source.standing == Standing::active && source.pipe != command) {
            if (command.empty()) {
                dropped.insert(source.pipe);
            }
            source.pipe = command;
            log.save(source);
        }
    }
    for (const std::string& old : dropped) {
        log.add({.kind = RemarkKind::warning,
                 .subject = fmt::format(
                     "the last run used --pipe {} and this one does not, so every document is "
                     "read again without it; to use the command in every run, put it in a Pipe "
                     "line in the configuration",
                     shell_word(old))});
    }
}

void enforce_access(RunLog& log, const Config& config) {
    AccessRules rules(log, config);
    for (const Source& source : config.sources) {
        if (source.kind != SourceKind::bridge) {
            rules.enforce(source);
        }
        if (source.settings.access.takes_files && source.kind == SourceKind::server &&
            !is_file_tree(source) && source.alias.empty() && config.aliases.empty()) {
            log.add({.kind = RemarkKind::warning,
                     .subject = fmt::format(
                         "\"Access files\" does not apply to {}, which has no file permissions; "
                         "put another Access line before that source, such as \"Access everyone\"",
                         source.name.subject)});
        }
    }
}

}  // namespace

std::string argument_url(RunLog& log, std::string_view argument) {
    const std::string url = url_from_argument(argument);
    return traits_of(url).is_file_tree && log.has_argument(url + "/") ? url + "/" : url;
}

void require_something_to_crawl(const Config& config, const std::vector<std::string>& arguments) {
    if (config.sources.empty() && arguments.empty()) {
        nothing_to_crawl();
    }
    for (const std::string& argument : arguments) {
        const std::string url = url_from_argument(argument);
        require_existing(url);
        source_for_argument(url, config.settings);
    }
}

void start_run(RunLog& log, const Config& config, const StartOptions& options) {
    log.ledger().begin();
    const RunState last = log.state();
    SourceChooser sources(log, config);
    sources.choose(options.arguments);
    if (sources.is_empty()) {
        nothing_to_crawl();
    }

    const bool compares = compares_resources(config.robot);
    RunState run{.number = last.number + 1,
                 .phase = Phase::crawling,
                 .all_due = options.all_due || compares || counts_resources(config.robot),
                 .refetch = options.refetch || compares,
                 .pipeline = options.pipeline,
                 .config = config.file,
                 .started = now(),
                 .budget = options.budget};
    const bool resumes = last.phase != Phase::finished && sources.is_as_before() &&
                         last.pipeline == run.pipeline && options.confinement.empty() &&
                         Confinement(log).empty();
    if (resumes) {
        // Successive runs with a budget (-n) continue one attempt. Otherwise a large site would
        // never be finished.
        const bool continues = last.paused && run.budget;
        run.number = last.number;
        run.attempt = last.attempt + (continues ? 0 : 1);
        run.phase = continues ? last.phase : Phase::resuming;
        note("resuming the run of {}", format_rfc3339(last.started));
    } else {
        log.clear();
        Controls(log).clear();
        options.confinement.save(log);
    }
    remember_pipe(log, run.pipeline);
    log.save(run);
    log.forget_parts();

    Frontier frontier(log, config);
    enforce_access(log, frontier.scope().config());
    if (!resumes) {
        frontier.seed();
    }
    frontier.advance();
    log.ledger().commit();
}

}  // namespace ds
