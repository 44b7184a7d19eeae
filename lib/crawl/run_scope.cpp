#include "crawl/run_scope.hpp"

#include "base/hash.hpp"
#include "config/sources.hpp"
#include "guard/access_rules.hpp"
#include "media/formats.hpp"

namespace ds {
namespace {

Config with_arguments(Config config, RunLog& log) {
    auto arguments = log.arguments();
    for (const SourceEntry& source : log.sources()) {
        if (source.standing == Standing::active) {
            for (const std::string& url : arguments[source.id]) {
                add_argument(config, url);
            }
        }
    }
    add_remembered_rules(config, log.ledger());
    return config;
}

int64_t stamp_of(const Path& file) {
    std::error_code ignored;
    return std::filesystem::last_write_time(file, ignored).time_since_epoch().count();
}

std::string shared_recipe(const Config& config, const RunState& run) {
    std::string text = fmt::format("{} {} {}\n", parser_version, config.max_doc_size, run.pipeline);
    for (const TypeRule& rule : config.types) {
        text += fmt::format("type {} {}\n", rule.type, rule.pattern.describe());
    }
    for (const Converter& converter : config.converters) {
        text += fmt::format("mime {} {} {}\n", converter.from.describe(), converter.to,
                            converter.command ? converter.command->text() : "");
    }
    for (const ContentFilter& filter : config.content_filters) {
        text +=
            fmt::format("if {} {} {}\n", filter.index, filter.section, filter.pattern.describe());
    }
    text += config.language_cookie + config.robot.enumerator.name + config.robot.generator.name;
    for (const FilterCall& call : config.robot.calls) {
        text +=
            fmt::format("\n{} {} {}", call.block, filter_phase_names[call.phase], call.function);
        for (const auto& [name, value] : call.parameters) {
            const bool is_file = is_one_of(name, {"shlib", "config", "file", "summarizer"});
            text +=
                fmt::format(" {}={} {}", name, value, is_file ? stamp_of(call.folder / value) : 0);
        }
    }
    return text;
}

// Only a table, a program or the operator's own stage gives fields that hold markup.
std::string markup_recipe(const Config& config, const RunState& run, const Source* source) {
    std::string text;
    if (source == nullptr || !traits_of(source->prefix).has_file_names || !source->alias.empty() ||
        !config.aliases.empty() || !run.pipeline.empty()) {
        for (const auto& [name, section] : config.sections) {
            text += section.html ? fmt::format("section {} true\n", name) : "";
        }
    }
    return text;
}

uint64_t recipe_for(const std::string& shared, const SourceSettings& settings) {
    return hash64(fmt::format(
        "{}{} {} {} {} {} {} {} {} {} {}\n{}\n{}\n{} {} {}", shared, settings.news_extensions,
        settings.htdb.list, settings.htdb.document, settings.htdb.rows,
        settings.remote_charset.name, settings.use_remote_type, settings.default_type,
        settings.default_lang, settings.robots, settings.agent_name(), settings.content.text,
        settings.ignored_content.text, settings.ocr_languages, settings.robots_meta,
        settings.credentials.are_given()));
}

// Returns a hash that changes when a converter is installed or replaced, or its time limit changes.
uint64_t converter_state(const Config& config) {
    std::string text = std::to_string(config.parser_timeout.count());
    const auto add = [&](std::string_view name, const Path& folder) {
        const Path program = find_program(name, folder).value_or(Path());
        text += fmt::format(" {} {}", program.string(), stamp_of(program));
    };
    for (const std::string_view program : {pdf_program, word_program, rtf_program, ocr_program}) {
        add(program, {});
    }
    for (const Converter& converter : config.converters) {
        for (const std::string& name :
             converter.command ? converter.command->programs() : std::span<const std::string>()) {
            add(name, converter.command->folder());
        }
    }
    return hash64(text);
}

}  // namespace

RunScope::RunScope(RunLog& log, Config config)
    : config_(with_arguments(std::move(config), log)), scope_(config_) {
    const RunState run = log.state();
    has_own_pipe_ = !run.pipeline.empty();
    StringMap<SourceId> entries;
    for (SourceEntry& entry : log.sources()) {
        if (entry.standing == Standing::active) {
            entries[std::move(entry.name.text)] = entry.id;
        }
    }

    const std::string shared = shared_recipe(config_, run);
    for (const Source& source : config_.sources) {
        if (const auto entry = entries.find(source.name.text); entry != entries.end()) {
            ids_.push_back(entry->second);
            sources_[entry->second] = &source;
        }
        recipes_.push_back(
            recipe_for(shared + markup_recipe(config_, run, &source), source.settings));
    }
    recipes_.push_back(recipe_for(shared + markup_recipe(config_, run, nullptr), config_.settings));
    for (const UrlFilter& filter : config_.filters) {
        filters_ = hash64(fmt::format("{} {} {}", filters_, method_names[filter.method],
                                      filter.pattern.describe()));
    }
    if (ids_.size() != config_.sources.size() || ids_.size() != entries.size()) {
        fail("the run was started with other sources; give every stage the same configuration{}",
             run.config.empty() ? "" : " (-c " + run.config + ")");
    }
}

SourceId RunScope::id_of(const Source* source) const {
    return source == nullptr ? 0 : ids_.at(static_cast<size_t>(source - config_.sources.data()));
}

const Source* RunScope::source(SourceId id) const {
    const auto found = sources_.find(id);
    return found == sources_.end() ? nullptr : found->second;
}

uint64_t RunScope::recipe(const std::string& url, const Verdict& verdict) const {
    const uint64_t of_source =
        verdict.source == nullptr
            ? recipes_.back()
            : recipes_.at(static_cast<size_t>(verdict.source - config_.sources.data()));
    const bool may_alias =
        !config_.aliases.empty() || (verdict.source != nullptr && !verdict.source->alias.empty());
    const auto route = may_alias ? scope_.route(url, verdict.source) : std::nullopt;
    return (of_source + static_cast<uint64_t>(verdict.method) +
            (static_cast<uint64_t>(verdict.tags) << 8)) ^
           (route && route->aliased ? hash64(route->url) : 0);
}

uint64_t RunScope::recipe(const Page& page, const Verdict& verdict) const {
    const bool troubled = (format_of(page.type).holds_bodies && !page.has_document()) ||
                          (page.reason && may_be_mended(*page.reason));
    if (troubled && !converters_) {
        converters_ = converter_state(config_);
    }
    const uint64_t own = recipe(page.url, verdict) ^ (troubled ? *converters_ : 0);

    // These settings choose among the members of an archive.
    const bool has_members =
        !page.has_document() && format_of(page.type).kind == DocumentKind::archive;
    return has_members
               ? own ^ (filters_ + (config_.settings_of(verdict.source).hidden_files ? 1 : 0))
               : own;
}

}  // namespace ds
