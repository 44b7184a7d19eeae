#include "serve/queuer.hpp"

#include "base/deadline.hpp"
#include "serve/exchange.hpp"

namespace ds {

Queuer::Turn::Turn(Queuer& queuer, const std::function<bool()>& has_hung_up) : queuer_(queuer) {
    std::unique_lock lock(queuer.mutex_);
    if (queuer.running_ < queuer.most_running_) {
        ++queuer.running_;
        return;
    }
    if (queuer.waiting_.size() >= queuer.most_waiting_) {
        throw WebError(HttpStatus::unavailable, "busy");
    }
    queuer.waiting_.push_back(this);
    position_ = queuer.waiting_.size();
    while (!called_.wait_for(lock, Deadline::asking_interval, [&] { return admitted_; })) {
        if (has_hung_up()) {
            std::erase(queuer.waiting_, this);
            throw Abandoned(Abandoned::Cause::unwanted);
        }
    }
}

// The turn passes straight to the first waiting search, so that no newcomer can overtake it.
Queuer::Turn::~Turn() {
    const std::lock_guard lock(queuer_.mutex_);
    if (queuer_.waiting_.empty()) {
        --queuer_.running_;
        return;
    }
    Turn& next = *queuer_.waiting_.front();
    queuer_.waiting_.pop_front();
    next.admitted_ = true;
    next.called_.notify_one();
}

Queuer::Load Queuer::load() {
    const std::lock_guard lock(mutex_);
    return {running_, waiting_.size()};
}

}  // namespace ds
