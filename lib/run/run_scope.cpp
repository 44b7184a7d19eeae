#include "run/run_scope.hpp"

#include "base/hash.hpp"
#include "config/sources.hpp"
#include "parse/parse.hpp"

namespace ds {
namespace {

Config with_arguments(Config config, RunLog& log) {
    for (const SourceEntry& source : log.sources()) {
        if (source.standing == Standing::active) {
            for (const std::string& url : log.arguments(source.id)) {
                add_argument(config, url);
            }
        }
    }
    return config;
}

std::string shared_recipe(const Config& config, const RunState& run) {
    std::string text = fmt::format("{} {} {}\n", parser_version, config.max_doc_size, run.pipeline);
    for (const TypeRule& rule : config.types) {
        text += fmt::format("type {} {}\n", rule.type, rule.pattern.describe());
    }
    for (const ContentFilter& filter : config.content_filters) {
        text +=
            fmt::format("if {} {} {}\n", filter.index, filter.section, filter.pattern.describe());
    }
    for (const auto& [name, section] : config.sections) {
        if (section.html || name.starts_with("url.")) {
            text += fmt::format("section {} {}\n", name, section.html);
        }
    }
    return text;
}

uint64_t recipe_for(const std::string& shared, const SourceSettings& settings) {
    return hash64(fmt::format(
        "{}{} {} {} {} {} {} {} {} {}", shared, settings.htdb.list, settings.htdb.document,
        settings.htdb.rows, settings.remote_charset.name, settings.use_remote_type,
        settings.default_type, settings.default_lang, settings.robots, settings.agent_name()));
}

}  // namespace

RunScope::RunScope(RunLog& log, Config config)
    : config_(with_arguments(std::move(config), log)), scope_(config_) {
    const RunState run = log.state();
    std::vector<SourceEntry> entries = log.sources();
    std::erase_if(entries,
                  [](const SourceEntry& entry) { return entry.standing != Standing::active; });

    const std::string shared = shared_recipe(config_, run);
    for (const Source& source : config_.sources) {
        if (const auto entry = std::ranges::find(entries, source.name, &SourceEntry::name);
            entry != entries.end()) {
            ids_.push_back(entry->id);
        }
        recipes_.push_back(recipe_for(shared, source.settings));
    }
    recipes_.push_back(recipe_for(shared, config_.settings));
    if (ids_.size() != config_.sources.size() || ids_.size() != entries.size()) {
        fail("the run was started with other sources; give every stage the same configuration{}",
             run.config.empty() ? "" : " (-c " + run.config + ")");
    }
}

SourceId RunScope::id_of(const Source* source) const {
    return source == nullptr ? 0 : ids_.at(static_cast<size_t>(source - config_.sources.data()));
}

const Source* RunScope::source(SourceId id) const {
    const auto found = std::ranges::find(ids_, id);
    return found == ids_.end() ? nullptr
                               : &config_.sources[static_cast<size_t>(found - ids_.begin())];
}

uint64_t RunScope::recipe(const std::string& url, const Verdict& verdict) const {
    const uint64_t of_source =
        verdict.source == nullptr
            ? recipes_.back()
            : recipes_.at(static_cast<size_t>(verdict.source - config_.sources.data()));
    const bool may_alias =
        !config_.aliases.empty() || (verdict.source != nullptr && !verdict.source->alias.empty());
    const auto route = may_alias ? scope_.route(url, verdict.source) : std::nullopt;
    return (of_source + static_cast<uint64_t>(verdict.method)) ^
           (route && route->aliased ? hash64(route->url) : 0);
}

}  // namespace ds
