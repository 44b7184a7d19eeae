// Formats hits and facet counts as records, as text for people, as bare URLs and as SOIF.
#pragma once

#include "base/json_writer.hpp"
#include "base/names.hpp"
#include "search/hit.hpp"

namespace ds {

enum class HitFormat { json, text, url, soif };
inline constexpr auto hit_format_names = names_for<HitFormat>("json", "text", "url", "soif");

struct HitStyle {
    HitFormat format = HitFormat::json;
    bool snippets = true;
    bool explain = false;
    bool colour = false;
    bool loose = false;
    bool passages = false;
    std::optional<size_t> query;  // the query's line number in a batch
};

// Returns the codes of the other languages that the hit exists in.
std::vector<std::string> other_languages(const Hit& hit);

void write_marks(std::string_view text, std::span<const Span> marks, JsonWriter& json);

// Writes the hit's type, language, source, domain and date as members of an object.
void write_hit_labels(const Hit& hit, JsonWriter& json);

void write_hit(const Hit& hit, const HitStyle& style, JsonWriter& json);

// These functions append to `out`, without a final newline. `rank` counts from 1.
void format_hit(const Hit& hit, size_t rank, const HitStyle& style, std::string& out);
void format_facet(Facet facet, const FacetCount& count, const HitStyle& style, std::string& out);
void format_count(uint64_t count, const HitStyle& style, std::string& out);

}  // namespace ds
