#include "guard/guard.hpp"

#include <map>
#include <set>

#include "base/hash.hpp"
#include "scope/scope.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

// A site may have three: one to log in, one to register, and one for a forgotten password.
constexpr size_t most_login_pages = 3;

std::string_view without_query(std::string_view url) {
    return cut(url, '?').first;
}

// Proposals that lead to the same place, or to the same text.
struct Group {
    std::vector<size_t> members;
    std::set<uint64_t> lost_texts;
    std::set<std::string_view> new_places;
    size_t redirects = 0;
    bool signin = false;
    bool has_start = false;
};

class Judge {
public:
    Judge(std::span<const Proposal> proposals, const SourceFacts& facts)
        : proposals_(proposals),
          facts_(facts),
          harmful_(proposals.size()),
          forms_(static_cast<size_t>(std::ranges::count(proposals, true, &Proposal::signin))),
          only_forms_(facts.documents == 0 &&
                      std::ranges::all_of(proposals, [](const Proposal& one) {
                          return one.after == 0 || one.signin;
                      })) {}

    Ruling rule() {
        mark_removals();
        make_groups();
        for (const auto& [key, group] : groups_) {
            weigh(group);
        }
        weigh_likes_of_start();
        mark_new_parts();
        auto objection = object();
        return {std::move(objection), std::move(harmful_)};
    }

private:
    // A document whose text has turned up under another URL has only moved.
    void mark_removals() {
        std::unordered_set<uint64_t> arrived(facts_.added.begin(), facts_.added.end());
        for (const Proposal& proposal : proposals_) {
            if (proposal.before == 0 && proposal.after != 0) {
                arrived.insert(proposal.after);
            }
        }
        for (size_t i = 0; i < proposals_.size(); ++i) {
            if (proposals_[i].before != 0 && proposals_[i].after == 0) {
                harmful_[i] = !proposals_[i].survives && !arrived.contains(proposals_[i].before);
            }
        }
    }

    void make_groups() {
        for (size_t i = 0; i < proposals_.size(); ++i) {
            const Proposal& proposal = proposals_[i];
            const bool moved = proposal.before != 0 && proposal.after == 0 && !harmful_[i];
            if ((proposal.likeness == 0 && proposal.redirect.empty()) ||
                (moved && !proposal.signin)) {
                continue;
            }
            Group& group = proposal.likeness == any_login_form
                               ? groups_[{any_login_form, ""}]
                               : groups_[{proposal.likeness, without_query(proposal.redirect)}];
            group.members.push_back(i);
            group.signin = group.signin || proposal.signin;
            group.redirects += proposal.redirect.empty() ? 0 : 1;
            if (proposal.before != 0) {
                group.lost_texts.insert(proposal.before);
                group.has_start = group.has_start || proposal.is_start;
            } else if (!proposal.follows_login_box) {
                group.new_places.insert(without_query(proposal.url));
            }
        }
    }

    // Sites do have a page or two for members only, so one sign-in form alone proves nothing.
    bool is_wall(const Group& group) const {
        const size_t pages =
            std::max(group.redirects, group.lost_texts.size() + group.new_places.size());
        // A site may also have a login box on every page, but those pages then differ.
        const bool nothing_else =
            only_forms_ && (group.redirects > 0 || group.members.size() == forms_ ||
                            (facts_.has_credentials && forms_ <= most_login_pages));
        return group.signin && (group.lost_texts.size() > 1 || group.has_start ||
                                (pages > 1 && facts_.has_credentials) || nothing_else);
    }

    void weigh(const Group& group) {
        const bool wall = is_wall(group);
        if (wall || group.lost_texts.size() > 1) {
            take_as_harmful(group, wall);
        }
    }

    void take_as_harmful(const Group& group, bool wall) {
        for (const size_t i : group.members) {
            harmful_[i] = true;
        }
        if (worst_ == nullptr ||
            std::pair(wall, group.members.size()) > std::pair(walled_, worst_->members.size())) {
            worst_ = &group;
            walled_ = wall;
        }
    }

