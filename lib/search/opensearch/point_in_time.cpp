#include "search/opensearch/point_in_time.hpp"

#include "base/deadline.hpp"
#include "base/log.hpp"

namespace ds {
namespace {

// Opening and closing have their own deadlines. Abandoning them together with the search would
// leave the point in time open. The deadlines are short, because a signal waits for these requests.
constexpr Seconds longest_opening{15};
constexpr Seconds longest_closing{3};

}  // namespace

// If the answer is lost, nobody can close the point in time. So it has a short life until its first
// use.
PointInTime::PointInTime(ClusterClient& client) : client_(client) {
    const std::lock_guard lock(mutex_);
    try {
        const Deadline deadline(longest_opening);
        const ClusterReply reply = client.require(
            "POST", "/_search/point_in_time?keep_alive=1m&allow_partial_pit_creation=false");
        id_ = reply.json["pit_id"].json();
        is_open_ = true;
    } catch (const Abandoned&) {
        client.outage("it did not open a point in time");
    }
}

std::string PointInTime::request_member() const {
    return fmt::format(R"("pit":{{"id":{},"keep_alive":"5m"}})", id_);
}

void PointInTime::close() noexcept {
    try {
        const std::lock_guard lock(mutex_);
        if (std::exchange(is_open_, false)) {
            const Deadline deadline(longest_closing);
            client_.ask("DELETE", "//_search/point_in_time",
                        fmt::format(R"({{"pit_id":[{}]}})", id_));
        }
    } catch (const std::exception& error) {
        note("a point in time stays open until it expires: {}", error.what());
    }
}

}  // namespace ds
