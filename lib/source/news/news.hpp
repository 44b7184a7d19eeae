// What news: and nntp: URLs stand for: a server's groups, a group's articles, or one article.
#pragma once

#include "source/news/nntp.hpp"

namespace ds {

// It waits for the server. A failure is a response too.
Response fetch_news(const Request& request, Nntp& server);

}  // namespace ds
