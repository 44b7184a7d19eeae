#include "embed/embedder.hpp"

#include <cmath>
#include <thread>

#include "base/log.hpp"
#include "base/utf8.hpp"
#include "record/record.hpp"

namespace ds {
namespace {

using namespace std::chrono_literals;

constexpr auto batch_timeout = 120s;
constexpr size_t batch_bytes = size_t{32} << 10;
constexpr size_t shortest_split_text = 64;
constexpr auto model_check_interval = 10s;

// A server that asks for patience gets more attempts than one that fails.
constexpr int most_attempts = 4;
constexpr int most_throttled_attempts = 10;
constexpr Clock::duration first_pause = 250ms;
constexpr Clock::duration longest_wait = 120s;

// Servers use all of these for an input that is too long, and each has its own words for it.
bool may_blame_input(long code) {
    constexpr std::array<long, 4> codes{400, 413, 422, 500};
    return std::ranges::count(codes, code) > 0;
}

bool is_temporary(long code) {
    constexpr long request_timeout = 408;
    return code == 0 || code == request_timeout || code == status::too_many_requests ||
           code >= status::server_error;
}

}  // namespace

const VectorModel& Embedder::model() {
    if (!model_) {
        model_ = client_.model_with(ask_patiently(std::array{std::string(probe_text)}).front());
        checked_ = Clock::now();
    }
    return *model_;
}

// Throws if the server has swapped its model since the start.
bool Embedder::still_works() {
    try {
        const VectorModel present = client_.model_with(
            client_.ask(std::array{std::string(probe_text)}, batch_timeout).front());
        checked_ = Clock::now();
        if (present.is_same_as(model())) {
            return true;
        }
    } catch (const EmbedFailure&) {
        return false;
    }
    throw Error("the model server has changed its model meanwhile; the next run starts afresh",
                Exit::incomplete);
}

// Returns no vectors if the server refuses these inputs, but not others.
std::vector<UnitVector> Embedder::ask_patiently(std::span<const std::string> inputs) {
    Clock::duration pause = first_pause;
    for (int attempt = 1;; ++attempt, pause *= 2) {
        try {
            std::vector<UnitVector> vectors = client_.ask(inputs, batch_timeout);
            // A server that was away, or has been in use for a while, may have another model by
            // now.
            if (model_ && (attempt > 1 || Clock::now() - checked_ > model_check_interval)) {
                still_works();
            }
            return vectors;
        } catch (const EmbedFailure& failure) {
            if (model_ && may_blame_input(failure.status) && still_works()) {
                return {};
            }
            const Clock::duration wait = failure.retry_after ? *failure.retry_after : pause;
            if (!is_temporary(failure.status) || wait > longest_wait ||
                attempt >= (failure.status == status::too_many_requests ? most_throttled_attempts
                                                                        : most_attempts)) {
                throw;
            }
            note("{}; trying again", failure.what());
            std::this_thread::sleep_for(wait);
        }
    }
}

// A text that is too long for the model gets the mean direction of its halves.
UnitVector Embedder::embed_halves(std::string_view text) {
    if (text.size() < shortest_split_text) {
        return {};
    }
    size_t middle = utf8_prefix(text, text.size() / 2).size();
    if (const size_t space = text.find_last_of(" \n", middle);
        space != text.npos && space > middle / 2) {
        middle = space;
    }
    std::vector<UnitVector> halves = embed_batch(
        std::array{std::string(text.substr(0, middle)), std::string(trim(text.substr(middle)))});
    if (halves[0].empty() || halves[1].empty()) {
        return std::move(halves[halves[0].empty() ? 1 : 0]);
    }
    const float length = std::sqrt(std::max(2 + 2 * cosine(halves[0], halves[1]), 1e-6F));
    std::ranges::transform(halves[0], halves[1], halves[1].begin(),
                           [&](float a, float b) { return (a + b) / length; });
    return cosine(halves[1], halves[1]) > 0 ? halves[1] : halves[0];
}

std::vector<UnitVector> Embedder::embed_batch(std::span<const std::string> texts) {
    const size_t dimensions = model().dimensions;
    std::vector<std::string> inputs;
    std::ranges::transform(texts, std::back_inserter(inputs), [&](const std::string& text) {
        return client_.server().document_prefix + text;
    });
    std::vector<UnitVector> vectors = ask_patiently(inputs);
    if (!vectors.empty()) {
        if (vectors.front().size() != dimensions) {
            throw Error(fmt::format("the model server gave vectors of {} numbers, and then of {}",
                                    dimensions, vectors.front().size()),
                        Exit::incomplete);
        }
        return vectors;
    }
    if (texts.size() == 1) {
        return {embed_halves(texts.front())};
    }
    vectors = embed_batch(texts.first(texts.size() / 2));
    std::ranges::move(embed_batch(texts.subspan(texts.size() / 2)), std::back_inserter(vectors));
    return vectors;
}

std::vector<UnitVector> Embedder::embed(std::span<const std::string> texts) {
    std::vector<UnitVector> vectors;
    while (!texts.empty()) {
        size_t count = 0;
        for (size_t bytes = 0;
             count < std::min(texts.size(), batch_texts) && bytes < batch_bytes;) {
            bytes += texts[count++].size();
        }
        std::ranges::move(embed_batch(texts.first(count)), std::back_inserter(vectors));
        texts = texts.subspan(count);
    }
    return vectors;
}

}  // namespace ds
