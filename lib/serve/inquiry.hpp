// Turns a request's parameters into a search, and collects the results.
#pragma once

#include "search/service.hpp"
#include "serve/exchange.hpp"

namespace ds {

constexpr size_t most_hits_a_page = 1000;
constexpr size_t deepest_offset = 10000;

// The parameters that were given, as valid UTF-8.
class Parameters {
public:
    explicit Parameters(const WebRequest& request);

    // Returns an empty string if the parameter is absent.
    std::string_view operator[](std::string_view name) const;

    // Returns a copy in which one parameter is set, or removed if `value` is empty. The copy loses
    // the old "page" and "offset", so any change leads back to the first page.
    Parameters with(std::string_view name, std::string_view value) const;

    // Returns a copy that has only these parameters.
    Parameters only(std::initializer_list<std::string_view> names) const;

    // Returns the parameters as a relative link, such as "?q=word".
    std::string link() const;

private:
    std::map<std::string_view, std::string> values_;
};

// Throws a WebError if a value is invalid. `defaults` gives the weights, the reader's languages
// and whether the search is loose, unless parameters do.
SearchOptions options_from(const Parameters& parameters, const SearchOptions& defaults);

struct Results {
    std::shared_ptr<const Collection> collection;  // the hits refer to it
    std::vector<Hit> hits;                         // `link` is empty unless a browser may follow it
    Tally tally;
    std::optional<std::string> did_you_mean;
    Loosening loosening;
    bool some_lack_words = false;
};

// Throws BadQuery.
Results search(std::shared_ptr<const Collection> collection, std::string_view query,
               const SearchOptions& options);

}  // namespace ds
