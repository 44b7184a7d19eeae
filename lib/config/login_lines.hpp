// Reads the directives that say how ds logs in to a source.
#pragma once

#include "config/arguments.hpp"

namespace ds {

template <AuthScheme scheme>
void read_login(Arguments& a, SourceSettings& settings) {
    settings.credentials.login = a.secret();
    settings.credentials.scheme = scheme;
}

void read_negotiate(Arguments& a, SourceSettings& settings);
void read_form_login(Arguments& a, SourceSettings& settings);
void read_header(Arguments& a, SourceSettings& settings);
void read_client_certificate(Arguments& a, SourceSettings& settings);

}  // namespace ds
