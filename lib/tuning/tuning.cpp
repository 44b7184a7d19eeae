#include "tuning/tuning.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/tagged.hpp"
#include "url/wildcard.hpp"

namespace ds {
namespace {

enum class TuningTag : uint64_t { pin, boost, weights, embed };

template <class Value>
void add_missing(std::vector<Value>& values, const std::vector<Value>& more) {
    for (const Value& value : more) {
        if (std::ranges::count(values, value) == 0) {
            values.push_back(value);
        }
    }
}

}  // namespace

void Tuning::merge(const Tuning& other) {
    add_missing(pins, other.pins);
    add_missing(boosts, other.boosts);
    weights = weights.empty() ? other.weights : weights;
    embed = embed.url.empty() ? other.embed : embed;
}

double boost_factor(std::span<const Boost> boosts, std::string_view url) {
    double factor = 1;
    for (const Boost& boost : boosts) {
        factor *= matches_wildcard(boost.wildcard, url) ? boost.factor : 1;
    }
    return std::min(factor, Boost::highest);
}

std::string pack_tuning(const Tuning& tuning) {
    std::string bytes;
    TaggedWriter<TuningTag> out(bytes);
    for (const Pin& pin : tuning.pins) {
        std::string value;
        put_string(value, pin.words);
        out.bytes(TuningTag::pin, value + pin.url);
    }
    for (const Boost& boost : tuning.boosts) {
        std::string value;
        put_fixed(value, boost.factor);
        out.bytes(TuningTag::boost, value + boost.wildcard);
    }
    if (!tuning.weights.empty()) {
        out.bytes(TuningTag::weights, tuning.weights);
    }
    if (const EmbedServer& embed = tuning.embed; !embed.url.empty()) {
        std::string value;
        for (const std::string& text :
             {embed.url, embed.model, embed.query_prefix, embed.document_prefix}) {
            put_string(value, text);
        }
        put_fixed(value, embed.query_timeout);
        out.bytes(TuningTag::embed, value);
    }
    return bytes;
}

Tuning unpack_tuning(std::string_view bytes) {
    Tuning tuning;
    for (TaggedReader<TuningTag> in(bytes); in.next();) {
        ByteReader value(in.bytes());
        switch (in.tag()) {
        case TuningTag::pin:
            tuning.pins.push_back({std::string(value.string()), std::string(value.rest())});
            break;
        case TuningTag::boost:
            tuning.boosts.push_back({value.fixed<double>(), std::string(value.rest())});
            break;
        case TuningTag::weights:
            tuning.weights = in.bytes();
            break;
        case TuningTag::embed:
            tuning.embed = {std::string(value.string()), std::string(value.string()),
                            std::string(value.string()), std::string(value.string()),
                            value.fixed<std::chrono::seconds>()};
            break;
        default:
            in.pass_over();
        }
    }
    return tuning;
}

std::string describe_gone(const Pin& pin) {
    return fmt::format(
        "the pin for \"{}\" is skipped, because {} is not in the index; ds-why tells the reason",
        pin.words, pin.url);
}

}  // namespace ds
