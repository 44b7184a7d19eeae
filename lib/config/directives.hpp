// The table of directives.
#pragma once

#include <span>
#include <string_view>
#include <variant>

#include "config/arguments.hpp"

namespace ds {

using ReadGlobal = void (*)(Arguments&, Config&);
using ReadSetting = void (*)(Arguments&, SourceSettings&);

// The loader itself acts on these.
enum class Structure { include, domain, end_domain };

struct DirectiveType {
    std::string_view name;
    std::string_view usage;
    std::variant<ReadGlobal, ReadSetting, Structure> read;
};

std::span<const DirectiveType> directive_types();

// Ignores letter case.
const DirectiveType* find_directive(std::string_view name);

// Whether indexer.conf has this directive although ds has no use for it.
bool is_legacy_directive(std::string_view name);

std::string_view nearest_directive(std::string_view name);

}  // namespace ds
