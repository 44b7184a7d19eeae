// Ends a thread's work when its time is up, or when nobody waits for the result any more.
//
// Costly loops report their work with count_work(), which looks at the clock only now and then.
#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>

#include "base/time.hpp"

namespace ds {

// Thrown when a Deadline has passed. It does not derive from Error, so that code which catches an
// Error and carries on does not swallow it.
class Abandoned : public std::runtime_error {
public:
    enum class Cause { out_of_time, unwanted };

    explicit Abandoned(Cause cause);

    Cause cause() const { return cause_; }

private:
    Cause cause_;
};

// Applies to the thread that created it. While it exists, it replaces any earlier Deadline of that
// thread.
class Deadline {
public:
    // How often `is_unwanted` is called. Work that ends sooner is never abandoned as unwanted.
    static constexpr std::chrono::milliseconds asking_interval{250};

    // A `limit` of zero means no time limit.
    explicit Deadline(Clock::duration limit, std::function<bool()> is_unwanted = {});
    Deadline(const Deadline&) = delete;
    Deadline& operator=(const Deadline&) = delete;
    ~Deadline();

    // Returns true if this thread should stop. Once true, the result stays true.
    static bool has_passed();

    // Throws Abandoned if this thread should stop.
    static void check();

private:
    Clock::time_point end_;
    Clock::time_point next_asking_;
    std::function<bool()> is_unwanted_;
    std::optional<Abandoned::Cause> cause_;
    Deadline* outer_;
};

inline constinit thread_local int64_t steps_before_check = 0;

// Counts work, and throws Abandoned if a check finds that this thread should stop. A step is about
// as much work as reading one posting or one word.
inline void count_work(size_t steps) {
    steps_before_check -= static_cast<int64_t>(steps);
    if (steps_before_check < 0) [[unlikely]] {
        Deadline::check();
    }
}

}  // namespace ds
