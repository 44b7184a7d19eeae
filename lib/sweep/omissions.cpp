#include "sweep/omissions.hpp"

#include <bit>

#include "guard/held_updates.hpp"
#include "media/media_types.hpp"
#include "sweep/unused_rules.hpp"

namespace ds {
namespace {

constexpr size_t most_kinds_of_warning = 12;

struct Kind {
    std::string_view code;
    std::string_view noun;
    std::string_view fate;
    std::string_view cure;
};

constexpr std::string_view by_name = "found only by name";

constexpr std::string_view scan = "scan";

constexpr auto omissions = std::to_array<Kind>({
    {code::withdrawn, "document", "hidden from searches",
     "each is shown again when ds can read it, or is removed after the time that HoldBadHrefs "
     "sets"},
    {code::noindex, "page", "left out", "\"RobotsMeta no\" makes ds ignore noindex"},
    {code::robots, "URL", "left out", "\"Robots no\" makes ds ignore robots.txt"},
    {code::not_found, "page", "left out", "to keep such a page, name it in a URL line"},
    {code::hops, "URL", "left out", "raise MaxHops to follow links further"},
    {code::type, "document", by_name, "to index the text, name a converter in a Mime line"},
    {code::missing, "document", by_name,
     "install the program, and the next run will index the text"},
    {code::converter, "document", by_name, "you can name another converter in a Mime line"},
    {code::timeout, "document", by_name, "raise ParserTimeOut to allow more time"},
    {code::size, "document", by_name, "raise MaxDocSize to allow larger documents"},
    {scan, "PDF", by_name, "the line \"OCR yes\" before the source reads the text of scans"},
    {code::malformed, "document", by_name,
     "use AddType if the type is wrong, or Disallow to leave such files out"},
    {code::encrypted, "document", by_name, "use Disallow to leave such files out"},
});

// The example is the first URL in sorted order, so that the line stays the same from run to run.
struct Tally {
    size_t count = 0;
    std::string url;
    std::string cause;

    void add(const std::string& one, const std::string& why) {
        if (++count == 1 || one < url) {
            url = one;
            cause = why;
        }
    }
};

// Nobody expects the text of a picture, a sound, a film or a program.
bool may_have_text(std::string_view type) {
    return type.starts_with("application/") && type != media::binary &&
           !contains(type, "javascript") && !contains(type, "font") && !contains(type, "wasm");
}

bool is_unexpected(const Reason& reason, std::string_view type) {
    return reason.code == code::type ? may_have_text(type)
                                     : reason.code != code::empty || !type.starts_with("image/");
}

// Returns a key that groups similar warnings. They differ in their numbers and names, but end in
// the same advice.
std::string kind_of(std::string_view warning) {
    constexpr size_t telling_bytes = 30;
    std::string rest(warning);
    std::erase_if(rest, is_digit);
    return rest.substr(rest.size() - std::min(rest.size(), telling_bytes));
}

class Survey {
public:
    Survey(RunLog& log, const RunScope& scope) : log_(log), scope_(scope) {}

    void look_at_pages() {
        log_.ledger().each_troubled_page([&](const Page& page) {
            if (scope_.source(page.source) != nullptr) {
                look_at(page);
            }
        });
    }

    // Only the default MaxHops is reported, because a limit that the user has set is deliberate.
    void look_at_cuts() {
        for (const Absence& absence : log_.absences(log_.state().number, code::hops)) {
            const Source* source = scope_.scope().source_of(absence.url);
            if (contains(absence.reason.message, "MaxHops") &&
                log_.ledger().find(absence.url).id == 0 &&
                scope_.config().settings_of(source).max_hops == SourceSettings().max_hops) {
                reasons_[std::string(code::hops)].add(absence.url, absence.reason.text());
            }
        }
    }

