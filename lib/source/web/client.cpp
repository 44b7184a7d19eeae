#include "source/web/client.hpp"

namespace ds {
namespace {

constexpr long kept_connections = 512;

}  // namespace

Client::Client() : multi_(curl::multi_init()) {
    if (!multi_) {
        fail("cannot start libcurl");
    }
    curl::multi_setopt(multi_.get(), CURLMOPT_MAXCONNECTS, kept_connections);
}

Client::~Client() {
    for (const auto& [handle, transfer] : transfers_) {
        curl::multi_remove_handle(multi_.get(), handle);
    }
}

void Client::start(Request request, Done done) {
    const Access& access = access_for(*request.settings);
    if (protocol_of(request.url) == Protocol::news) {
        return news_.start(std::move(request), access, std::move(done));
    }
    const bool explicit_tls = explicit_tls_.contains(origin_of(request.url));
    auto idle = idle_lines_.extract(std::string(origin_of(request.url)));
    add(std::unique_ptr<Transfer>(new Transfer{std::move(request), access, std::move(done),
                                               explicit_tls,
                                               idle ? std::move(idle.mapped()) : nullptr}));
}

// People write ftps:// both for TLS from the first byte and for TLS after AUTH.
bool Client::tries_other_tls(Transfer& transfer, CURLcode result) {
    const std::string_view origin = origin_of(transfer.request.url);
    if (transfer.explicit_tls && result == CURLE_OK) {
        explicit_tls_.emplace(origin);
    }
    if (transfer.explicit_tls || scheme_of(origin) != Scheme::ftps || transfer.header_bytes > 0 ||
        (result != CURLE_SSL_CONNECT_ERROR && result != CURLE_COULDNT_CONNECT)) {
        return false;
    }
    add(std::unique_ptr<Transfer>(new Transfer{std::move(transfer.request), transfer.access,
                                               std::move(transfer.done), true}));
    return true;
}

void Client::add(std::unique_ptr<Transfer> transfer) {
    transfer->jar = cookies_.jar_for(transfer->request, transfer->access);
    transfer->bytes_in_memory = &bytes_in_memory_;
    transfer->configure();
    CURL* handle = transfer->handle.get();
    if (const CURLMcode result = curl::multi_add_handle(multi_.get(), handle); result != CURLM_OK) {
        fail("cannot start a transfer: {}", curl::multi_strerror(result));
    }
    transfers_.emplace(handle, std::move(transfer));
}

bool Client::finish_transfers() {
    int count = 0;
    if (const CURLMcode result = curl::multi_perform(multi_.get(), &count); result != CURLM_OK) {
        fail("libcurl failed: {}", curl::multi_strerror(result));
    }
    bool any = news_.finish();
    while (const CURLMsg* message = curl::multi_info_read(multi_.get(), &count)) {
        const CURLcode result = message->data.result;
        const auto transfer = std::move(transfers_.extract(message->easy_handle).mapped());
        curl::multi_remove_handle(multi_.get(), transfer->handle.get());
        if (!tries_other_tls(*transfer, result)) {
            transfer->conclude(result);
            if (transfer->line) {
                transfer->handle.reset();
                idle_lines_.emplace(origin_of(transfer->request.url), std::move(transfer->line));
            }
            transfer->done(std::move(transfer->response));
        }
        any = true;
    }
    return any;
}

void Client::poll(int fd, std::chrono::milliseconds longest) {
    if (finish_transfers()) {
        return;
    }
    std::array<curl_waitfd, 2> others{
        {{news_.signal(), CURL_WAIT_POLLIN, 0}, {fd, CURL_WAIT_POLLIN, 0}}};
    curl::multi_poll(multi_.get(), others.data(), fd < 0 ? 1U : 2U,
                     static_cast<int>(longest.count()), nullptr);
}

}  // namespace ds
