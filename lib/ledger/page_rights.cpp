#include "ledger/page_rights.hpp"

#include "base/utf8.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

constexpr std::string_view closed_ending = ", so nobody may see it";

bool is_rights_warning(std::string_view warning) {
    return warning.ends_with(closed_ending);
}

// The next run then reads the file's rights again, but not its text.
void doubt_file_rights(Page& page) {
    if (page.file_rights) {
        page.etag = without_rights_mark(page.etag);
    }
}

bool is_from_file(const Page& page) {
    return traits_of(page.url).is_file_tree || page.file_rights ||
           (page.kind == PageKind::part && traits_of(page.via).is_file_tree);
}

std::string describe_malformed(const Unknown& member) {
    constexpr size_t shown_bytes = 60;
    return fmt::format(
        R"(its "{}" is {}{} instead of a list such as ["user:ann", "-group:guests", "everyone"])",
        member.key, utf8_prefix(member.json, shown_bytes),
        member.json.size() > shown_bytes ? "..." : "");
}

}  // namespace

void update_rights(Page& page, const Record& record, const AccessRule& rule) {
    const bool replaces = record.op == Op::put;
    const auto close = [&](std::string cause) {
        if (page.has_document() || record.parts) {
            std::erase_if(page.warnings, is_rights_warning);
            page.warnings.push_back(std::move(cause.append(closed_ending)));
        }
    };

    if (replaces || rule.is_stated) {
        page.fixed_rights = rule.fixed;
    }
    if (record.file_access) {
        page.file_rights = Rights(*record.file_access);
        std::erase_if(page.warnings, is_rights_warning);
        if (std::ranges::count(*record.file_access, Gate()) > 0) {
            close("its rights cannot be read");
        }
    } else if (replaces && rule.takes_files && is_from_file(page)) {
        page.file_rights = Rights::nobody();
        doubt_file_rights(page);
        close(R"("Access files" applies, but its record came without "file_access")");
    } else if (replaces && rule.is_stated) {
        page.file_rights.reset();
    }

    if (const Unknown* malformed = record.malformed_access()) {
        page.given_rights = Rights::nobody();
        page.recipe = 0;
        page.etag.clear();
        close(describe_malformed(*malformed));
    } else if (const Gates given = record.given_access(); replaces || !given.empty()) {
        page.given_rights = Rights(given);
    }
}

void apply_rule(Page& page, const AccessRule& rule) {
    page.fixed_rights = rule.fixed;
    if (!rule.takes_files) {
        doubt_file_rights(page);
        page.file_rights.reset();
    } else if (!page.file_rights && page.checked) {
        // A page with another kind of URL may be a file behind an alias, so it is fetched again.
        page.file_rights = is_from_file(page) ? std::optional(Rights::nobody()) : std::nullopt;
        page.recipe = page.file_rights ? page.recipe : 0;
    }
}

void narrow_rights(Page& page, const Page& other) {
    page.given_rights = page.given_rights.with(other.given_rights);
    page.fixed_rights = page.fixed_rights.with(other.fixed_rights);
    const Rights before = page.file_rights.value_or(Rights());
    if (other.file_rights && !before.includes(*other.file_rights)) {
        page.file_rights = before.with(*other.file_rights);
        doubt_file_rights(page);
    }
}

std::string_view rights_warning(const Page& page) {
    const auto found = std::ranges::find_if(page.warnings, is_rights_warning);
    return found == page.warnings.end() ? std::string_view() : *found;
}

}  // namespace ds
