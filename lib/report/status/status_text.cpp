#include "base/utf8.hpp"
#include "report/status/status.hpp"

namespace ds {
namespace {

// What fits on a screen of 24 lines, for one domain.
constexpr size_t screen_lines = 22;
constexpr size_t shown_warnings = 3;
constexpr size_t shown_details = 3;

std::string rough_duration(Seconds time) {
    using namespace std::chrono_literals;
    if (time < 2min) {
        return fmt::format("{} s", std::max(time, 0s).count());
    }
    return time < 2h    ? fmt::format("{} min", time / 1min)
           : time < 48h ? fmt::format("{} h", time / 1h)
                        : fmt::format("{} days", time / 24h);
}

std::string ago(std::optional<Time> time) {
    return time ? rough_duration(now() - *time) + " ago" : "never";
}

std::string news_of(const Attempt& attempt) {
    OutcomeCounts noted{};
    for (const Outcome outcome : noted_outcomes) {
        noted.at(static_cast<size_t>(outcome)) = attempt.outcomes.at(static_cast<size_t>(outcome));
    }
    return noted == OutcomeCounts{} ? "no changes" : describe_outcomes(noted);
}

using Lines = std::vector<std::string>;

void add_some(Lines& lines, const Lines& more, size_t most) {
    lines.insert(lines.end(), more.begin(),
                 more.begin() + std::ssize(std::span(more).first(std::min(more.size(), most))));
    if (more.size() > most) {
        lines.back() += fmt::format(" (and {} more)", more.size() - most);
    }
}

Lines source_lines(const SourceStatus& source, const DomainStatus& domain, bool is_whole) {
    const std::string documents = counted(source.documents, "document");
    Lines lines{fmt::format("  {:6} {}, {}", health_names[source.health],
                            source.name.text.empty() ? "stored outside a run" : source.name.subject,
                            documents)};
    if (source.last) {
        const std::string complete =
            source.last->is_complete ? "complete" : "last complete " + ago(source.last_complete);
        lines.push_back(fmt::format("         last run {}, {}: {}", ago(source.last->ended),
                                    complete, news_of(*source.last)));
    }

    Lines details;
    if (source.health == Health::stale) {
        details.push_back(
            source.last
                ? "         MaxAge is " + rough_duration(source.max_age)
                : "         no run is on record, as after a restore; the next ds-run changes that");
    }
    for (const std::string& problem : source.last ? source.last->problems : Lines()) {
        if (std::ranges::count(domain.problems, problem) == 0) {
            details.push_back("         problem: " + problem);
        }
    }
    for (const CommonReason& reason : source.reasons) {
        details.push_back(fmt::format("         {}: {}, such as {}", counted(reason.count, "URL"),
                                      reason.message, reason.example));
    }
    add_some(lines, details, is_whole ? details.size() : shown_details);
    return lines;
}

Lines domain_notes(const DomainStatus& domain, bool is_whole) {
    Lines lines;
    for (const IndexStatus& index : domain.indexes) {
        const std::string state = !index.trouble.empty() ? "cannot be read: " + index.trouble
                                  : index.behind == 0
                                      ? "is up to date"
                                      : "is " + counted(index.behind, "change") + " behind";
        lines.push_back(fmt::format("  index {} {}", index.name, state));
    }
    if (const auto& vectors = domain.vectors) {
        lines.push_back(fmt::format(
            "  vectors of {}: {}% done{}", vectors->model, static_cast<int>(100 * vectors->share),
            vectors->lacking == 0 ? "" : ", " + counted(vectors->lacking, "document") + " to go"));
    }
    Lines warnings;
    std::ranges::transform(domain.warnings, std::back_inserter(warnings),
                           [](const std::string& one) { return "  warning: " + one; });
    add_some(lines, warnings, is_whole ? warnings.size() : shown_warnings);
    return lines;
}

// The worst sources come first, and the worst of all is always shown.
Lines domain_lines(const DomainStatus& domain, size_t room, bool is_whole) {
    Lines lines{fmt::format("{}: {}, {}{}", domain.name, health_names[domain.health()],
                            counted(domain.documents, "document"),
                            domain.is_running ? "; a run is at work" : "")};
    for (const std::string& problem : domain.problems) {
        lines.push_back("  problem: " + problem);
    }

    const Lines notes = domain_notes(domain, is_whole);
    for (std::span<const SourceStatus> rest = domain.sources; !rest.empty();
         rest = rest.subspan(1)) {
        const Lines own = source_lines(rest.front(), domain, is_whole);
        if (!is_whole && rest.size() < domain.sources.size() &&
            lines.size() + own.size() + notes.size() > room) {
            const size_t fine = std::ranges::count(rest, Health::ok, &SourceStatus::health);
            lines.push_back(fmt::format("  and {}, of which {} ok; -v shows all",
                                        counted(rest.size(), "more source"),
                                        fine == 1 ? "1 is" : fmt::format("{} are", fine)));
            break;
        }
        lines.insert(lines.end(), own.begin(), own.end());
    }
    lines.insert(lines.end(), notes.begin(), notes.end());
    return lines;
}

}  // namespace

std::string status_text(std::span<const DomainStatus> domains, bool is_whole) {
    std::string text;
    for (const DomainStatus& domain : domains) {
        for (const std::string& line :
             domain_lines(domain, screen_lines / domains.size(), is_whole)) {
            text += printable(line) + '\n';
        }
    }
    return text;
}

std::string history_text(std::span<const DomainStatus> domains) {
    std::string text;
    for (const DomainStatus& domain : domains) {
        for (const PastRun& run : domain.history) {
            const Attempt& attempt = run.attempt;
            text += printable(fmt::format(
                        "{}  {}  {:8}  {} in {}{}", format_rfc3339(attempt.ended), domain.name,
                        attempt.has_failed()  ? "failed"
                        : attempt.is_complete ? "complete"
                                              : "paused",
                        news_of(attempt), rough_duration(run.took),
                        attempt.has_failed() ? "; " + attempt.problems.front() : "")) +
                    '\n';
        }
    }
    return text;
}

}  // namespace ds