    void weigh_likes_of_start() {
        for (size_t i = 0; i < proposals_.size(); ++i) {
            if (proposals_[i].is_start || proposals_[i].is_like_start) {
                likes_of_start_.members.push_back(i);
                likes_of_start_.signin = likes_of_start_.signin || proposals_[i].has_password_field;
            }
        }
        const auto likes =
            static_cast<size_t>(std::ranges::count(proposals_, true, &Proposal::is_like_start));
        if (likes > 1 || (likes == 1 && facts_.documents - facts_.added.size() == 2)) {
            take_as_harmful(likes_of_start_, true);
        }
    }

    // Also holds back the new pages that belong to the harmful changes: the targets of their
    // redirects, and the forms of a login wall.
    void mark_new_parts() {
        std::set<std::string_view> targets;
        bool loses_start = false;
        for (size_t i = 0; i < proposals_.size(); ++i) {
            loses_start = loses_start || (harmful_[i] && proposals_[i].is_start);
            if (harmful_[i] && !proposals_[i].redirect.empty()) {
                targets.insert(without_query(proposals_[i].redirect));
            }
        }
        for (size_t i = 0; i < proposals_.size(); ++i) {
            if (proposals_[i].before == 0 &&
                (targets.contains(without_query(proposals_[i].url)) ||
                 (proposals_[i].has_password_field && (walled_ || loses_start)))) {
                harmful_[i] = true;
            }
        }
    }

    std::string describe(const Group& group) const {
        const Proposal& first = proposals_[group.members.front()];
        const std::string_view guess = group.signin ? "a login page; the login may have expired"
                                                    : "a login or error page, or a mistake";
        if (group.redirects == group.members.size()) {
            return fmt::format("{} to {}, which is likely {}",
                               counted(group.members.size(), "redirect"),
                               without_query(first.redirect), guess);
        }
        if (group.members.size() == 1 || first.likeness == any_login_form) {
            return fmt::format("{} (see {}) now {} what is likely {}",
                               counted(group.members.size(), "URL"), first.url,
                               group.members.size() == 1 ? "shows" : "show", guess);
        }
        return fmt::format("{} now lead to the same page (see {}), which is likely {}",
                           counted(group.members.size(), "URL"), first.url, guess);
    }

    // Removing one archive is one act, however many members it has.
    size_t lost_files() const {
        std::unordered_set<std::string_view> files;
        for (size_t i = 0; i < proposals_.size(); ++i) {
            if (const std::string_view url = proposals_[i].url;
                harmful_[i] && proposals_[i].before != 0) {
                files.insert(url.substr(0, url.find(member_mark)));
            }
        }
        return files.size();
    }

    std::optional<std::string> object() const {
        if (walled_) {
            return describe(*worst_);
        }
        size_t lost = 0;
        // A new page that is held may be part of a login wall, so it does not count as remaining.
        size_t left = facts_.documents;
        for (size_t i = 0; i < proposals_.size(); ++i) {
            lost += harmful_[i] && proposals_[i].before != 0 ? 1 : 0;
            left += !harmful_[i] && proposals_[i].before != 0 && proposals_[i].after != 0 ? 1 : 0;
            left -= proposals_[i].before != 0 ? 1 : 0;
        }
        const size_t before = facts_.documents - facts_.added.size();
        const bool too_many =
            is_too_many(lost, before, facts_.limit) && lost_files() > facts_.limit.count;
        if (lost == 0 || (left > 0 && !too_many)) {
            return std::nullopt;
        }
        const std::string loss =
            left == 0
                ? fmt::format("the source would lose everything ({})", counted(lost, "document"))
                : fmt::format("{} of its {} documents would be lost, more than MaxDelete allows",
                              lost, before);
        return worst_ == nullptr ? loss : loss + ": " + describe(*worst_);
    }

    std::span<const Proposal> proposals_;
    const SourceFacts& facts_;
    std::vector<bool> harmful_;
    size_t forms_;
    bool only_forms_;  // the source would have no other documents
    std::map<std::pair<uint64_t, std::string_view>, Group> groups_;
    Group likes_of_start_;
    const Group* worst_ = nullptr;
    bool walled_ = false;
};

}  // namespace

Ruling judge_proposals(std::span<const Proposal> proposals, const SourceFacts& facts) {
    return Judge(proposals, facts).rule();
}

bool is_too_many(size_t lost, size_t documents, DeleteLimit limit) {
    return lost > limit.count && lost * 100 > limit.percent * documents;
}

}  // namespace ds
