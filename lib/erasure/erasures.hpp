// Keeps the list of the URLs that ds-erase has removed from a domain, and that must stay out.
#pragma once

#include <functional>
#include <span>

#include "base/store.hpp"
#include "base/time.hpp"

namespace ds {

struct Erasure {
    std::string url;
    bool is_wildcard = false;
    Time time;
    // False while a file of the store may still hold the text. Searches then hide it themselves.
    bool is_purged = false;

    // A URL also covers its parts, such as the members of an archive.
    bool covers(std::string_view other) const;
};

class Erasures {
public:
    Erasures() = default;
    explicit Erasures(std::span<const Erasure> erasures) { add(erasures); }

    // Reads the domain's list, which may not exist. Throws if it is damaged.
    static Erasures of(const Store& store);

    // Changes the domain's list, atomically and durably. Any process may do so at any time.
    static void edit(const Store& store, const std::function<void(std::vector<Erasure>&)>& change);

    // An erasure replaces an earlier one of the same URL.
    void add(std::span<const Erasure> erasures);

    bool empty() const { return all_.empty(); }
    const std::vector<Erasure>& all() const { return all_; }
    std::vector<Erasure> unpurged() const;

    // Returns an erasure that covers the URL, or null.
    const Erasure* find(std::string_view url) const;
    bool covers(std::string_view url) const { return !empty() && find(url) != nullptr; }

private:
    std::vector<Erasure> all_;
    StringMap<size_t> places_;  // by URL
    std::vector<size_t> wildcards_;
};

}  // namespace ds
