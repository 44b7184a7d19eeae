// Fetches news: and nntp: URLs, which name a server's groups, a group's articles, or one article.
#pragma once

#include "source/news/nntp.hpp"

namespace ds {

// Blocks until the server has answered. A failure is returned as a response too.
Response fetch_news(const Request& request, Nntp& server);

}  // namespace ds
