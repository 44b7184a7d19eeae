#include "index/batch.hpp"

#include <algorithm>

#include "base/compress.hpp"
#include "base/pages.hpp"
#include "text/words.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

// A word's number, and when inverting an occurrence of its stem and perhaps one of its form.
constexpr size_t bytes_per_word = 16;
constexpr size_t bytes_per_distinct_word = 64;

}  // namespace

Batch::Batch(const IndexSettings& settings, size_t memory_budget) : settings_(settings) {
    tokens_.reserve(memory_budget / bytes_per_word);
    prefer_huge_pages(std::as_bytes(std::span(tokens_.data(), tokens_.capacity())));
}

void Batch::add(std::string url, std::string blob, const Provenance& provenance) {
    const size_t first_run = runs_.size();
    DocFacts facts{.modified = provenance.modified};
    const size_t title_begin = titles_.size();
    if (!blob.empty()) {
        Document document = unpack_document(from_blob(blob, buffer_));
        const std::string code = language_code_of(document);
        const Language language = settings_.stemming ? language_for(code) : Language::none;
        facts.labels = keep({language, {site_of(url), document.type, code, provenance.source}});
        each_indexed_passage(document, url, settings_, [&](const Passage& passage) {
            add_passage(passage, language, first_run);
        });
        const bool was_cut = cut_to_stored_lengths(document, settings_);
        titles_ += shown_title(document);
        if (was_cut) {
            blob = to_blob(pack_document(document));
        }
    }
    text_bytes_ += url.size() + blob.size();
    entries_.push_back({std::move(url),
                        std::move(blob),
                        first_run,
                        runs_.size(),
                        facts,
                        {title_begin, titles_.size()}});
}

std::string_view Batch::keep(const Labels& labels) {
    encoded_labels_.clear();
    labels.encode(encoded_labels_);
    auto known = labels_.find(encoded_labels_);
    if (known == labels_.end()) {
        known = labels_.insert(encoded_labels_).first;
        text_bytes_ += encoded_labels_.size() + bytes_per_distinct_word;
    }
    return *known;
}

void Batch::add_passage(const Passage& passage, Language language, size_t first_run) {
    const size_t begin = tokens_.size();
    uint32_t length = 0;
    size_t previous = begin;
    for (WordScanner scanner(passage.text); scanner.next(); ++length) {
        const Token joined = scanner.joined() ? 1 : 0;
        tokens_.push_back(vocabulary_.add(scanner.spelling(), language) << word_shift |
                          joined * joined_to_previous);
        tokens_[std::exchange(previous, tokens_.size() - 1)] |= joined * joined_to_next;
        for (const Span part : scanner.parts_and_runs()) {
            tokens_.push_back(vocabulary_.add(scanner.spelling(part), language) << word_shift |
                              part_flag | both_joins);
        }
    }
    if (length == 0) {
        return;
    }
    tokens_.push_back(gap);

    const SectionId section = section_id(passage.section);
    if (runs_.size() == first_run || runs_.back().section != section) {
        runs_.push_back({.section = section, .begin = begin});
    }
    runs_.back().length += length;
    runs_.back().end = tokens_.size();
}

SectionId Batch::section_id(std::string_view name) {
    auto found = section_ids_.find(name);
    if (found == section_ids_.end()) {
        found = section_ids_.emplace(name, section_names_.size()).first;
        section_names_.emplace_back(name);
    }
    return found->second;
}

size_t Batch::memory() const {
    return tokens_.size() * sizeof(Token) + text_bytes_ + titles_.capacity() +
           2 * entries_.size() * sizeof(Entry) + 2 * runs_.size() * sizeof(Run) +
           vocabulary_.memory();
}

size_t Batch::memory_to_write() const {
    return memory() + tokens_.size() * (bytes_per_word - sizeof(Token)) +
           vocabulary_.size() * bytes_per_distinct_word;
}

std::vector<const Batch::Entry*> Batch::latest() const {
    std::vector<const Entry*> entries;
    entries.reserve(entries_.size());
    for (auto entry = entries_.rbegin(); entry != entries_.rend(); ++entry) {
        entries.push_back(&*entry);
    }
    std::ranges::stable_sort(entries, {}, &Entry::url);
    entries.erase(std::ranges::unique(entries, {}, &Entry::url).begin(), entries.end());
    return entries;
}

}  // namespace ds
