#include "crawl/session_check.hpp"

#include "scope/session_ids.hpp"
#include "scope/traps.hpp"

namespace ds {

// One sample link is tested for each URL pattern. The pattern's mark holds that link. The mark is
// empty if the parameter is known to select the page.
std::optional<std::string> SessionCheck::url_for(const std::string& given,
                                                 const SourceSettings& settings,
                                                 std::span<const Link> beside) {
    std::string with = without_session_id(given, settings, Suspicion::certain);
    std::string without = without_session_id(with, settings, Suspicion::likely);
    if (without == with) {
        return with;
    }

    const std::string pattern = url_pattern(with);
    auto sample = log_.notes().find(Mark::session_sample, pattern);
    if (!sample) {
        // A visitor has one session, so two values in one page's links stand for two pages.
        const bool chooses = std::ranges::any_of(beside, [&](const Link& other) {
            const std::string url = without_session_id(other.url, settings, Suspicion::certain);
            return url != with && url != without && without_session_id(url, settings) == without;
        });
        sample = chooses ? "" : with;
        log_.notes().mark(Mark::session_sample, pattern, *sample);
    }
    if (sample->empty()) {
        return with;
    }

    Controls controls(log_);
    const std::string bare = without_session_id(*sample, settings);
    controls.ask({.url = *sample});
    controls.ask({.url = bare});
    const auto first = controls.answer(*sample);
    const auto second = controls.answer(bare);
    if (!first || !second) {
        return std::nullopt;
    }
    const bool same = first->with_numbers != 0 && first->with_numbers == second->with_numbers;
    return same ? without : with;
}

}  // namespace ds
