// Finds files and folders by their names, as archie does.
#pragma once

#include "archie/entries.hpp"
#include "base/store.hpp"

namespace ds {

// Those with exact_ are tried only if no name is exactly the pattern.
enum class NameMatch { sub, subcase, exact, regex, exact_sub, exact_subcase, exact_regex };
inline constexpr auto name_match_names = names_for<NameMatch>(
    "sub", "subcase", "exact", "regex", "exact_sub", "exact_subcase", "exact_regex");

enum class NameOrder { none, filename, hostname, size, time };

struct NameSearch {
    static constexpr size_t longest_pattern = 1024;

    std::string pattern;
    NameMatch match = NameMatch::sub;
    std::vector<std::string> domains;  // endings of hosts
    std::vector<std::string> paths;    // parts of folders
    NameOrder order = NameOrder::none;
    bool reversed = false;
    size_t most_hits = 100;  // 0 for all
    size_t most_names = 0;   // distinct ones
    size_t most_hits_a_name = 0;

    // By archie's names for the variables, and its ways to write their values. Throws.
    void set(std::string_view variable, std::string_view value);
    // Throws if the pattern is empty, too long or malformed.
    void check() const;
};

struct NameHit {
    const FtpSite* site;
    std::string folder;
    std::string name;
    std::string mode;
    ListedFile::Kind kind;
    size_t size;
    Time time;

    std::string url() const;
    // The folder from the server's root, with a slash at its start.
    std::string location() const;
};

// A hit's site lasts as long as the finder.
class NameFinder {
public:
    // It sees the sites as they are now, whatever changes meanwhile.
    explicit NameFinder(const Store& store);

    std::span<const FtpSite> sites() const { return sites_; }

    // Gives the number of hits. Throws if the pattern is malformed.
    size_t find(const NameSearch& search, const std::function<void(const NameHit&)>& visit);

private:
    void each_match(const NameSearch& search, NameMatch match,
                    const std::function<bool(NameHit)>& take);
    size_t find_by(const NameSearch& search, NameMatch match,
                   const std::function<void(const NameHit&)>& visit);

    std::optional<Ledger> ledger_;
    std::vector<FtpSite> sites_;
};

}  // namespace ds
