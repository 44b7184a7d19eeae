#include "extract/html/main_content.hpp"

#include <algorithm>

namespace ds::html {
namespace {

// A run with this many bytes outside links is prose, unless it is mostly links.
constexpr uint32_t shortest_prose = 80;
// With less prose than this, a page gives no reason to doubt its marks or to guess at its core.
constexpr uint32_t telling_prose = 400;
constexpr uint32_t unfoldable_prose = 200;
// The header of a post may link to the post, to its author and to its date.
constexpr uint32_t links_of_a_post = 3;

// The core is the innermost box with this share of the prose.
constexpr double core_share = 0.8;

struct Amount {
    uint32_t text = 0;
    uint32_t links = 0;
    uint32_t prose = 0;
    uint32_t link_count = 0;
    bool has_title = false;  // an h1 that is not a link, which a site's name usually is
    bool has_subheading = false;

    void add(const Amount& other) {
        text += other.text;
        links += other.links;
        prose += other.prose;
        link_count += other.link_count;
        has_title |= other.has_title;
        has_subheading |= other.has_subheading;
    }

    bool is_mostly_links() const { return links > 0.5 * text; }
    bool is_plain_section() const { return has_subheading && link_count == 0; }
};

Amount amount_of(const Run& run) {
    // A link as long as a sentence is a teaser in a listing, and not an entry of a menu.
    const uint32_t links =
        run.links <= 1 && run.link_size >= shortest_prose ? 0 : std::min(run.size, run.link_size);
    const uint32_t own = run.size - links;
    return {run.size,
            links,
            own >= shortest_prose && own > links ? own : 0,
            run.links,
            run.heading_level == 1 && run.link_size == 0,
            run.heading_level > 1};
}

// Why a box is margin. A later reason is the firmer one.
enum class Verdict : uint8_t { body, guessed, marked, stated };

class Judge {
public:
    Judge(std::span<Box> boxes, std::span<Run> runs)
        : boxes_(boxes), runs_(runs), verdicts_(boxes.size()), in_main_(boxes.size()) {}

    void judge() {
        measure();
        if (!follow(Mark::chosen) && !follow(Mark::page_body)) {
            follow_marks();
            measure();
            trim_around_core();
        }
        if (!pass_sentence(Verdict::guessed) && !pass_sentence(Verdict::marked)) {
            pass_sentence(Verdict::stated);
        }
    }

private:
    // Sums up, for each box, the text that is not yet margin.
    void measure() {
        amounts_.assign(boxes_.size(), {});
        for (const Run& run : runs_) {
            if (!run.is_unwanted && verdicts_[run.box] == Verdict::body) {
                amounts_[run.box].add(amount_of(run));
            }
        }
        for (size_t id = boxes_.size(); id-- > 1;) {
            amounts_[boxes_[id].parent].add(amounts_[id]);
        }
    }

    // Makes the boxes with this mark the main content. Returns false if none of them has text.
    bool follow(Mark wanted) {
        bool found = false;
        for (size_t id = 1; id < boxes_.size() && !found; ++id) {
            found = boxes_[id].mark == wanted && amounts_[id].text > 0;
        }
        if (!found) {
            return false;
        }
        verdicts_[0] = Verdict::stated;
        for (size_t id = 1; id < boxes_.size(); ++id) {
            const Mark mark = boxes_[id].mark;
            const bool is_menu = wanted == Mark::page_body && mark == Mark::navigation;
            verdicts_[id] = mark == wanted                      ? Verdict::body
                            : mark >= Mark::unwanted || is_menu ? Verdict::stated
                                                                : verdicts_[boxes_[id].parent];
        }
        return true;
    }

