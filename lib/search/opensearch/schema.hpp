// How documents lie in OpenSearch. ds analyses the text itself, and the cluster only splits it at
// spaces, so both kinds of index know the same words. See ds-design(7).
#pragma once

#include "base/names.hpp"
#include "index/format/manifest.hpp"
#include "search/opensearch/client.hpp"

namespace ds {

// The format that ds writes. It searches an index of an earlier format as it is.
constexpr int64_t cluster_format = 2;

// A cluster bears only so many fields. So every section but the first three is in `named`, with a
// tag before each word, and in `other` if it counts by default.
enum class Zone { title, headings, body, other, named };
inline constexpr auto zone_names = names_for<Zone>("title", "headings", "body", "other", "named");
constexpr size_t zone_count = zone_names.words.size();

// One of the first three, or `named`.
Zone zone_of(std::string_view section);
// Empty for the first three.
std::string tag_of(std::string_view section);

// The fields of a zone.
enum class Layer {
    stems,  // in order, with the parts of an identifier at the place of the whole
    parts,  // the stems around each identifier, with its parts one after another
    words,  // as they are spelled, once each
};
inline constexpr auto layer_names = names_for<Layer>("stems", "parts", "words");

// Stands between the stems at one place.
constexpr char same_place = '|';
// Stands before a second stem for a number that is tied to the word before, as in 1.2.
constexpr char tied_mark = '.';

// What fits into a keyword field.
std::string_view as_keyword(std::string_view text);

// The value of the field "limits" that a limit on a label asks for.
std::string limit_keyword(Facet facet, std::string_view value);

// False if there is no such index. Throws if it is not one of ds, is of a newer ds, or
// is another domain's.
bool index_exists(ClusterClient& client);
void create_index(ClusterClient& client);

// An index's name has no capitals, so the domains HR and hr would share one. The index's mapping
// therefore says how its domain is spelled. This throws if the mapping has another spelling.
void require_own_domain(ClusterClient& client);

// Gives an existing index the present mapping, if it has an earlier format or names no domain. A
// format only ever adds fields to the mapping, so the index keeps its documents.
void update_mapping(ClusterClient& client);

// Each ledger that writes to an index has one such document there.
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
