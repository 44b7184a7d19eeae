// Reads the directives that tune the order of hits.
#pragma once

#include "config/arguments.hpp"

namespace ds {

void read_pin(Arguments& a, Config& config);
void read_boost(Arguments& a, Config& config);
void read_weight(Arguments& a, Config& config);

void read_embed(Arguments& a, Config& config);
void read_embed_key(Arguments& a, Config& config);
void read_embed_prefix(Arguments& a, Config& config);

}  // namespace ds
