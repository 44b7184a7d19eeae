// Answers one request from a web server, through the Common Gateway Interface (RFC 3875).
#pragma once

#include "serve/exchange.hpp"

namespace ds {

bool is_cgi();

// A web server turns a query without "=" into command-line arguments, which would let a visitor set
// options. This function answers such a request with a redirect and returns true. The caller must
// then not read the arguments.
bool redirect_bare_cgi_query();

void answer_cgi(const WebHandler& handler);

}  // namespace ds
