#include "crawl/history.hpp"

#include <fcntl.h>
#include <ranges>
#include <set>

#include "base/log.hpp"
#include "base/utf8.hpp"
#include "record/json_value.hpp"

namespace ds {
namespace {

constexpr int64_t history_format = 1;

// The file is cut back to these limits when it has reached twice as much.
constexpr size_t kept_runs = 100;
constexpr size_t kept_history_bytes = size_t{2} << 20;
constexpr size_t most_noted_messages = 20;

void write_messages(JsonWriter& json, std::string_view key, std::span<const std::string> messages) {
    json.key(key).begin_array();
    for (const std::string& message :
         messages.first(std::min(messages.size(), most_noted_messages))) {
        json.value(valid_utf8(message));
    }
    json.end_array();
}

std::vector<std::string> read_messages(const JsonValue& json) {
    std::vector<std::string> messages;
    std::ranges::transform(json.items(), std::back_inserter(messages), &JsonValue::string);
    return messages;
}

Attempt read_attempt(const JsonValue& json) {
    Attempt attempt{parse_rfc3339(json["ended"].view()).value_or(Time()),
                    json["complete"].boolean(),
                    {},
                    read_messages(json["problems"])};
    for (const Outcome outcome : noted_outcomes) {
        attempt.outcomes.at(static_cast<size_t>(outcome)) =
            static_cast<size_t>(json[outcome_name(outcome)].integer());
    }
    return attempt;
}

std::vector<PastRun> runs_in(std::string_view text, const Path& file) {
    std::vector<PastRun> runs;
    JsonReader reader;
    for (const std::string_view line : split(text, "\n")) {
        const JsonValue json = reader.read(line);
        if (!json.is_object()) {
            continue;
        }
        if (json["format"].integer() > history_format) {
            fail<OtherVersion>("{} is from a newer ds", file.string());
        }
        runs.push_back({read_attempt(json), Seconds(json["seconds"].integer()),
                        json["config"].string(), json["arguments"].boolean(),
                        read_messages(json["warnings"])});
        for (const JsonValue& source : json["sources"].items()) {
            runs.back().sources.push_back({source["name"].string(),
                                           Seconds(source["max_age"].integer()),
                                           read_attempt(source)});
        }
    }
    return runs;
}

std::string history_line(const PastRun& run) {
    std::string line;
    JsonWriter json(line);
    run.write(json.begin_object().member("format", history_format));
    json.end_object();
    return line + '\n';
}

// An older run stays only for the sources whose last attempt or last complete run it is.
std::string shortened_history(std::vector<PastRun> runs) {
    std::vector<std::string> lines;
    std::set<std::pair<std::string, bool>> seen;
    size_t bytes = 0;
    for (PastRun& run : std::views::reverse(runs)) {
        const bool is_recent = lines.size() < kept_runs && bytes < kept_history_bytes;
        std::erase_if(run.sources, [&](const PastSource& source) {
            return !seen.emplace(source.name, source.attempt.is_complete).second && !is_recent;
        });
        if (is_recent || !run.sources.empty()) {
            bytes += lines.emplace_back(history_line(run)).size();
        }
    }
    std::ranges::reverse(lines);
    return join(lines, "");
}

void append_run(const Store& store, const PastRun& run) {
    make_folders(store.folder());
    const Fd lock = wait_for_lock(store.history().native() + ".lock");
    const Fd file = open_file(store.history(), O_RDWR | O_CREAT | O_APPEND);
    const std::string old = read_file(store.history());
    const std::string line = (old.empty() || old.ends_with('\n') ? "" : "\n") + history_line(run);

    const auto count = static_cast<size_t>(std::ranges::count(old, '\n'));
    if ((count > kept_runs && count % kept_runs == 0) || old.size() > 2 * kept_history_bytes) {
        replace_file(store.history(), shortened_history(runs_in(old + line, store.history())),
                     Durability::synced);
    } else if (!write_all(file.get(), line)) {
        fail_errno("cannot write to {}", store.history().string());
    }
}

}  // namespace

void Attempt::write(JsonWriter& json) const {
    json.member("ended", format_rfc3339(ended)).member("complete", is_complete);
    for (const Outcome outcome : noted_outcomes) {
        json.member(outcome_name(outcome), outcomes.at(static_cast<size_t>(outcome)));
    }
    write_messages(json, "problems", problems);
}

void PastRun::write(JsonWriter& json) const {
    attempt.write(json);
    json.member("seconds", took.count())
        .member("config", valid_utf8(config))
        .member("arguments", has_arguments);
    write_messages(json, "warnings", warnings);
    json.key("sources").begin_array();
    for (const PastSource& source : sources) {
        json.begin_object()
            .member("name", valid_utf8(source.name))
            .member("max_age", source.max_age.count());
        source.attempt.write(json);
        json.end_object();
    }
    json.end_array();
}

PastRun past_run(const Summary& summary, const Config& config, bool has_arguments) {
    PastRun run{
        {now(), summary.problems.empty() && summary.due == 0, summary.outcomes, summary.problems},
        summary.took,
        config.file,
        has_arguments};
    for (WarningLine& line : warning_lines(summary)) {
        run.warnings.push_back(std::move(line.text));
    }

    for (const SourceNews& news : summary.sources) {
        Attempt attempt{.ended = run.attempt.ended, .outcomes = news.outcomes};
        std::ranges::copy_if(summary.problems, std::back_inserter(attempt.problems),
                             [&](const std::string& problem) {
                                 const auto culprit = summary.culprits.find(problem);
                                 return culprit == summary.culprits.end() ||
                                        culprit->second == news.id;
                             });
        attempt.is_complete = attempt.problems.empty() && summary.due == 0;
        const auto place = config.source_places.find(news.name);
        const Source* source =
            place == config.source_places.end() ? nullptr : &config.sources[place->second];
        run.sources.push_back({news.name, config.settings_of(source).max_age, std::move(attempt)});
    }
    return run;
}

void add_to_history(const Store& store, const PastRun& run) {
    try {
        append_run(store, run);
    } catch (const std::exception& error) {
        warn("ds-status will not know of this run: {}", error.what());
    }
}

std::vector<PastRun> read_history(const Store& store) {
    std::error_code ignored;
    return std::filesystem::exists(store.history(), ignored)
               ? runs_in(read_file(store.history()), store.history())
               : std::vector<PastRun>();
}

}  // namespace ds
