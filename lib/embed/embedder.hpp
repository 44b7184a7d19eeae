// Gets the vectors of passages, patiently: in batches, with retries, and in pieces if need be.
#pragma once

#include "embed/client.hpp"

namespace ds {

constexpr size_t batch_texts = 32;

// The functions throw EmbedFailure when their attempts are used up.
class Embedder {
public:
    Embedder(EmbedServer server, const std::optional<Secret>& key)
        : client_(std::move(server), key) {}

    // The first call asks the server.
    const VectorModel& model();

    // Returns a vector for each text. It is empty if the server works, but refuses even a small
    // piece of that text.
    std::vector<UnitVector> embed(std::span<const std::string> texts);

private:
    std::vector<UnitVector> ask_patiently(std::span<const std::string> inputs);
    std::vector<UnitVector> embed_batch(std::span<const std::string> texts);
    UnitVector embed_halves(std::string_view text);
    bool still_works();

    EmbedClient client_;
    std::optional<VectorModel> model_;
    Clock::time_point checked_;
};

}  // namespace ds
