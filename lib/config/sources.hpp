// Reads the directives that declare sources, start URLs and indexes.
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

// Returns the source that an argument of ds-run stands for: everything under a folder, everything
// under a page's folder, or one file. `url` must be normalised.
Source source_for_argument(const std::string& url, const SourceSettings& settings);

// Adds the source for an argument of ds-run, and its start URL. A configured source of the same
// name is left as it is.
void add_argument(Config& config, const std::string& url);

}  // namespace ds
