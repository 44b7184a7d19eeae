#include "ledger/rights_log.hpp"

#include "ledger/page_rights.hpp"
#include "media/formats.hpp"
#include "url/identity.hpp"

namespace ds {

StringMap<StoredRule> RightsLog::rules() {
    StringMap<StoredRule> rules;
    for (Statement row = database_.query("SELECT * FROM access_rule"); row.step();) {
        StoredRule& stored = rules[row.take<std::string>()];
        stored = {AccessRule::stored(row.take<std::string_view>()), row.take<uint64_t>()};
    }
    return rules;
}

void RightsLog::save(const std::string& name, const StoredRule& stored) {
    if (stored == StoredRule()) {
        return database_.run("DELETE FROM access_rule WHERE name = ?", name);
    }
    if (!stored.rule.fixed.is_public()) {
        ledger_.close_to_others();
    }
    database_.run("REPLACE INTO access_rule VALUES (?, ?, ?)", name, stored.rule.text(),
                  stored.context);
}

std::vector<PageId> RightsLog::pages_below(const std::string& start) {
    return first_column<PageId>(
        database_.query("SELECT id FROM page WHERE url > ? AND url < ?", start, start + '\xFF'));
}

void RightsLog::pass_down(const Page& old, const Page& page) {
    // A damaged archive is a document, and has parts as well.
    if (!old.checked || (page.has_document() && !format_of(page.type).holds_bodies) ||
        (old.file_rights == page.file_rights && old.given_rights == page.given_rights)) {
        return;
    }
    if (!page.url.ends_with('/')) {
        ledger_.changed_wholes_[page.url] = {page.file_rights, page.given_rights, old.given_rights};
        return;
    }
    const Page added{.file_rights = page.file_rights.value_or(Rights()).without(
                         old.file_rights.value_or(Rights()))};
    if (added.file_rights == Rights()) {
        return;
    }
    for (const PageId id : pages_below(page.url)) {
        Page below = ledger_.find(id);
        if (below.file_rights && !below.file_rights->includes(*added.file_rights)) {
            narrow_rights(below, added);
            ledger_.save(below);
        }
    }
}

void RightsLog::update_parts() {
    const auto wholes = std::exchange(ledger_.changed_wholes_, {});
    std::vector<PageId> parts;
    for (Statement row = database_.query(
             "SELECT id, via FROM page WHERE kind = ? OR instr(url, ?) OR instr(url, ?)",
             PageKind::part, message_mark, member_mark);
         row.step();) {
        const auto id = row.take<PageId>();
        if (wholes.contains(row.take<std::string_view>())) {
            parts.push_back(id);
        }
    }
    for (const PageId id : parts) {
        const Page before = ledger_.find(id);
        const Ledger::Inheritance& whole = wholes.at(before.via);
        Page part = before;
        part.file_rights = whole.file;
        part.given_rights = part.given_rights.without(whole.formerly_given).with(whole.given);
        if (part != before) {
            ledger_.save(part);
        }
    }
}

}  // namespace ds
