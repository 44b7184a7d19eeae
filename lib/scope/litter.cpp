#include "scope/litter.hpp"

#include "base/utf8.hpp"
#include "url/identity.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

struct Litter {
    std::string_view name;  // a star at the end stands for any text
    std::string_view what;
};

constexpr std::string_view lock_file = "the lock file of an open document";
constexpr std::string_view explorers = "a file that Windows keeps for itself";
constexpr std::string_view finders = "data that macOS keeps for itself";
constexpr std::string_view servers = "a folder that a file server keeps for itself";
constexpr std::string_view recycle_bin = "a recycle bin";
constexpr std::string_view snapshots = "a folder of snapshots";

constexpr auto known_litter = std::to_array<Litter>({
    {"~$*", lock_file},
    {".~lock.*", lock_file},
    {"~WRL*", "a temporary file of Word"},
    {"Thumbs.db", explorers},
    {"ehthumbs.db", explorers},
    {"desktop.ini", explorers},
    {"__MACOSX", finders},
    {".DS_Store", finders},
    {"._*", finders},
    {"System Volume Information", servers},
    {"DfsrPrivate", servers},
    {"@eaDir", servers},
    {"lost+found", servers},
    {"$RECYCLE.BIN", recycle_bin},
    {"RECYCLER", recycle_bin},
    {"#recycle", recycle_bin},
    {"@Recycle", recycle_bin},
    {".recycle", recycle_bin},
    {".Trash*", recycle_bin},
    {".snapshot*", snapshots},
    {"~snapshot", snapshots},
    {"#snapshot", snapshots},
    {"@Recently-Snapshot", snapshots},
    {"@GMT-*", snapshots},
    {".zfs", snapshots},
});

// "Recycler" may well be the name of a real folder, so only that name must match in case.
bool fits(std::string_view name, std::string_view litter) {
    if (litter.ends_with('*')) {
        return name.starts_with(litter.substr(0, litter.size() - 1));
    }
    return name.size() == litter.size() &&
           (litter == "RECYCLER" ? name == litter : equals_nocase(name, litter));
}

const Litter* find_litter(std::string_view name) {
    const auto* found = std::ranges::find_if(known_litter, [&](const Litter& litter) {
        return to_lower(litter.name.front()) == to_lower(name.front()) && fits(name, litter.name);
    });
    return found == known_litter.end() ? nullptr : found;
}

}  // namespace

bool matches_member(const Pattern& pattern, std::string_view url) {
    const auto fits = [&](std::string_view form) {
        return pattern.matches_url(form) != pattern.is_negated();
    };
    return (fits(url) || (contains(url, member_mark) && fits(replaced(url, member_mark, "/")))) !=
           pattern.is_negated();
}

std::optional<Reason> litter_refusal(std::string_view url, size_t named, const Config& config) {
    for (std::string_view rest = cut(url.substr(std::min(named, url.size())), '?').first;
         !rest.empty(); rest = cut(rest, '/').second) {
        const std::string_view segment = cut(rest, '/').first;
        const std::string decoded = contains(segment, "%") ? percent_decoded(segment) : "";
        const std::string_view name = decoded.empty() ? segment : decoded;
        const Litter* litter = name.empty() ? nullptr : find_litter(name);
        if (litter == nullptr) {
            continue;
        }

        if (std::ranges::any_of(config.filters, [&](const UrlFilter& filter) {
                return filter.method == Method::allow && matches_member(filter.pattern, url);
            })) {
            break;
        }
        return because(
            code::litter,
            fmt::format("left out as litter: {} is {}; an Allow line that matches it lets it in{}",
                        valid_utf8(name), litter->what,
                        name.starts_with('.') && !contains(url, member_mark)
                            ? ", together with \"HiddenFiles yes\""
                            : ""));
    }
    return std::nullopt;
}

std::optional<Reason> member_refusal(std::string_view url, const Config& config) {
    const auto filter = std::ranges::find_if(config.filters, [&](const UrlFilter& one) {
        return !one.worker &&
               (matches_member(one.pattern, url) ||
                (one.method == Method::allow && one.pattern.matches_url(without_part(url))));
    });
    if (filter != config.filters.end() && filter->method == Method::disallow) {
        return because(code::rule,
                       fmt::format("denied by \"Disallow {}\"", filter->pattern.describe()),
                       filter->where.text());
    }
    return litter_refusal(url, url.rfind(member_mark) + member_mark.size(), config);
}

}  // namespace ds
