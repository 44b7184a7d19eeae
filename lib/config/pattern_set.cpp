#include "config/pattern_set.hpp"

#include <re2/set.h>

#include "base/strings.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

RE2::Options set_options() {
    constexpr int64_t most_memory = int64_t{48} << 20;
    RE2::Options options;
    options.set_log_errors(false);
    options.set_never_capture(true);
    options.set_max_mem(most_memory);
    return options;
}

}  // namespace

struct PatternSet::Automaton {
    RE2::Set set{set_options(), RE2::UNANCHORED};
};

PatternSet::PatternSet(std::vector<const Pattern*> patterns) : patterns_(std::move(patterns)) {
    if (patterns_.empty()) {
        return;
    }
    automaton_ = std::make_unique<Automaton>();
    bool usable = true;
    for (size_t place = 0; place < patterns_.size(); ++place) {
        usable = usable && automaton_->set.Add(patterns_[place]->url_expression(), nullptr) >= 0;
        if (patterns_[place]->is_negated()) {
            negated_.push_back(place);
        }
    }
    if (!usable || !automaton_->set.Compile()) {
        automaton_.reset();
    }
}

PatternSet::~PatternSet() = default;

bool PatternSet::find(std::string_view url, std::vector<size_t>& places) const {
    std::vector<int> found;
    RE2::Set::ErrorInfo error{};
    automaton_->set.Match({url.data(), url.size()}, &found, &error);
    places.insert(places.end(), found.begin(), found.end());
    return error.kind == RE2::Set::kNoError;
}

std::vector<size_t> PatternSet::matching(std::string_view url) const {
    std::vector<size_t> found;
    std::vector<size_t> places;
    if (automaton_ && find(url, found) &&
        (!contains(url, "%") || find(percent_decoded(url), found))) {
        std::ranges::sort(found);
        found.erase(std::ranges::unique(found).begin(), found.end());
        std::ranges::set_symmetric_difference(found, negated_, std::back_inserter(places));
        return places;
    }
    for (size_t place = 0; place < patterns_.size(); ++place) {
        if (patterns_[place]->matches_url(url)) {
            places.push_back(place);
        }
    }
    return places;
}

}  // namespace ds
