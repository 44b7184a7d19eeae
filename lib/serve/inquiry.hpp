// Turns a request's parameters into a search, and collects the results.
#pragma once

#include "base/utf8.hpp"
#include "search/service.hpp"
#include "serve/exchange.hpp"

namespace ds {

constexpr size_t most_hits_a_page = 1000;
constexpr size_t deepest_offset = 10000;
constexpr size_t deepest_name_offset = 100'000;

// The value of a facet's parameter that chooses the documents without any value.
constexpr std::string_view unknown_value = "unknown";

// The values of the parameter "age".
constexpr auto ages = std::to_array<std::pair<std::string_view, std::chrono::days>>(
    {{"day", std::chrono::days(1)},
     {"week", std::chrono::days(7)},
     {"month", std::chrono::days(31)},
     {"year", std::chrono::days(366)}});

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

// One request, with its parameters and the person who makes it.
struct Inquiry {
    const WebRequest& request;
    Parameters parameters;
    std::vector<std::string> languages;  // those that the browser prefers
    std::shared_ptr<const ReaderIdentity> reader = std::make_shared<const ReaderIdentity>();
    size_t queue_position = 0;
};

// Returns the result of `read`, and blames any Error on the request.
template <class Read>
auto as_bad_request(Read read) {
    try {
        return read();
    } catch (const Error& error) {
        throw WebError(HttpStatus::bad_request, valid_utf8(error.what()));
    }
}

// Returns how many hits to show and how many to skip. Throws a WebError if a value is invalid.
std::pair<size_t, size_t> page_from(const Parameters& parameters, size_t usual_count,
                                    size_t deepest);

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
