#include "guard/withdrawals.hpp"

namespace ds {

void hide(Ledger& ledger, const Page& page) {
    Page hidden = withdrawn(page, page.failure.value_or(Reason()), page.failure_status, now());
    ledger.save(hidden);
}

void refuse_form(RunLog& log, PageId id, bool hidden) {
    const HeldUpdate held = log.held(id).value_or(HeldUpdate());
    log.drop_held(id);
    const Record failure{
        .op = Op::keep,
        .status = held.update.page.status,
        .reason = because(code::http, held.redirect.empty()
                                          ? "it is now a login page"
                                          : "it now redirects to the login page " + held.redirect)};
    Page page = next_state(log.ledger().find(id), failure, 0, now(), Seconds(0));
    hidden ? hide(log.ledger(), page) : log.ledger().save(page);
}

bool are_too_many_refusals(size_t refused, const SourceFacts& facts) {
    return is_too_many(refused, facts.documents, facts.limit) ||
           (facts.has_credentials && refused > 1 && 2 * refused > facts.documents);
}

}  // namespace ds
