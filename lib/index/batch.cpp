#include "index/batch.hpp"

#include <algorithm>

#include "base/compress.hpp"
#include "base/utf8.hpp"

namespace ds {
namespace {

// A word's number, and when inverting an occurrence of its stem and perhaps one of its form.
constexpr size_t bytes_per_word = 16;
constexpr size_t bytes_per_distinct_word = 64;

// Cuts each section to the length that its rule allows. False if nothing had to be cut.
bool cut_to_stored_lengths(Document& document, const IndexSettings& settings) {
    bool changed = false;
    std::string_view section;
    size_t used = 0;
    for (Passage& passage : document.passages) {
        const auto rule = settings.sections.find(passage.section);
        used = std::exchange(section, passage.section) == passage.section ? used : 0;
        if (rule != settings.sections.end() &&
            used + passage.text.size() > rule->second.stored_bytes) {
            passage.text = utf8_prefix(passage.text, rule->second.stored_bytes - used);
            changed = true;
        }
        used += passage.text.size();
    }
    std::erase_if(document.passages, [](const Passage& passage) { return passage.text.empty(); });
    return changed;
}

}  // namespace

Batch::Batch(const IndexSettings& settings, size_t memory_budget)
    : settings_(settings), vocabulary_(settings.stemming) {
    words_.reserve(memory_budget / bytes_per_word);
}

void Batch::add(std::string url, std::string blob) {
    const size_t first_run = runs_.size();
    if (!blob.empty()) {
        Document document = unpack_document(from_blob(blob, buffer_));
        for (const Passage& passage : document.passages) {
            const auto rule = settings_.sections.find(passage.section);
            if (rule == settings_.sections.end() || rule->second.number != 0) {
                add_passage(passage, first_run);
            }
        }
        if (cut_to_stored_lengths(document, settings_)) {
            blob = to_blob(pack_document(document));
        }
    }
    text_bytes_ += url.size() + blob.size();
    entries_.push_back({std::move(url), std::move(blob), first_run, runs_.size()});
}

void Batch::add_passage(const Passage& passage, size_t first_run) {
    const size_t begin = words_.size();
    for (WordScanner scanner(passage.text); scanner.next();) {
        words_.push_back(vocabulary_.add(scanner.word()));
    }
    const auto length = static_cast<uint32_t>(words_.size() - begin);
    if (length == 0) {
        return;
    }
    words_.push_back(gap);

    const SectionId section = section_id(passage.section);
    if (runs_.size() == first_run || runs_.back().section != section) {
        runs_.push_back({.section = section, .begin = begin});
    }
    runs_.back().length += length;
    runs_.back().end = words_.size();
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
    return words_.size() * bytes_per_word + text_bytes_ + 2 * entries_.size() * sizeof(Entry) +
           2 * runs_.size() * sizeof(Run) + vocabulary_.memory() +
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
