// Holds the operator's settings for the order of hits. They are kept with an index, and can change
// without a rebuild.
#pragma once

#include <chrono>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ds {

struct Pin {
    std::string words;
    std::string url;

    bool operator==(const Pin&) const = default;
};

struct Boost {
    static constexpr double lowest = 0.001;
    static constexpr double highest = 100;

    double factor = 1;
    std::string wildcard;

    bool operator==(const Boost&) const = default;
};

// An Embed line with its settings. The key is not here, because an index may be copied.
struct EmbedServer {
    std::string url;  // empty if there is no Embed line
    std::string model;
    std::string query_prefix;
    std::string document_prefix;
    std::chrono::seconds query_timeout{1};

    bool operator==(const EmbedServer&) const = default;

    // Vectors that were made with another prefix count as those of another model.
    std::string model_name() const {
        return document_prefix.empty() ? model : model + " with the prefix " + document_prefix;
    }
};

struct Tuning {
    std::vector<Pin> pins;
    std::vector<Boost> boosts;
    std::string weights;  // as for --weight, such as title=4,body=1
    EmbedServer embed;

    bool operator==(const Tuning&) const = default;

    // Adds the settings of another index that is searched together with this one.
    void merge(const Tuning& other);
};

// Returns the product of the factors that apply to the URL, up to Boost::highest.
double boost_factor(std::span<const Boost> boosts, std::string_view url);

std::string pack_tuning(const Tuning& tuning);

// Throws Damaged.
Tuning unpack_tuning(std::string_view bytes);

// Returns the warning for a pin whose page is not in the index.
std::string describe_gone(const Pin& pin);

}  // namespace ds
