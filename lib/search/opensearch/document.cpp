#include "search/opensearch/document.hpp"

#include "base/compress.hpp"
#include "base/log.hpp"
#include "base/utf8.hpp"
#include "index/match/prior_matcher.hpp"
#include "search/opensearch/rights.hpp"
#include "text/words.hpp"

namespace ds {
namespace {

constexpr size_t most_cached_words = 100'000;
// A phrase that runs through the parts of an identifier may extend this many words to either side.
constexpr size_t words_around = 8;
constexpr size_t longest_ending = 64;

// Collects the stretches of a text that have identifiers, for the layer of parts.
class PartWindows {
public:
    explicit PartWindows(std::vector<std::string>& windows) : windows_(windows) {}

    void add(std::string_view stems, bool has_parts) {
        if (has_parts && left_ == 0) {
            windows_.emplace_back();
            for (size_t i = waiting_ - std::min(waiting_, words_around); i < waiting_; ++i) {
                windows_.back().append(before_.at(i % words_around)) += ' ';
            }
            waiting_ = 0;
        }
        left_ = has_parts ? 2 * words_around : left_;
        if (left_ > 0) {
            windows_.back().append(stems) += ' ';
            --left_;
        }
        if (left_ < words_around) {
            before_.at(waiting_++ % words_around) = stems;
        } else {
            waiting_ = 0;
        }
    }

private:
    std::vector<std::string>& windows_;
    std::array<std::string, words_around> before_;
    size_t waiting_ = 0;
    size_t left_ = 0;
};

template <class Strings>
void write_list(JsonWriter& json, std::string_view key, const Strings& values) {
    if (!values.empty()) {
        json.key(key).begin_array();
        for (const std::string& value : values) {
            json.value(value);
        }
        json.end_array();
    }
}

// Returns the keywords of all limits that admit the document.
StringSet limits_for(const std::string& url,
                     const std::array<std::string_view, facet_count>& labels) {
    StringSet limits;
    for (const Facet facet : all_facets) {
        const std::string_view label = as_keyword(labels.at(static_cast<size_t>(facet)));
        for (const std::string_view value : values_admitting(facet, label)) {
            limits.insert(limit_keyword(facet, value));
        }
    }
    const std::string end = lowered(url.substr(url.size() - std::min(url.size(), longest_ending)));
    for (size_t dot = end.find('.', end.rfind('/') + 1); dot != std::string::npos;
         dot = end.find('.', dot + 1)) {
        limits.insert(limit_keyword(Facet::type, end.substr(dot + 1)));
    }
    return limits;
}

void write_kin(JsonWriter& json, const Description& description) {
    const auto key = [&](Kinship kinship) {
        return description.kin.at(static_cast<size_t>(kinship));
    };
    std::vector<std::string> keys;
    std::vector<std::string> kinds;
    for (const uint64_t one : description.kin) {
        if (one != 0) {
            keys.push_back(std::to_string(one));
            kinds.emplace_back(kinship_names[kinship_of(one)]);
        }
    }
    write_list(json, "kin", keys);
    write_list(json, "kinships", kinds);

    // An estimate of the number of hits can use only one key of each document.
    const Labels& labels = description.labels;
    const std::array ranked{key(Kinship::alternates),
                            labels.has_language_code ? key(Kinship::address) : 0,
                            key(Kinship::text), key(Kinship::address)};
    if (const auto* first = std::ranges::find_if(ranked, std::identity()); first != ranked.end()) {
        json.member("loose_group", std::to_string(*first));
    }
    json.optional("strict_group",
                  key(Kinship::copy) == 0 ? "" : std::to_string(key(Kinship::copy)));
    json.optional("role", copy_role_names[labels.role]).member("coded", labels.has_language_code);
    json.member("prior", 1 + prior_share(labels.citation_level));
}

// Cuts the text to most_cluster_text, keeping short sections first. Returns whether anything was
// cut.
bool cut_to_cluster_size(Document& document) {
    std::vector<Passage*> passages;
    passages.reserve(document.passages.size());
    for (Passage& passage : document.passages) {
        passages.push_back(&passage);
    }
    std::ranges::stable_sort(passages, {}, [](const Passage* one) { return one->text.size(); });
    size_t left = most_cluster_text;
    bool changed = false;
    for (Passage* passage : passages) {
        changed = changed || passage->text.size() > left;
        passage->text = utf8_prefix(passage->text, left);
        left -= passage->text.size();
    }
    return changed;
}

}  // namespace

std::string sense_keyword(Language language, std::string_view word, std::string_view stem) {
    return fmt::format("{} {} {}", word, static_cast<unsigned>(language), stem);
}

const Analysis& DocumentEncoder::analyse(std::string_view spelling) {
    StringMap<Analysis>& known = known_[stemming_in({language_, space_})];
    auto found = known.find(spelling);
    if (found == known.end()) {
        if (known.size() >= most_cached_words) {
            known.clear();
        }
        found =
            known.emplace(spelling, ds::analyse(spelling, stemming_in({language_, space_}))).first;
    }
    return found->second;
}

void DocumentEncoder::add(std::string_view text, const std::string& tag, Text& zone) {
    std::string& stems = zone.stems.emplace_back();
    const auto put = [&](const std::string& stem, bool tied) {
        stems.append(tag).append(stem) += same_place;
        if (tied && is_digit(stem.front())) {
            stems.append(tag).append(1, tied_mark).append(stem) += same_place;
        }
    };

    PartWindows windows(zone.parts);
    for (WordScanner scanner(text); scanner.next(); stems.back() = ' ') {
        const Analysis& whole = analyse(scanner.spelling());
        std::string in_a_row = tag + whole.stem;
        put(whole.stem, scanner.joined());
        zone.words.insert(tag + whole.word);
        if (space_ == TermSpace::main) {
            vocabulary_.insert(whole.word);
        }
        if (stems_with_accents(stemming_in({language_, space_}))) {
            senses_.insert(sense_keyword(language_, whole.word, whole.stem));
        }
        aliases_.each(scanner, [&](std::string_view alias, Span /*span*/) {
            put(analyse(alias).stem, true);
        });

        const std::span<const Span> parts = scanner.parts();
        in_a_row.resize(parts.empty() ? in_a_row.size() : 0);
        for (const Span part : parts) {
            in_a_row.append(tag).append(analyse(scanner.spelling(part)).stem) += ' ';
        }
        windows.add(in_a_row, !parts.empty());
    }
}

void DocumentEncoder::add(const Passage& passage) {
    const auto text_of = [&](Zone zone) -> Text& { return zones_.at(static_cast<size_t>(zone)); };
    const Zone zone = zone_of(passage.section);
    space_ = space_of(passage.section);
    add(passage.text, tag_of(passage.section), text_of(zone));
    if (is_in_other(passage.section)) {
        add(passage.text, "", text_of(Zone::other));
    }
    if (!text_of(zone).stems.back().empty()) {
        sections_.emplace(as_keyword(passage.section));
    }
}

void DocumentEncoder::write_text(JsonWriter& json) const {
    for (size_t zone = 0; zone < zone_count; ++zone) {
        const Text& text = zones_.at(zone);
        if (text.words.empty()) {
            continue;
        }
        std::string words;
        for (const std::string& word : text.words) {
            words.append(word) += ' ';
        }
        json.key(zone_names.words.at(zone)).begin_object();
        write_list(json, layer_names[Layer::stems], text.stems);
        write_list(json, layer_names[Layer::parts], text.parts);
        json.member(layer_names[Layer::words], words).end_object();
    }
    write_list(json, "sections", sections_);
    write_list(json, "senses", senses_);
    write_list(json, "vocabulary", vocabulary_);
}

void DocumentEncoder::encode(const std::string& url, std::string_view blob,
                             const Provenance& provenance, JsonWriter& json) {
    const std::string_view packed = from_blob(blob, buffer_);
    Document document = unpack_document(packed);
    const Description description(document, packed, url, provenance, settings_);
    language_ = description.labels.language;
    const bool too_long = cut_to_cluster_size(document);
    if (too_long) {
        warn("{}: a cluster takes only {} MiB of a document's text", url, most_cluster_text >> 20);
    }

    zones_ = {};
    sections_ = {};
    senses_ = {};
    vocabulary_ = {};
    each_indexed_passage(document, url, provenance, settings_,
                         [&](const Passage& passage) { add(passage); });
    write_text(json);

    json.member("url", url).member("key", as_keyword(url));
    json.member("stemmed", language_names[language_]);
    const auto& labels = description.labels.values;
    for (size_t facet = 0; facet < facet_count; ++facet) {
        json.optional(facet_names.words.at(facet), as_keyword(labels.at(facet)));
    }
    write_list(json, "limits", limits_for(url, labels));
    write_kin(json, description);
    write_rights(provenance.rights, json);
    json.member("file_rights", provenance.has_file_rights);
    if (!provenance.vectors.empty()) {
        json.key("vectors").base64(provenance.vectors);
    }
    if (provenance.modified) {
        json.member("modified", to_unix(*provenance.modified));
    }
    if (cut_to_stored_lengths(document, settings_) || too_long) {
        json.key("stored").base64(to_blob(pack_document(document)));
    } else {
        json.key("stored").base64(blob);
    }
}

}  // namespace ds
