#include "run/start.hpp"

#include "base/log.hpp"
#include "config/sources.hpp"
#include "run/frontier.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

bool is_remembered(RunLog& log, const std::string& url) {
    return std::ranges::any_of(log.sources(), [&](const SourceEntry& source) {
        return std::ranges::count(log.arguments(source.id), url) > 0;
    });
}

void require_existing(const std::string& url) {
    const auto parsed = parse_url(url);
    const auto path = parsed ? file_path(*parsed) : std::nullopt;
    std::error_code error;
    if (path && !std::filesystem::exists(std::filesystem::status(*path, error))) {
        throw Error(fmt::format("cannot read {}: {}", *path, error.message()), Exit::incomplete);
    }
}

// Such a filter would let more through in each run if it saw only what had changed.
bool counts_resources(const RobotConfig& robot) {
    return std::ranges::any_of(robot.calls, [](const FilterCall& call) {
        return call.function == "filter-by-max" &&
               std::ranges::any_of(call.parameters, [](const Parameter& one) {
                   return is_one_of(lowered(one.value), {"objects", "hosts"});
               });
    });
}

// The same goes for this one, which must also see each body.
bool compares_resources(const RobotConfig& robot) {
    return std::ranges::count(robot.calls, "filter-by-md5", &FilterCall::function) > 0;
}

class SourceChooser {
public:
    SourceChooser(RunLog& log, const Config& config)
        : log_(log), config_(config), before_(log.sources()), sources_(before_) {}

    // An argument stays with the configuration that it was given with, so that one's credentials
    // and rules never reach another's sites.
    void choose(const std::vector<std::string>& arguments) {
        for (SourceEntry& source : sources_) {
            source.standing = Standing::idle;
            if (source.config != config_.file) {
                continue;
            }
            if (!log_.arguments(source.id).empty()) {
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
            if (!is_remembered(log_, url)) {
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
    SourceId activate(const std::string& name) {
        auto source = std::ranges::find(sources_, name, &SourceEntry::name);
        if (source == sources_.end()) {
            source = sources_.insert(source, {.name = name});
        }
        source->config = config_.file;
        source->standing = Standing::active;
        log_.save(*source);
        return source->id;
    }

    RunLog& log_;
    const Config& config_;
    std::vector<SourceEntry> before_;
    std::vector<SourceEntry> sources_;
};

}  // namespace

std::string argument_url(RunLog& log, std::string_view argument) {
    const std::string url = url_from_argument(argument);
    return scheme_of(url) == Scheme::file && is_remembered(log, url + "/") ? url + "/" : url;
}

void start_run(RunLog& log, const Config& config, const StartOptions& options) {
    log.ledger().begin();
    const RunState last = log.state();
    SourceChooser sources(log, config);
    sources.choose(options.arguments);
    if (sources.is_empty()) {
        fail(
            "nothing to crawl; name a URL or a folder, or with -c a configuration that has "
            "sources");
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
    const bool resumes =
        last.phase != Phase::finished && sources.is_as_before() && last.pipeline == run.pipeline;
    if (resumes) {
        // Runs with a budget are parts of one attempt, or a large site would never be done.
        const bool continues = last.paused && run.budget;
        run.number = last.number;
        run.attempt = last.attempt + (continues ? 0 : 1);
        run.phase = continues ? last.phase : Phase::resuming;
        note("resuming the run of {}", format_rfc3339(last.started));
    } else {
        log.clear();
    }
    log.save(run);
    log.forget_parts();

    Frontier frontier(log, config);
    if (!resumes) {
        frontier.seed();
    }
    frontier.advance();
    log.ledger().commit();
}

}  // namespace ds
