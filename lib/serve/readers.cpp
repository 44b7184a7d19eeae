#include "serve/readers.hpp"

#include "access/accounts.hpp"
#include "base/log.hpp"

namespace ds {
namespace {

// A change of groups takes effect after this time at the latest.
constexpr Seconds reader_life{1};
constexpr size_t most_known_readers = 4096;

}  // namespace

std::vector<std::string> Readers::trusted_values(const WebRequest& request,
                                                 const std::string& header) {
    std::vector<std::string> values =
        header.empty() ? std::vector<std::string>() : request.headers(header);
    const auto has_peer = [&](const Subnet& subnet) {
        return request.peer && subnet.has(*request.peer);
    };
    if (values.empty() || request.is_from_socket ||
        std::ranges::any_of(settings_.trusted, has_peer)) {
        return values;
    }
    if (!has_warned_.exchange(true)) {
        warn("the header {} from {} is ignored; if that is your proxy, name it with --trust",
             header, request.peer.value_or(Address()).text());
    }
    return {};
}

std::shared_ptr<const ReaderIdentity> Readers::of(const WebRequest& request) {
    const std::vector<std::string> names = request.remote_user.empty()
                                               ? trusted_values(request, settings_.user_header)
                                               : std::vector{request.remote_user};
    if (names.size() > 1) {
        throw WebError(HttpStatus::bad_request, "the request names more than one user");
    }
    const std::string name(names.empty() ? "" : trim(names.front()));
    const std::vector<std::string> lists = trusted_values(request, settings_.groups_header);
    const std::string listed = join(lists, ",");
    const std::string key = fmt::format("{} {} {}{}", name.size(), lists.size(), name, listed);

    std::unique_lock lock(mutex_);
    if (const auto found = known_.find(key);
        found != known_.end() && Clock::now() - found->second.since < reader_life) {
        return found->second.reader;
    }
    lock.unlock();

    std::optional<std::vector<std::string>> groups;
    if (!lists.empty()) {
        std::ranges::transform(split(listed, ",;|"), std::back_inserter(groups.emplace()),
                               [](std::string_view group) { return std::string(trim(group)); });
    }
    const Known known{std::make_shared<const ReaderIdentity>(look_up_reader(name, groups)),
                      Clock::now()};
    lock.lock();
    if (known_.size() >= most_known_readers) {
        known_.clear();
    }
    return (known_[key] = known).reader;
}

std::string Readers::varying_headers() const {
    std::string names;
    for (const std::string& header : {settings_.user_header, settings_.groups_header}) {
        names += header.empty() ? "" : ", " + header;
    }
    return names;
}

}  // namespace ds
