// Asks a server with the OpenAI-style route /v1/embeddings for vectors.
#pragma once

#include "base/curl.hpp"
#include "base/owner.hpp"
#include "base/time.hpp"
#include "config/secret.hpp"
#include "tuning/tuning.hpp"
#include "vectors/vectors.hpp"

namespace ds {

// The text whose vector tells models apart.
constexpr std::string_view probe_text = "xqzv jhkw bnmpf";

// The server gave no vectors.
class EmbedFailure : public Error {
public:
    EmbedFailure(const std::string& message, long http_status, std::optional<Seconds> wait = {});

    long status;  // 0 if there was no answer, and 504 if none came in time
    std::optional<Seconds> retry_after;
};

// It makes one request at a time, and keeps its connection.
class EmbedClient {
public:
    // Throws if the key cannot be looked up.
    EmbedClient(EmbedServer server, const std::optional<Secret>& key);

    const EmbedServer& server() const { return server_; }

    // Makes one attempt. Returns a vector for each text, in order and all of one size.
    std::vector<UnitVector> ask(std::span<const std::string> texts, Clock::duration timeout);

    VectorModel model_with(const UnitVector& probe) const {
        return {server_.model_name(), static_cast<uint32_t>(probe.size()), mark_of(probe)};
    }

private:
    [[noreturn]] void refuse(long status, std::string_view cause,
                             std::optional<Seconds> wait = {}) const;

    EmbedServer server_;
    std::string key_;
    Owner<curl_slist, curl::slist_free_all> headers_;
    Owner<CURL, curl::easy_cleanup> handle_;
};

// Reads the server's answer for this many texts. Throws an Error that says what is wrong with it.
std::vector<UnitVector> read_embeddings(std::string_view answer, size_t count);

}  // namespace ds
