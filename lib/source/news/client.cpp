#include "source/news/client.hpp"

#include "source/news/news.hpp"

namespace ds {

void NewsClient::start(Request request, const Access& access, Done done) {
    Key key{origin_of(request.url), request.settings, request.with_credentials};
    auto idle = idle_.extract(key);
    auto server = idle ? std::move(idle.mapped()) : std::make_unique<Nntp>(request, access);
    jobs_.start([request = std::move(request),
                 visit = Visit{std::move(key), std::move(server), std::move(done)}]() mutable {
        visit.response = fetch_news(request, *visit.server);
        return std::move(visit);
    });
}

bool NewsClient::finish() {
    std::vector<Visit> visits = jobs_.take_finished();
    for (Visit& visit : visits) {
        if (visit.server->is_spent()) {
            // The idle connections to the same server have probably been closed too.
            idle_.erase(visit.key);
        } else {
            idle_.emplace(visit.key, std::move(visit.server));
        }
        visit.done(std::move(visit.response));
    }
    return !visits.empty();
}

}  // namespace ds
