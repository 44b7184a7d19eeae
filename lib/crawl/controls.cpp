#include "crawl/controls.hpp"

#include "base/bytes.hpp"

namespace ds {
namespace {

// A ticket needs a page. No URL starts so, which keeps these pages apart from the real ones.
constexpr std::string_view request_mark = "\x01";

}  // namespace

bool Controls::ask(const Page& like) {
    Page request = log_.ledger().find(std::string(request_mark) + like.url);
    if (request.id != 0) {
        return false;
    }
    request.rel = rel::control;
    request.etag = like.etag;
    request.modified = like.modified;
    log_.ledger().save(request);
    log_.save(Visit{.page = request.id});
    log_.enqueue(request.id);
    return true;
}

std::optional<Answer> Controls::answer(const std::string& url) {
    const auto remark = log_.remark(RemarkKind::answer, url);
    if (!remark) {
        return std::nullopt;
    }
    ByteReader in(remark->text);
    return Answer{remark->count, in.varint() != 0, in.varint() != 0,
                  in.varint(),   in.varint(),      std::string(in.string())};
}

// A stage may make several records of one. The first that has text stands for them all.
void Controls::settle(const Page& request, Visit visit, const Record& record) {
    const std::string url = url_of(request);
    if (const auto earlier = answer(url);
        !earlier || (earlier->with_numbers == 0 && !record.part)) {
        std::string packed;
        put_varint(packed, record.signin ? 1 : 0);
        put_varint(packed, record.reason && record.reason->code == code::redirect ? 1 : 0);
        put_varint(packed, fingerprint_of(url, record, Numbers::count).value_or(0));
        put_varint(packed, fingerprint_of(url, record, Numbers::ignore).value_or(0));
        put_string(packed, record.reason ? record.reason->text() : "");
        log_.add({.kind = RemarkKind::answer,
                  .subject = url,
                  .count = record.status.value_or(record.fields ? status::ok : 0),
                  .text = packed});
    }
    visit.outcome = Outcome::passed;
    log_.save(visit);
    log_.dequeue(request.id);
}

void Controls::clear() {
    std::vector<Page> requests;
    log_.ledger().each_page_from(std::string(request_mark), Ledger::Direction::up,
                                 [&](const Page& page) {
                                     if (page.rel == rel::control) {
                                         requests.push_back(page);
                                     }
                                     return page.url.starts_with(request_mark);
                                 });
    for (const Page& request : requests) {
        log_.ledger().erase(request);
    }
}

std::string Controls::url_of(const Page& page) {
    return page.url.substr(page.rel == rel::control ? request_mark.size() : 0);
}

}  // namespace ds
