// Debian has no static libfmt, and ds-query is linked statically so that it starts fast. All of ds
// formats through this one function, which is therefore compiled here from fmt's headers.
#define FMT_HEADER_ONLY
#include <fmt/format.h>

namespace ds {

[[gnu::used]] std::string (*const compiled_vformat)(fmt::string_view,
                                                    fmt::format_args) = fmt::vformat;

}  // namespace ds
