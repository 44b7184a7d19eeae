#include "extract/text/soif.hpp"

#include "base/hash.hpp"
#include "record/soif.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

// A file from a server may describe only URLs of the same origin.
bool may_describe(std::string_view own, std::string_view other) {
    const auto from = parse_url(own);
    const auto to = parse_url(other);
    return !traits_of(own).is_network || (from && to && from->origin() == to->origin());
}

Part part_from(const SoifObject& object, std::string_view own, Charset charset) {
    Part part{.deleted = object.deleted};
    std::string all = object.url;
    for (const Field& attribute : object.attributes) {
        const bool is_text = is_one_of(attribute.name, {"full-text", "partial-text"});
        for (const std::string& value : attribute.values) {
            add_value(part.fields, is_text ? "body" : attribute.name, decode(value, charset).text);
            all += object.url.empty() ? value : "";
        }
    }
    part.key = digest_of(all);
    if (!object.url.empty() && may_describe(own, object.url)) {
        part.url = identity_of(object.url);
    } else {
        add_value(part.fields, "url", object.url);
    }
    return part;
}

}  // namespace

Content extract_soif(const Body& body, Reader& reader) {
    const Charset charset =
        find_any_charset(body.type.charset).value_or(reader.settings().remote_charset);
    Content content{.listing = true};
    try {
        for (const SoifObject& object : parse_soif(body.bytes)) {
            content.parts.push_back(part_from(object, reader.record().url, charset));
        }
    } catch (const Error& error) {
        throw BrokenListing(error.what());
    }
    return content;
}

}  // namespace ds
