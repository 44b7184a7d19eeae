#include "ledger/run_notes.hpp"

namespace ds {

void RunNotes::clear() {
    database_.script("DELETE FROM answer; DELETE FROM mark; DELETE FROM copy; DELETE FROM family");
}

void RunNotes::save(const std::string& url, const ControlAnswer& answer) {
    database_.run("REPLACE INTO answer VALUES (?, ?, ?, ?, ?, ?, ?)", url, answer.status,
                  answer.signin, answer.redirects, answer.with_numbers, answer.without_numbers,
                  answer.trouble);
}

std::optional<ControlAnswer> RunNotes::answer(const std::string& url) {
    Statement row = database_.query("SELECT * FROM answer WHERE url = ?", url);
    if (!row.step()) {
        return std::nullopt;
    }
    ControlAnswer a;
    row.skip();
    read_all(row, a.status, a.signin, a.redirects, a.with_numbers, a.without_numbers, a.trouble);
    return a;
}

void RunNotes::mark(Mark kind, const std::string& url, std::string_view other_url) {
    database_.run("REPLACE INTO mark VALUES (?, ?, ?)", kind, url, other_url);
}

std::optional<std::string> RunNotes::find(Mark kind, const std::string& url) {
    return database_.value<std::optional<std::string>>(
        "SELECT other_url FROM mark WHERE kind = ? AND url = ?", kind, url);
}

std::vector<MarkedUrl> RunNotes::marked(Mark kind) {
    std::vector<MarkedUrl> all;
    Statement row =
        database_.query("SELECT url, other_url FROM mark WHERE kind = ? ORDER BY url", kind);
    while (row.step()) {
        all.push_back({row.take<std::string>(), row.take<std::string>()});
    }
    return all;
}

std::vector<MarkedUrl> RunNotes::take(Mark kind) {
    std::vector<MarkedUrl> all = marked(kind);
    database_.run("DELETE FROM mark WHERE kind = ?", kind);
    return all;
}

void RunNotes::save(const std::string& url, const Copy& copy) {
    database_.run("REPLACE INTO copy VALUES (?, ?, ?)", url, copy.fingerprint, copy.via);
}

StringMap<Copy> RunNotes::copies() {
    StringMap<Copy> all;
    for (Statement row = database_.query("SELECT * FROM copy"); row.step();) {
        Copy& copy = all[row.take<std::string>()];
        read_all(row, copy.fingerprint, copy.via);
    }
    return all;
}

void RunNotes::set_debt(const std::string& family, int64_t debt) {
    database_.run("REPLACE INTO family VALUES (?, ?)", family, debt);
}

StringMap<int64_t> RunNotes::debts() {
    StringMap<int64_t> all;
    for (Statement row = database_.query("SELECT * FROM family"); row.step();) {
        row.read(all[row.take<std::string>()]);
    }
    return all;
}

}  // namespace ds