    void report(Summary& summary) {
        summary.hidden = reasons_[std::string(code::withdrawn)].count;
        summary.need_ocr = reasons_[std::string(scan)].count;
        for (const Kind& kind : omissions) {
            if (const Tally& tally = reasons_[std::string(kind.code)]; tally.count > 0) {
                summary.warnings.push_back(fmt::format(
                    "{} {} {}, such as {}: {}; {}", counted(tally.count, kind.noun),
                    tally.count == 1 ? "is" : "are", kind.fate, tally.url, tally.cause, kind.cure));
                // A site adds such pages all the time, so the warning counts as new only when their
                // number has doubled.
                if (is_one_of(kind.code,
                              {code::noindex, code::robots, code::not_found, code::hops})) {
                    summary.warning_keys[summary.warnings.back()] =
                        fmt::format("{} {}", kind.code, std::bit_width(tally.count));
                }
            }
        }
        for (const auto& [kind, tally] : warnings_) {
            summary.warnings.push_back(
                fmt::format("{} a warning, such as {}: {}",
                            counted(tally.count, "URL") + (tally.count == 1 ? " has" : " have"),
                            tally.url, tally.cause));
        }
    }

private:
    void look_at(const Page& page) {
        const bool is_start = page.depth == 0 && !page.has_document();  // reported separately
        if (page.is_hidden()) {
            reasons_[page.failure->code].add(page.url, page.failure->text());
        } else if (page.reason && page.reason->code == code::empty && page.size > 0 &&
                   format_of(page.type).parser == ParserId::pdf &&
                   scope_.settings(page.source).ocr_languages.empty()) {
            reasons_[std::string(scan)].add(page.url, page.reason->text());
        } else if (page.reason && !is_start && is_unexpected(*page.reason, page.type)) {
            reasons_[page.reason->code].add(page.url, page.reason->text());
        }
        for (const std::string& warning : page.warnings) {
            const std::string kind = kind_of(warning);
            const bool has_room =
                warnings_.size() < most_kinds_of_warning || warnings_.contains(kind);
            warnings_[has_room ? kind : ""].add(page.url, warning);
        }
    }

    RunLog& log_;
    const RunScope& scope_;
    StringMap<Tally> reasons_;
    std::map<std::string, Tally> warnings_;
};

// Explains why none of the start page's links led to a page. Returns an empty string if one did.
std::string why_dead_end(RunLog& log, const Page& start) {
    const std::vector<Link> links = latest_links(log, start.id);
    if (!start.follow) {
        return "the page says nofollow; \"RobotsMeta no\" makes ds ignore nofollow";
    }
    std::optional<Absence> example;
    for (const Link& link : links) {
        auto absence = link.url == start.url ? std::nullopt : log.absence(link.url);
        if (link.url != start.url && (!absence || absence->reason.code == code::unlinked ||
                                      log.ledger().find(link.url).id != 0)) {
            return {};
        }
        if (absence && (!example || absence->reason.code == code::nofollow)) {
            example = std::move(absence);
        }
    }
    if (!example) {
        return {};
    }
    return fmt::format(
        "{}, {}; {}", example->url, example->reason.text(),
        example->reason.code == code::nofollow
            ? "\"RobotsMeta no\" makes ds ignore nofollow"
            : "to crawl that URL, use \"Server site\", a Realm line or an Allow line");
}

void report_dead_ends(RunLog& log, const RunScope& scope, Summary& summary) {
    Tally ends;
    for (const StartUrl& start : scope.config().starts) {
        Page page = traits_of(start.url).is_web_site ? log.ledger().find(start.url) : Page();
        for (int64_t step = 0;
             step < longest_chain && page.reason && page.reason->code == code::redirect; ++step) {
            const std::vector<Link> links = log.ledger().links(page.id);
            const auto target = std::ranges::find(links, LinkRel::redirect, &Link::rel);
            page = target == links.end() ? Page() : log.ledger().find(target->url);
        }
        const Source* source = scope.source(page.source);
        if (source != nullptr && source->pattern && page.links_hash != 0 && !page.failure &&
            source->settings.max_hops > 0 && !is_guide(page.kind)) {
            if (const std::string why = why_dead_end(log, page); !why.empty()) {
                ends.add(page.url, why);
            }
        }
    }
    if (ends.count > 0) {
        summary.warnings.push_back(
            fmt::format("{} had no link that ds could follow, such as {}: {}",
                        counted(ends.count, "start page"), ends.url, ends.cause));
    }
}

}  // namespace

void add_omissions(RunLog& log, const RunScope& scope, bool complete, Summary& summary) {
    Survey survey(log, scope);
    survey.look_at_pages();
    survey.look_at_cuts();
    survey.report(summary);
    if (complete) {
        report_dead_ends(log, scope, summary);
        report_unused_rules(log, scope, summary);
    }
}

}  // namespace ds
