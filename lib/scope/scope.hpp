// Which URLs the operator's configuration covers, how, and where their bytes come from.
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
    // Without sources, URLs are the operator's own and all are in scope.
    bool is_open() const { return config_.sources.empty(); }

    // The first source that covers the URL.
    const Source* source_of(std::string_view url) const;
    // A site's robots.txt and sitemaps may lie outside its source.
    Verdict judge(std::string_view url, PageKind kind = PageKind::ordinary) const;
    // By the filters alone.
    Verdict judge_by_filters(std::string_view url, const Source* source) const;

    // The places among the filters of those that match the URL, in rising order.
    std::vector<size_t> matching_filters(std::string_view url) const;

    // Nothing if an alias would lead out of the place that it names.
    std::optional<Route> route(const std::string& url, const Source* source) const;

    // The queries for an htdb: URL: its own source's, or else those of the public URL's source.
    const SourceSettings& database_settings(const Route& route, const Source* source) const;

    bool names_host(std::string_view host) const { return named_hosts_.contains(host); }
    // For hosts that the operator did not name.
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

// Scheme, host and port of a normalised URL. Empty if the text stops before they are complete.
std::string_view origin_of(std::string_view url);

// Whether the source's logins, cookies and headers were set for this URL's origin.
bool is_own_origin(const Source& source, std::string_view url);

// Whether the source is a tree of files, which its folders list in full.
bool is_file_tree(const Source& source);

}  // namespace ds
