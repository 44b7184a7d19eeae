// Reads one record's body with the converter or parser for its type, and likewise whatever is
// packed or attached within it.
#pragma once

#include "extract/archive/archive.hpp"
#include "extract/content.hpp"
#include "extract/convert.hpp"
#include "media/media_types.hpp"

namespace ds {

struct TextParser;

enum class Origin {
    document,  // a record's own body, or a file that is packed or attached
    inner,     // a piece of another document's text, such as the HTML of a message
};

struct Body {
    std::string_view bytes;
    MediaType type;
    std::string name;     // a URL, or the name of a file
    size_t wrappers = 0;  // enclosing levels that were opened together with the container
    Origin origin = Origin::document;
};

// Whether the type is text that needs no converter, and so takes little time to read.
bool is_quickly_read(std::string_view type, const Config& config);

class Reader {
public:
    // All arguments must outlive the reader.
    Reader(const Record& record, const Config& config, const SourceSettings& settings,
           Allowance& allowance);

    // read() and read_sitemap() throw Unreadable or BrokenListing.
    Content read(Body body);
    // Ignores the type and the name, because servers give sitemaps any type and name, compressed or
    // not.
    Content read_sitemap(Body body);

    const Record& record() const { return record_; }
    const Config& config() const { return config_; }
    const SourceSettings& settings() const { return settings_; }
    Allowance& allowance() { return allowance_; }
    bool can_read(std::string_view type) const;
    Conversion conversion(const Body& body) const;

    // Returns the number of levels of packing that enclose the body that is being read.
    size_t levels_around() const { return depth_ - 1; }

    // Removes every layer of compression. Each layer after the first counts as a level of packing.
    std::string unpack_layers(std::string_view bytes);

private:
    void descend(size_t levels);
    Content read_by_type(const Body& body);
    std::optional<Charset> charset_of_type(const Body& body) const;
    Content read_text(const Body& body, const TextParser& parser) const;
    Content read_converted(const Body& body, const Converter& converter);

    const Record& record_;
    const Config& config_;
    const SourceSettings& settings_;
    Allowance& allowance_;
    Clock::time_point deadline_;
    size_t depth_ = 0;
    // The converters in use, so that none is given its own output.
    std::vector<const Converter*> converting_;
};

}  // namespace ds
