// The directives that declare sources, start URLs and indexes.
#pragma once

#include "config/arguments.hpp"

namespace ds {

void read_server(Arguments& arguments, Config& config);
void read_realm(Arguments& arguments, Config& config);
void read_subnet(Arguments& arguments, Config& config);
void read_bridge(Arguments& arguments, Config& config);
void read_start_url(Arguments& arguments, Config& config);
void read_sitemap(Arguments& arguments, Config& config);
void read_index_address(Arguments& arguments, Config& config);

// The source that an argument of ds-run stands for: what lies under a folder or beside a page,
// or one file. `url` is normalised.
Source source_for_argument(const std::string& url, const SourceSettings& settings);

// Adds that source and its start URL. A configured source of the same name is left as it is.
void add_argument(Config& config, const std::string& url);

}  // namespace ds
