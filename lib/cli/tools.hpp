// What each tool does once its options are read.
#pragma once

#include "cli/command_line.hpp"
#include "cli/ranking_options.hpp"

namespace ds {

struct ListOptions {
    bool due = false;
    bool follow = false;
    bool stored = false;
    bool fields = false;
    bool null_separated = false;
};

struct IndexOptions {
    bool check = false;
    bool rebuild = false;
    bool force = false;
    bool receipts = false;
    bool restore = false;
    std::string shard;
};

struct DumpOptions {
    std::optional<size_t> share;
    bool zstd = false;
    std::string format = "json";
    std::string sql;
};

struct ServeOptions {
    std::string listen = "8080";
    std::string url;
    std::string title = "Search";
    std::string template_file;
    std::string policy;
    bool print_template = false;
    std::optional<size_t> searches;
    std::optional<size_t> queue;
    std::optional<size_t> time_limit;
    RankingOptions ranking;
};

struct CrawlOptions {
    bool print = false;
    bool start = false;
    bool finish = false;
    bool clear = false;
    bool list_hooks = false;
    bool dont_ask = false;
    bool dry_run = false;
    bool force = false;
    bool json = false;
    bool all_due = false;
    bool refetch = false;
    bool full = false;
    std::optional<size_t> budget;
    std::string pipe;
    std::string shard;
    std::string lost = "fail";
};

struct BridgeOptions {
    bool full = false;
    bool confirm = false;
    bool parse = false;
    bool force = false;
    std::string lost = "fail";
};

struct SitesOptions {
    std::string listing;
    bool force = false;
    std::string type = "sub";
    std::vector<std::string> match_domains;
    std::vector<std::string> match_paths;
    std::string sort = "none";
    std::optional<size_t> count;
    std::string format;
    std::string sendmail;
};

Exit list_tool(const Context& context, const ListOptions& options);
Exit fetch_tool(const Context& context, bool follow_redirects);
Exit exec_tool(const Context& context, const std::vector<std::string>& allowed);
Exit sql_tool(const Context& context, const std::string& database);
Exit bridge_tool(const Context& context, const BridgeOptions& options);
Exit parse_tool(const Context& context);
Exit filter_tool(const Context& context, bool mark);
Exit index_tool(const Context& context, const IndexOptions& options);
Exit restore_tool(const Context& context, const IndexOptions& options);
Exit dump_tool(const Context& context, const DumpOptions& options);
Exit run_tool(Context& context, const CrawlOptions& options);
Exit serve_tool(const Context& context, const ServeOptions& options);
Exit sites_tool(const Context& context, const SitesOptions& options);
Exit why_tool(Context& context, bool json);

}  // namespace ds
