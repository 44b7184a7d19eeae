// Defines how documents are stored in OpenSearch. ds analyses the text itself, and the cluster only
// splits it at spaces, so both kinds of index know the same words. See ds-design(7).
#pragma once

#include "base/names.hpp"
#include "index/format/manifest.hpp"
#include "search/opensearch/client.hpp"

namespace ds {

// The format that ds writes. It searches an index of an earlier format as it is.
constexpr int64_t cluster_format = 3;

// A cluster allows only a limited number of fields. So every section except title, headings and
// body goes into `named`, with a tag before each word, and also into `other` unless it counts for
// less than the body by default.
enum class Zone { title, headings, body, other, named };
inline constexpr auto zone_names = names_for<Zone>("title", "headings", "body", "other", "named");
constexpr size_t zone_count = zone_names.words.size();

// Returns title, headings, body or named.
Zone zone_of(std::string_view section);
bool is_in_other(std::string_view section);
// Returns the tag that precedes the section's words. It is empty for title, headings and body.
std::string tag_of(std::string_view section);

// The fields of a zone.
enum class Layer {
    stems,  // in order, with the parts of an identifier at the position of the whole
    parts,  // the stems around each identifier, with its parts one after another
    words,  // as they are spelled, once each
};
inline constexpr auto layer_names = names_for<Layer>("stems", "parts", "words");

// Separates stems that have the same position.
constexpr char same_place = '|';
// Precedes the extra stem of a number that is joined to the previous word, as in 1.2.
constexpr char tied_mark = '.';

// Returns as much of the text as fits into a keyword field.
std::string_view as_keyword(std::string_view text);

// Returns the value of the field "limits" that a limit on a label searches for.
std::string limit_keyword(Facet facet, std::string_view value);

// Returns false if there is no such index. Throws if the index was not made by ds, was made by a
// newer ds, or belongs to another domain.
bool index_exists(ClusterClient& client);
void create_index(ClusterClient& client);

// An index's name has no capitals, so the domains HR and hr would share one. The index's mapping
// therefore says how its domain is spelled. This throws if the mapping has another spelling.
void require_own_domain(ClusterClient& client);

// Gives an existing index the present mapping, if it has an earlier format or names no domain. A
// format only ever adds fields to the mapping, so the index keeps its documents.
void update_mapping(ClusterClient& client);

// Each ledger that writes to an index keeps one such state document in the index.
struct ClusterState {
    std::string worker;       // empty without --shard
    uint64_t generation = 0;  // rises with each rebuild
    Manifest manifest;
    bool filling = false;  // from the start of a rebuild until its commit
};

std::string encode_state(const ClusterState& state);
// Throws Damaged.
ClusterState decode_state(const JsonValue& source);

}  // namespace ds
