// Decides a record's media type.
#pragma once

#include "config/config.hpp"
#include "record/record.hpp"

namespace ds {

// Sets `type`, and `charset` if the type has that parameter. The first of these decides: the
// declared type, AddType, a known extension, DefaultContentType, the start of the body.
void assign_type(Record& record, std::string_view declared, const Config& config,
                 const SourceSettings& settings);

}  // namespace ds
