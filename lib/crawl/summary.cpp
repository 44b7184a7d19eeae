#include "crawl/summary.hpp"

#include "base/json_writer.hpp"
#include "base/log.hpp"
#include "base/utf8.hpp"

namespace ds {
namespace {

constexpr auto outcome_names =
    names_for<Outcome>("queued", "lost", "passed", "broken", "unchanged", "added", "changed",
                       "removed", "failed", "held", "rested");
constexpr std::array reported{Outcome::added,     Outcome::changed, Outcome::removed,
                              Outcome::unchanged, Outcome::failed,  Outcome::broken,
                              Outcome::held,      Outcome::lost};
constexpr size_t most_logged = 20;

std::string describe_sitemap(const Remark& sitemap) {
    return fmt::format("sitemap {}: {} listed, {} accepted{}", sitemap.subject, sitemap.count,
                       sitemap.accepted, sitemap.text.empty() ? "" : " (" + sitemap.text + ")");
}

template <class Log>
void log_some(const std::vector<std::string>& messages, Log log) {
    for (size_t i = 0; i < std::min(messages.size(), most_logged); ++i) {
        log(messages[i]);
    }
    if (messages.size() > most_logged) {
        log(fmt::format("and {} more; --json lists them all", messages.size() - most_logged));
    }
}

void write_texts(JsonWriter& json, const std::vector<std::string>& texts) {
    json.begin_array();
    for (const std::string& text : texts) {
        json.value(valid_utf8(text));
    }
    json.end_array();
}

}  // namespace

void Summary::add_problem(SourceId source, std::string text) {
    if (source != 0) {
        culprits[text] = source;
    }
    problems.push_back(std::move(text));
}

void Summary::add(const Summary& other) {
    sources.insert(sources.end(), other.sources.begin(), other.sources.end());
    culprits.insert(other.culprits.begin(), other.culprits.end());
    std::ranges::transform(outcomes, other.outcomes, outcomes.begin(), std::plus());
    problems.insert(problems.end(), other.problems.begin(), other.problems.end());
    warnings.insert(warnings.end(), other.warnings.begin(), other.warnings.end());
    hidden += other.hidden;
    need_ocr += other.need_ocr;
    fatal = fatal || other.fatal;
}

std::string_view outcome_name(Outcome outcome) {
    return outcome_names[outcome];
}

std::string describe_outcomes(const std::array<size_t, outcome_count>& outcomes) {
    std::vector<std::string> parts;
    for (const Outcome outcome : reported) {
        if (const size_t count = outcomes.at(static_cast<size_t>(outcome)); count > 0) {
            parts.push_back(fmt::format("{} {}", count, outcome_names[outcome]));
        }
    }
    return parts.empty() ? "no documents" : join(parts, ", ");
}

std::vector<WarningLine> warning_lines(const Summary& summary) {
    std::vector<WarningLine> lines;
    lines.reserve(summary.warnings.size());
    for (const std::string& warning : summary.warnings) {
        const auto key = summary.warning_keys.find(warning);
        lines.push_back({key == summary.warning_keys.end() ? warning : key->second, warning});
    }
    // A trap makes up its links, so their number differs from run to run.
    for (const Remark& trap : summary.traps) {
        lines.push_back(
            {trap.subject, fmt::format("trap: {} ({})", trap.subject,
                                       counted(static_cast<size_t>(trap.count), "link"))});
    }
    for (const Remark& sitemap : summary.sitemaps) {
        if (sitemap.accepted == 0) {
            lines.push_back({sitemap.subject, describe_sitemap(sitemap)});
        }
    }
    return lines;
}

void log_summary(const Summary& summary, std::string_view prefix) {
    std::vector<std::string> warnings;
    for (WarningLine& line : warning_lines(summary)) {
        if (wants_summary() || !summary.problems.empty() || !summary.repeated.contains(line.key)) {
            warnings.push_back(std::move(line.text));
        }
    }
    for (const Remark& sitemap : summary.sitemaps) {
        if (sitemap.accepted > 0 && wants_summary()) {
            warnings.push_back(describe_sitemap(sitemap));
        }
    }
    log_some(warnings, [&](const std::string& message) { warn("{}{}", prefix, message); });
    log_some(summary.problems,
             [&](const std::string& message) { log_error(std::string(prefix) + message); });

    if (wants_summary() || !summary.problems.empty()) {
        warn("{}{} in {} s; {} in the index{}{}", prefix, describe_outcomes(summary.outcomes),
             summary.took.count(), counted(summary.documents, "document"),
             summary.duplicates > 0 ? " and " + counted(summary.duplicates, "duplicate") : "",
             summary.due > 0 ? fmt::format("; {} still due", summary.due) : "");
    }
}

void encode(const Summary& summary, std::string& out) {
    JsonWriter json(out);
    json.begin_object().member("domain", summary.domain).member("run", summary.run);
    json.member("complete", summary.problems.empty() && summary.due == 0);
    json.member("seconds", summary.took.count()).member("documents", summary.documents);
    for (const Outcome outcome : reported) {
        json.member(outcome_names[outcome], summary[outcome]);
    }
    json.member("duplicates", summary.duplicates).member("hidden", summary.hidden);
    json.member("need_ocr", summary.need_ocr).member("due", summary.due);
    write_texts(json.key("problems"), summary.problems);
    write_texts(json.key("warnings"), summary.warnings);

    json.key("traps").begin_array();
    for (const Remark& trap : summary.traps) {
        json.begin_object()
            .member("pattern", trap.subject)
            .member("links", trap.count)
            .end_object();
    }
    json.end_array().key("sitemaps").begin_array();
    for (const Remark& sitemap : summary.sitemaps) {
        json.begin_object().member("url", sitemap.subject).member("listed", sitemap.count);
        json.member("accepted", sitemap.accepted).optional("refused", sitemap.text).end_object();
    }
    json.end_array().end_object();
}

}  // namespace ds
