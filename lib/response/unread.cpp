#include "response/unread.hpp"

#include "base/hash.hpp"
#include "media/media_types.hpp"
#include "response/media_type.hpp"
#include "url/identity.hpp"

namespace ds {

bool stays_unread(const std::string& url, std::string_view declared, std::string_view start,
                  const Config& config, const SourceSettings& settings) {
    const auto is_read = [&](std::string_view type) {
        return has_parser(type, !settings.ocr_languages.empty()) ||
               std::ranges::any_of(config.converters, [&](const Converter& converter) {
                   return converter.from.matches(type);
               });
    };
    Record sample{.url = url, .body = std::string(start)};
    assign_type(sample, settings.use_remote_type ? declared : "", config, settings);
    return !is_read(sample.type) && type_behind(sample.type, start).empty() &&
           !is_read(parse_media_type(second_type(without_part(url), start, config)).essence);
}

void add_unread_body(Record& record, std::string start, size_t size) {
    start.resize(std::min(start.size(), unread_start_bytes));
    record.digest = digest_of(start + std::to_string(size));
    record.size = static_cast<int64_t>(size);
    record.truncated = true;
    record.body = std::move(start);
}

}  // namespace ds
