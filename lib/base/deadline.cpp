#include "base/deadline.hpp"

#include <utility>

namespace ds {
namespace {

constexpr int64_t steps_between_checks = 8192;

constinit thread_local Deadline* current_deadline = nullptr;

}  // namespace

Abandoned::Abandoned(Cause cause)
    : std::runtime_error(cause == Cause::out_of_time ? "the time is up"
                                                     : "nobody waits for the result"),
      cause_(cause) {}

Deadline::Deadline(Clock::duration limit, std::function<bool()> is_unwanted)
    : end_(limit == Clock::duration::zero() ? Clock::time_point::max() : Clock::now() + limit),
      next_asking_(Clock::now() + asking_interval),
      is_unwanted_(std::move(is_unwanted)),
      outer_(std::exchange(current_deadline, this)) {
    steps_before_check = steps_between_checks;
}

Deadline::~Deadline() {
    current_deadline = outer_;
}

bool Deadline::has_passed() {
    if (current_deadline == nullptr) {
        return false;
    }

    Deadline& deadline = *current_deadline;
    const Clock::time_point time = Clock::now();
    if (time >= deadline.end_) {
        deadline.cause_ = Abandoned::Cause::out_of_time;
    } else if (deadline.is_unwanted_ && time >= deadline.next_asking_) {
        deadline.next_asking_ = time + asking_interval;
        deadline.cause_ = deadline.is_unwanted_() ? Abandoned::Cause::unwanted : deadline.cause_;
    }
    return deadline.cause_.has_value();
}

void Deadline::check() {
    steps_before_check = steps_between_checks;
    if (has_passed()) {
        throw Abandoned(current_deadline->cause_.value_or(Abandoned::Cause::out_of_time));
    }
}

}  // namespace ds
