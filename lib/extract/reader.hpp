// Reads one record's body with the converter or parser for its type, and likewise whatever is
// packed or attached within it.
#pragma once

#include "media/media_types.hpp"
#include "extract/archive/archive.hpp"
#include "extract/content.hpp"
#include "extract/convert.hpp"

namespace ds {

struct TextParser;

// What is unpacked from one body may be this many times MaxDocSize. Most of what an Office file or
// pdftotext gives is markup.
constexpr size_t unpacked_sizes = 4;

struct Body {
    std::string_view bytes;
    MediaType type;
    std::string name;     // a URL, or the name of a file
    size_t wrappers = 0;  // levels around it that were opened along with their container
};

// Whether it is text that needs no converter, and so takes little time.
bool is_quickly_read(std::string_view type, const Config& config);

class Reader {
public:
    // All three must outlive it.
    Reader(const Record& record, const Config& config, const SourceSettings& settings);

    // Both throw Unreadable or BrokenListing.
    Content read(Body body);
    // Servers give sitemaps any type and any name, packed or not.
    Content read_sitemap(Body body);

    const Record& record() const { return record_; }
    const Config& config() const { return config_; }
    const SourceSettings& settings() const { return settings_; }
    Allowance& allowance() { return allowance_; }
    Conversion conversion(const Body& body) const;

    // How many levels of packing lie around the body that is being read.
    size_t levels_around() const { return depth_ - 1; }

    // Takes off every layer. Each further one counts as a level.
    std::string unpack_gzip(std::string_view bytes);

private:
    void descend(size_t levels);
    bool can_read(std::string_view type) const;
    Content read_by_type(const Body& body);
    Content read_text(const Body& body, const TextParser& parser) const;
    Content read_converted(const Body& body, const Converter& converter);

    const Record& record_;
    const Config& config_;
    const SourceSettings& settings_;
    Allowance allowance_;
    Clock::time_point deadline_;
    size_t depth_ = 0;
    std::vector<const Converter*> converting_;  // none is given its own output
};

}  // namespace ds
