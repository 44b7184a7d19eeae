#include "crawl/missing_pages.hpp"

#include "base/compress.hpp"
#include "guard/held_updates.hpp"
#include "record/document.hpp"
#include "scope/traps.hpp"

namespace ds {
namespace {

constexpr std::string_view made_up_name = "ds-no-such-page";

bool speaks_of_missing(std::string_view text) {
    return std::ranges::any_of(
        std::initializer_list<std::string_view>{"404", "not found", "be found", "no such",
                                                "not exist", "t find", "nicht gefunden",
                                                "introuvable", "no encontrad", "見つかりません"},
        [&](std::string_view words) { return find_nocase(text, words) != std::string_view::npos; });
}

// The extension matters because servers use it to choose the program that answers.
std::string_view ending_of(std::string_view url) {
    const std::string_view path = cut(url, '?').first;
    const std::string_view ending = path.substr(path.find_last_of("./"));
    return is_one_of(ending, {"/", ".html", ".htm", ".php", ".asp", ".aspx", ".jsp"}) ? ending : "";
}

// Some sites answer every unknown URL with a real page. Returns the copy to keep, which has the
// least depth and then the shortest URL. Returns 0 if the text mentions an error, or if the pages
// form a trap.
PageId find_real_page(RunLog& log, std::span<const Page> pages) {
    const Page* real = nullptr;
    for (const Page& page : pages) {
        if (log.notes().find(Mark::trap_end, page.url)) {
            return 0;
        }
        if (page.has_document() && !log.held(page.id) &&
            (real == nullptr ||
             std::pair(page.depth, page.url.size()) < std::pair(real->depth, real->url.size()))) {
            real = &page;
        }
    }
    if (real == nullptr) {
        return 0;
    }
    std::string buffer;
    const std::string blob = log.ledger().document(*real);
    const Document document = unpack_document(from_blob(blob, buffer));
    return speaks_of_missing(document.first("title")) || speaks_of_missing(document.first("body"))
               ? 0
               : real->id;
}

void drop_page(RunLog& log, const Page& stored, const MarkedUrl& sample, int64_t run) {
    const auto held = log.held(stored.id);
    Visit visit = log.visit(stored.id).value_or(Visit());
    const Page page = latest(log, stored);
    // Some sites answer every unknown URL with their home page or the folder's page, which must
    // stay.
    if (!page.has_document() || page.depth == 0 || page.url == sample.other_url) {
        return;
    }

    Update update{
        without_document(
            page,
            because(code::not_found,
                    fmt::format(
                        "it is a \"not found\" page: its text is the same as the made-up URL {}",
                        sample.url))),
        {},
        held ? held->update.links : std::nullopt};
    if (stored.has_document() && stored.born != run) {
        log.hold({update, held ? held->likeness : visit.fingerprint});
        visit.outcome = Outcome::held;
    } else {
        log.drop_held(page.id);
        log.ledger().apply(update);
        visit.outcome = Outcome::broken;
    }
    log.save(visit);
}

}  // namespace

bool has_not_found_title(const Record& record) {
    const std::string_view title = record.fields ? first_value(*record.fields, "title") : "";
    return speaks_of_missing(title);
}

bool ask_for_missing_page(RunLog& log, const Page& page, std::string_view folder) {
    const std::string url = fmt::format("{}{}{}", folder, made_up_name, ending_of(page.url));
    if (!Controls(log).ask({.url = url})) {
        return false;
    }
    log.notes().mark(Mark::made_up, url, folder);
    return true;
}

std::string common_folder(std::span<const Page> pages) {
    std::string_view shared = cut(pages.front().url, '?').first;
    for (const Page& page : pages) {
        shared = shared.substr(0, common_prefix(shared, page.url));
    }
    return std::string(shared.substr(0, shared.rfind('/') + 1));
}

void ask_for_missing_pages_near(RunLog& log, std::span<const Page> copies) {
    const Page& first = copies.front();
    const auto is_elsewhere = [&](const Page& copy) {
        return place_of(copy.url) != place_of(first.url);
    };
    if (looks_like_calendar(first.url) || std::ranges::none_of(copies, is_elsewhere)) {
        return;
    }
    log.notes().mark(Mark::trap_end, first.url);
    // The folder may itself be a broken link, so those above it are tried too. Below a number, as
    // in /questions/7/, many sites show the real page under any name.
    const size_t root = origin_of(first.url).size();
    for (std::string folder = common_folder(copies); folder.size() > root + 1;) {
        const size_t above = folder.rfind('/', folder.size() - 2) + 1;
        if (std::ranges::any_of(folder.substr(above), is_digit)) {
            return;
        }
        ask_for_missing_page(log, first, folder);
        folder.resize(above);
    }
}

void drop_missing_pages(RunLog& log, int64_t run) {
    for (const MarkedUrl& sample : log.notes().marked(Mark::made_up)) {
        // A login wall also answers every URL, but the deletion guard deals with that case.
        const auto answer = Controls(log).answer(sample.url);
        if (!answer || answer->status != status::ok || answer->signin ||
            answer->with_numbers == 0) {
            continue;
        }
        std::vector<Page> pages;
        for (const Fingerprint fingerprint :
             std::set{answer->with_numbers, answer->without_numbers}) {
            for (const PageId id : log.pages_with(fingerprint)) {
                if (Page page = log.ledger().find(id); page.url.starts_with(sample.other_url)) {
                    pages.push_back(std::move(page));
                }
            }
        }
        const PageId real = find_real_page(log, pages);
        for (const Page& page : pages) {
            if (page.id != real) {
                drop_page(log, page, sample, run);
            }
        }
    }
}

}  // namespace ds
