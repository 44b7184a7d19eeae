// Holds the operator's settings for the order of hits. They are kept with an index, and can change
// without a rebuild.
#pragma once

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

struct Tuning {
    std::vector<Pin> pins;
    std::vector<Boost> boosts;
    std::string weights;  // as for --weight, such as title=4,body=1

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
