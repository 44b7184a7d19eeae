#include "index/write/batch.hpp"

#include <algorithm>

#include "base/compress.hpp"
#include "base/pages.hpp"
#include "text/words.hpp"

namespace ds {
namespace {

// A word costs its number and, during inversion, an occurrence of its stem and perhaps of its form.
constexpr size_t bytes_per_word = 16;
constexpr size_t bytes_per_distinct_word = 64;

constexpr size_t bytes_per_section = 256;
constexpr uint32_t words_at_once = 4096;
constexpr size_t largest_kept_buffer = size_t{4} << 20;

// Appends words to the tokens. A short word gets its number a little later, so that the table's
// cache misses for several words overlap.
class TokenAppender {
public:
    TokenAppender(std::vector<Batch::Token>& tokens, Vocabulary& vocabulary, TermSet set)
        : tokens_(tokens), vocabulary_(vocabulary), set_(set) {}

    [[gnu::always_inline]] void add(std::string_view spelling, Batch::Token flags) {
        if (spelling.size() > Vocabulary::longest_short) {
            return tokens_.push_back(vocabulary_.add_long(spelling, set_) << Batch::word_shift |
                                     flags);
        }
        if (count_ == most_waiting) {
            finish();
        }
        keys_[count_] = vocabulary_.prepare_short(spelling, set_);
        places_[count_++] = tokens_.size();
        tokens_.push_back(flags);
    }

    void finish() {
        for (size_t i = 0; i < count_; ++i) {
            tokens_[places_[i]] |= vocabulary_.add_short(keys_[i], set_) << Batch::word_shift;
        }
        count_ = 0;
    }

private:
    static constexpr size_t most_waiting = 32;

    std::vector<Batch::Token>& tokens_;
    Vocabulary& vocabulary_;
    TermSet set_;
    size_t count_ = 0;
    std::array<Vocabulary::Key, most_waiting> keys_;
    std::array<size_t, most_waiting> places_{};
};

}  // namespace

Batch::Batch(const IndexSettings& settings, size_t memory_budget, size_t lanes)
    : settings_(settings), document_room_(std::max(memory_budget / 2, least_room)) {
    // The lanes do not fill evenly, and reserved memory costs nothing until it is used.
    tokens_.reserve(std::min(2 * memory_budget / lanes, memory_budget) / bytes_per_word);
    prefer_huge_pages(std::as_bytes(std::span(tokens_.data(), tokens_.capacity())));
}

bool Batch::add(std::string& url, std::string& blob, const Provenance& provenance,
                bool may_refuse) {
    if (blob.empty()) {
        finish_entry(std::move(url), {}, {}, {});
        return true;
    }

    const std::string_view packed = from_blob(blob, buffer_);
    Document document = unpack_document(packed);
    const Description description(document, packed, url, provenance, settings_);
    encoded_labels_.clear();
    description.labels.encode(encoded_labels_);
    const bool fits = add_passages(document, url, provenance, description.labels.language,
                                   may_refuse ? memory_to_write() + document_room_ : SIZE_MAX);
    if (fits) {
        const bool was_cut = cut_to_stored_lengths(document, settings_);
        // The document may point into the blob, so copy the title before the blob is moved.
        const std::string title(shown_title(document));
        finish_entry(std::move(url), was_cut ? to_blob(pack_document(document)) : std::move(blob),
                     {encoded_labels_, provenance.modified, description.kin, provenance.rights},
                     title);
        if (!provenance.vectors.empty()) {
            entries_.back().vectors = &vectors_.emplace_back(provenance.vectors);
            text_bytes_ += provenance.vectors.size();
        }
    }
    if (buffer_.size() > largest_kept_buffer) {
        buffer_.clear();
        buffer_.shrink_to_fit();
    }
    return fits;
}

// The words of a document that does not fit stay in the vocabulary, without occurrences.
bool Batch::add_passages(const Document& document, std::string_view url,
                         const Provenance& provenance, Language language, size_t limit) {
    const size_t first_token = tokens_.size();
    bool fits = true;
    each_indexed_passage(document, url, provenance, settings_, [&](const Passage& passage) {
        WordScanner scanner(passage.text);
        for (bool more = fits && scanner.next(); more && fits;) {
            more = add_words(scanner, passage.section, language);
            fits = memory_to_write() <= limit;
        }
    });
    if (!fits) {
        tokens_.resize(first_token);
        runs_.resize(first_open_run());
    }
    return fits;
}

bool Batch::add_words(WordScanner& scanner, std::string_view section, Language language) {
    TokenAppender appender(tokens_, vocabulary_, {language, space_of(section)});
    const size_t begin = tokens_.size();
    uint32_t length = 0;
    bool more = true;
    for (Token joined = scanner.joined() ? 1 : 0; more && length < words_at_once; ++length) {
        const size_t word = tokens_.size();
        appender.add(scanner.spelling(), joined * joined_to_previous);
        aliases_.each(scanner, [&](std::string_view alias, Span /*span*/) {
            appender.add(alias, part_flag | both_joins);
        });
        more = scanner.next();
        joined = more && scanner.joined() ? 1 : 0;
        tokens_[word] |= joined * joined_to_next;
    }
    appender.finish();
    if (!more) {
        tokens_.push_back(gap);
    }

    const SectionId id = section_id(section);
    if (runs_.size() == first_open_run() || runs_.back().section != id) {
        runs_.push_back({.section = id, .begin = begin});
    }
    runs_.back().length += length;
    runs_.back().end = tokens_.size();
    return more;
}

void Batch::finish_entry(std::string url, std::string blob, DocFacts facts,
                         std::string_view title) {
    facts.labels = facts.labels.empty() ? "" : keep(facts.labels);
    facts.rights = facts.rights.empty() ? "" : keep(facts.rights);
    titles_ += title;
    text_bytes_ += url.size() + blob.size();
    entries_.push_back({std::move(url),
                        std::move(blob),
                        first_open_run(),
                        runs_.size(),
                        facts,
                        {titles_.size() - title.size(), titles_.size()},
                        nullptr,
                        this});
}

std::string_view Batch::keep(std::string_view labels) {
    auto known = labels_.find(labels);
    if (known == labels_.end()) {
        known = labels_.emplace(labels).first;
        text_bytes_ += labels.size() + bytes_per_distinct_word;
    }
    return *known;
}

SectionId Batch::section_id(std::string_view name) {
    auto found = section_ids_.find(name);
    if (found == section_ids_.end()) {
        found = section_ids_.emplace(name, section_names_.size()).first;
        section_names_.emplace_back(name);
        text_bytes_ += bytes_per_section + 3 * name.size();
    }
    return found->second;
}

size_t Batch::memory() const {
    return tokens_.size() * sizeof(Token) + text_bytes_ + titles_.capacity() +
           entries_.size() * sizeof(Entry) + 2 * runs_.size() * sizeof(Run) + vocabulary_.memory();
}

size_t Batch::memory_to_write() const {
    return memory() + tokens_.size() * (bytes_per_word - sizeof(Token)) +
           vocabulary_.size() * bytes_per_distinct_word;
}

}  // namespace ds
