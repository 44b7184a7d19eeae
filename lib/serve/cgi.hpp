// One request from a web server, through the Common Gateway Interface (RFC 3875).
#pragma once

#include "serve/exchange.hpp"

namespace ds {

bool is_cgi();

// A web server turns a query without "=" into arguments, which would let a visitor set options.
// If this is such a call, it is answered with a redirect, and the arguments must not be read.
bool redirect_bare_cgi_query();

void answer_cgi(const WebHandler& handler);

}  // namespace ds
