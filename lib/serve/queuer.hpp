// Limits how many searches run at once. The other searches wait in the order of their arrival.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

namespace ds {

class Queuer {
public:
    Queuer(size_t most_running, size_t most_waiting)
        : most_running_(most_running), most_waiting_(most_waiting) {}

    // The right to run one search.
    class Turn {
    public:
        // Waits until the search may run. Throws WebError if the queue is full, and Abandoned if
        // the visitor leaves.
        Turn(Queuer& queuer, const std::function<bool()>& has_hung_up);
        Turn(const Turn&) = delete;
        Turn& operator=(const Turn&) = delete;
        ~Turn();

        // Returns the position in the queue on arrival, or 0 if the search did not have to wait.
        size_t position() const { return position_; }

    private:
        friend Queuer;

        Queuer& queuer_;
        size_t position_ = 0;
        bool admitted_ = false;
        std::condition_variable called_;
    };

    struct Load {
        size_t running;
        size_t waiting;
    };
    Load load();

private:
    size_t most_running_;
    size_t most_waiting_;
    std::mutex mutex_;
    size_t running_ = 0;
    std::deque<Turn*> waiting_;
};

}  // namespace ds
