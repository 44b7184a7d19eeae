// Lists every directive of the configuration, with the function that reads its arguments.
#pragma once

#include <span>
#include <string_view>
#include <variant>

#include "config/arguments.hpp"

namespace ds {

using ReadGlobal = void (*)(Arguments&, Config&);
using ReadSetting = void (*)(Arguments&, SourceSettings&);

// Directives that the loader handles itself.
enum class Structure { include, domain, end_domain };

struct DirectiveType {
    std::string_view name;
    std::string_view usage;
    std::variant<ReadGlobal, ReadSetting, Structure> read;
};

std::span<const DirectiveType> directive_types();

// Returns null if there is no such directive. Ignores letter case.
const DirectiveType* find_directive(std::string_view name);

// Whether this is a directive of the older indexer.conf that ds has no use for.
bool is_legacy_directive(std::string_view name);

std::string_view nearest_directive(std::string_view name);

}  // namespace ds
