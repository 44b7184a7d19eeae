// Decides which URLs the configuration covers, how they are treated, and where they are fetched
// from.
#pragma once

#include "config/config.hpp"
#include "record/record.hpp"
#include "scope/source_index.hpp"
#include "url/url.hpp"

namespace ds {

// Whether only an MP3's tags are fetched, and what becomes of a file that has none.
enum class Tags { no, or_whole, or_nothing };

struct Verdict {
    const Source* source = nullptr;
    Method method = Method::allow;  // CheckMP3 and CheckMP3Only are Allow with `tags`
    std::optional<Reason> reason;   // for every method but Allow
    Tags tags = Tags::no;
};

struct Route {
    std::string url;   // after Alias
    std::string root;  // a file: URL that a file must lie beneath; empty if it may lie anywhere
    bool aliased = false;
};

class Scope {
public:
    explicit Scope(const Config& config);

    const Config& config() const { return config_; }
    // Whether there are no sources. All URLs are then in scope, and count as named by the operator.
    bool is_open() const { return config_.sources.empty(); }

    // Returns the first source that covers the URL, or null.
    const Source* source_of(std::string_view url) const;
    // A site's robots.txt and sitemaps may lie outside its source.
    Verdict judge(std::string_view url, PageKind kind = PageKind::ordinary) const;
    // Like judge(), but applies only the URL filters.
    Verdict judge_by_filters(std::string_view url, const Source* source) const;

    // Returns the indexes of the filters that match the URL, in ascending order.
    std::vector<size_t> matching_filters(std::string_view url) const;

    // Returns where to fetch the URL from, or nothing if an alias would lead outside its target
    // folder.
    std::optional<Route> route(const std::string& url, const Source* source) const;

    // Returns the settings with the queries for an htdb: URL: those of its own source, or else
    // those of the public URL's source.
    const SourceSettings& database_settings(const Route& route, const Source* source) const;

    bool names_host(std::string_view host) const { return named_hosts_.contains(host); }
    // Whether the address guard allows this address. Applies to hosts that the operator did not
    // name.
    bool may_connect(const Address& address) const;

private:
    bool covers(const Source& source, std::string_view url) const;
    bool in_subnet(const Source& source, std::string_view url) const;
    Verdict judge_guide(std::string_view url, PageKind kind) const;

    const Config& config_;
    SourceIndex sources_;
    std::vector<const Source*> subnets_;
    mutable std::optional<PatternSet> filters_;  // compiled when a URL is first judged
    StringSet named_hosts_;
    StringSet starts_;
    mutable StringMap<std::vector<Address>> addresses_;
};

// Whether the source's logins, cookies and headers were set for this URL's origin.
bool is_own_origin(const Source& source, std::string_view url);

// Whether the source is a tree of files, which its folders list in full.
bool is_file_tree(const Source& source);

}  // namespace ds
