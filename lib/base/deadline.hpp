// Ends a thread's work when its time is up, or when nobody waits for the result any more.
//
// Costly loops report their work with count_work(), which looks at the clock only now and then.
#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>

#include "base/time.hpp"

namespace ds {

// It is no Error, so that code which passes over a failure does not pass over this.
class Abandoned : public std::runtime_error {
public:
    enum class Cause { out_of_time, unwanted };

    explicit Abandoned(Cause cause);

    Cause cause() const { return cause_; }

private:
    Cause cause_;
};

// It holds for the thread that made it, and stands in for any earlier one until its own end.
class Deadline {
public:
    // How often `is_unwanted` is asked. Work that takes less time is always finished.
    static constexpr std::chrono::milliseconds asking_interval{250};

    // A limit of zero means that there is none.
    explicit Deadline(Clock::duration limit, std::function<bool()> is_unwanted = {});
    Deadline(const Deadline&) = delete;
    Deadline& operator=(const Deadline&) = delete;
    ~Deadline();

    // Whether this thread should stop. Once true, it stays true.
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

// A step is about as much work as reading one posting or one word. Throws Abandoned.
inline void count_work(size_t steps) {
    steps_before_check -= static_cast<int64_t>(steps);
    if (steps_before_check < 0) [[unlikely]] {
        Deadline::check();
    }
}

}  // namespace ds
