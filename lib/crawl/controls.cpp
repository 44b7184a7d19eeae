#include "crawl/controls.hpp"

namespace ds {
namespace {

// A ticket refers to a page, so each request is stored as a page. No URL starts with this prefix,
// which keeps the requests apart from real pages.
constexpr std::string_view request_mark = "\x01";

}  // namespace

bool Controls::ask(const Page& like) {
    Page request = log_.ledger().find(std::string(request_mark) + like.url);
    if (request.id != 0) {
        return false;
    }
    request.kind = PageKind::control;
    request.etag = like.etag;
    request.modified = like.modified;
    log_.ledger().save(request);
    log_.save(Visit{.page = request.id});
    log_.enqueue(request.id);
    return true;
}

// A stage may split the answer into several records. The first record that has text counts as the
// answer.
void Controls::settle(const Page& request, Visit visit, const Record& record) {
    const std::string url = url_of(request);
    if (const auto earlier = answer(url);
        !earlier || (earlier->with_numbers == 0 && !record.part)) {
        log_.notes().save(
            url, ControlAnswer{
                     .status = record.status.value_or(record.fields ? status::ok : 0),
                     .signin = record.signin,
                     .redirects = record.reason && record.reason->code == code::redirect,
                     .with_numbers = fingerprint_of(url, record, Numbers::count).value_or(0),
                     .without_numbers = fingerprint_of(url, record, Numbers::ignore).value_or(0),
                     .trouble = record.reason ? record.reason->text() : ""});
    }
    visit.outcome = Outcome::passed;
    log_.save(visit);
    log_.dequeue(request.id);
}

void Controls::clear() {
    std::vector<Page> requests;
    log_.ledger().each_page_from(std::string(request_mark), Ledger::Direction::up,
                                 [&](const Page& page) {
                                     if (page.kind == PageKind::control) {
                                         requests.push_back(page);
                                     }
                                     return page.url.starts_with(request_mark);
                                 });
    for (const Page& request : requests) {
        log_.ledger().erase(request);
    }
}

std::string Controls::url_of(const Page& page) {
    return page.url.substr(page.kind == PageKind::control ? request_mark.size() : 0);
}

}  // namespace ds