    Verdict verdict_by_mark(size_t id) const {
        const Amount& amount = amounts_[id];
        const bool holds_page =
            amount.prose >= telling_prose && amount.prose > amounts_[0].prose / 2;
        const bool has_no_prose = amount.prose < amount.text / 4 || amount.prose == 0;
        const auto guess = [&](bool margin) {
            return margin && !holds_page ? Verdict::guessed : Verdict::body;
        };
        switch (boxes_[id].mark) {
        case Mark::links:
            return guess(amount.is_mostly_links() ||
                         (amount.link_count > 1 && amount.text < shortest_prose));
        case Mark::header:
            return guess(!in_main_[id] && has_no_prose &&
                         amount.link_count > (amount.has_subheading ? links_of_a_post : 0));
        case Mark::trimming:
            return guess(has_no_prose);
        case Mark::aside:
            return guess(in_main_[id] || amount.has_title
                             ? amount.links > amount.text / 4
                             : !amount.is_plain_section() || amount.text < shortest_prose);
        case Mark::apart:
            return guess(true);
        case Mark::hidden:
            return amount.prose >= unfoldable_prose ? Verdict::body : Verdict::marked;
        case Mark::navigation:
            return holds_page ? Verdict::body : Verdict::marked;
        case Mark::unwanted:
        case Mark::ignored:
            return Verdict::stated;
        default:
            return Verdict::body;
        }
    }

    void follow_marks() {
        for (size_t id = 1; id < boxes_.size(); ++id) {
            const Box& box = boxes_[id];
            const Verdict inherited = verdicts_[box.parent];
            in_main_[id] =
                in_main_[box.parent] || box.mark == Mark::main || box.mark == Mark::article;
            verdicts_[id] = box.mark == Mark::main && inherited != Verdict::stated
                                ? Verdict::body
                                : std::max(inherited, verdict_by_mark(id));
        }
    }

    // Returns the box that the page calls its main content, or 0 if that has too little of it.
    size_t find_main() const {
        for (size_t id = 1; id < boxes_.size(); ++id) {
            if (boxes_[id].mark == Mark::main && amounts_[id].text > 0 &&
                amounts_[id].prose >= amounts_[0].prose / 2) {
                return id;
            }
        }
        return 0;
    }

    // A page that is mainly a list of links has no core, however long its introduction is.
    size_t find_core() const {
        size_t core = 0;
        const Amount& all = amounts_[0];
        for (size_t id = 1; id < boxes_.size() && all.prose >= telling_prose; ++id) {
            const Amount& amount = amounts_[id];
            if (boxes_[id].parent == core && amount.prose >= core_share * all.prose &&
                amount.text >= all.text / 2) {
                core = id;
            }
        }
        return core;
    }

    // Around the page's main element, all but prose and sections without links is margin. Around a
    // core that is only a guess, only links are.
    void trim_around_core() {
        const size_t main = find_main();
        const size_t core = main != 0 ? main : find_core();
        std::vector<bool> spared(boxes_.size());
        for (size_t id = core; id < boxes_.size(); ++id) {
            spared[id] = id == core || boxes_[id].mark == Mark::main || spared[boxes_[id].parent];
        }
        for (size_t id = boxes_.size(); id-- > 1;) {
            spared[boxes_[id].parent] = spared[boxes_[id].parent] || spared[id];
        }

        std::vector<bool> in_section(boxes_.size());
        for (size_t id = 1; id < boxes_.size(); ++id) {
            const Amount& amount = amounts_[id];
            in_section[id] =
                in_section[boxes_[id].parent] || (!spared[id] && amount.is_plain_section());
            const bool is_trimming =
                !in_section[id] && amount.prose == 0 && (main != 0 || amount.is_mostly_links());
            if (!spared[id] && (is_trimming || verdicts_[boxes_[id].parent] != Verdict::body)) {
                verdicts_[id] = std::max(verdicts_[id], Verdict::guessed);
            }
        }
    }

    // Makes margin of the text with at least this verdict. Returns false if no text is left.
    bool pass_sentence(Verdict least) {
        for (size_t id = 0; id < boxes_.size(); ++id) {
            boxes_[id].is_margin = verdicts_[id] >= least;
        }
        bool any_left = false;
        for (Run& run : runs_) {
            const bool names_page =
                amount_of(run).has_title && verdicts_[run.box] == Verdict::guessed;
            run.is_margin = run.is_unwanted || (boxes_[run.box].is_margin && !names_page);
            any_left = any_left || (!run.is_margin && run.size > 1);
        }
        return any_left;
    }

    std::span<Box> boxes_;
    std::span<Run> runs_;
    std::vector<Amount> amounts_;
    std::vector<Verdict> verdicts_;
    std::vector<bool> in_main_;
};

}  // namespace

void find_margin(std::span<Box> boxes, std::span<Run> runs) {
    Judge(boxes, runs).judge();
}

}  // namespace ds::html
