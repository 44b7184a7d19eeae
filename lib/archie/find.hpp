// Finds files and folders by their names, as archie does.
#pragma once

#include "access/reader_identity.hpp"
#include "archie/entries.hpp"
#include "base/store.hpp"

namespace ds {

// The exact_ types look for the exact name first, and use their second method only if that finds
// nothing.
enum class NameMatch { sub, subcase, exact, regex, exact_sub, exact_subcase, exact_regex };
inline constexpr auto name_match_names = names_for<NameMatch>(
    "sub", "subcase", "exact", "regex", "exact_sub", "exact_subcase", "exact_regex");

enum class NameOrder { none, filename, hostname, size, time };

struct NameSearch {
    static constexpr size_t longest_pattern = 1024;

    std::string pattern;
    NameMatch match = NameMatch::sub;
    std::vector<std::string> domains;  // if any are given, the host must end in one of them
    std::vector<std::string> paths;    // if any are given, the folder must contain one of them
    NameOrder order = NameOrder::none;
    bool reversed = false;
    size_t most_hits = 100;  // 0 for no limit
    size_t most_names = 0;   // limits the number of distinct names
    size_t most_hits_a_name = 0;
    bool is_wildcard = false;  // the pattern has stars or question marks, and covers the whole name
    std::string folder_end;    // if given, the folder's URL must end in it
    bool counts_all = false;   // find() also counts the matches beyond `most_hits`

    // Sets a variable. Names and values are written as in archie. Throws if either is invalid.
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
    // Returns the folder's path from the server's root, with a leading slash.
    std::string location() const;
};

void sort_hits(std::vector<NameHit>& hits, const NameSearch& search);

// The `site` pointer of a hit stays valid as long as the finder exists.
class NameFinder {
public:
    // The finder sees the sites as they are now, and none of the later changes.
    explicit NameFinder(const Store& store);

    // Leaves out the sites and the names that the reader may not see.
    NameFinder(const Store& store, const ReaderIdentity& reader);

    std::span<const FtpSite> sites() const { return sites_; }

    // Visits each hit and returns the number of hits. Throws if the pattern is malformed.
    size_t find(const NameSearch& search, const std::function<void(const NameHit&)>& visit);

private:
    // Once `take` has returned false, returns the number of further matches if the search counts
    // all.
    size_t each_match(const NameSearch& search, NameMatch match,
                      const std::function<bool(const NameHit&)>& take);
    size_t find_by(const NameSearch& search, NameMatch match,
                   const std::function<void(const NameHit&)>& visit);

    bool is_hidden(const NameHit& hit);

    uint64_t lost_pages_before_;
    std::optional<Ledger> ledger_;
    std::optional<ReaderIdentity> reader_;  // set if a crawled page may be closed to the reader
    std::vector<std::string> closed_;       // the URLs of the sources that are closed to the reader
    std::vector<FtpSite> sites_;
};

}  // namespace ds
