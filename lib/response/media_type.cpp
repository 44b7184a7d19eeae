#include "response/media_type.hpp"

#include "media/media_types.hpp"
#include "url/identity.hpp"

namespace ds {

void assign_type(Record& record, std::string_view declared, const Config& config,
                 const SourceSettings& settings) {
    std::string_view text =
        contains(declared, "/") ? declared : type_by_name(without_part(record.url), config);
    text = text.empty() ? settings.default_type : text;
    if (text.empty()) {
        text = type_by_content(record.body ? std::string_view(*record.body) : "");
    }
    MediaType type = parse_media_type(text);
    record.type = std::move(type.essence);
    if (!type.charset.empty()) {
        record.charset = std::move(type.charset);
    }
}

}  // namespace ds
