// A view of a cluster's index that later changes leave as it is. A node allows only a few hundred
// of them, so each is closed however its search ends: also by a failure or by a signal.
#pragma once

#include "search/opensearch/client.hpp"
#include "search/opensearch/termination_guard.hpp"

namespace ds {

class PointInTime {
public:
    explicit PointInTime(ClusterClient& client);
    PointInTime(const PointInTime&) = delete;
    PointInTime& operator=(const PointInTime&) = delete;
    ~PointInTime() { close(); }

    // The member of a search request that names it, and keeps it open for a while longer.
    std::string request_member() const;

private:
    void close() noexcept;

    ClusterClient& client_;
    std::mutex mutex_;  // is held while it is opened or closed
    std::string id_;    // as JSON
    bool is_open_ = false;
    TerminationGuard guard_{[this] { close(); }};
};

}  // namespace ds
