// Holds a view of a cluster's index that later changes do not affect. A node allows only a few
// hundred such views, so each is closed however its search ends, even by a failure or a signal.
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

    // Returns the member of a search request that names this view and extends its life.
    std::string request_member() const;

private:
    void close() noexcept;

    ClusterClient& client_;
    std::mutex mutex_;  // held while the view is opened or closed
    std::string id_;    // as JSON
    bool is_open_ = false;
    TerminationGuard guard_{[this] { close(); }};
};

}  // namespace ds
