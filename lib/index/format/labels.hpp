// Stores what limits, facets and sorting need to know about each document in a segment. Documents
// that have the same labels share one entry of a table.
#pragma once

#include <array>

#include "base/strings.hpp"
#include "index/format/kin.hpp"
#include "index/format/shared_column.hpp"
#include "index/format/terms.hpp"
#include "query/limit.hpp"
#include "record/relatedness.hpp"

namespace ds {

struct Labels {
    Language language = Language::none;  // the language in which the words were stemmed
    std::array<std::string_view, facet_count> values;
    CopyRole role = CopyRole::alone;
    uint8_t citation_level = 0;      // see Citations
    bool has_language_code = false;  // in its URL

    bool has_file_rights = false;  // "Access files" applies

    std::string_view operator[](Facet facet) const { return values[static_cast<size_t>(facet)]; }

    void encode(std::string& out) const;
    static Labels decode(std::string_view bytes);
};

using LabelsId = uint32_t;

struct DocFacts {
    std::string_view labels;  // from Labels::encode()
    std::optional<Time> modified;
    KinKeys kin{};
    std::string_view rights;  // from Rights::text()
};

struct LabelsLayout {
    ColumnLayout column;
    ByteRange dates;  // empty if no document has a date
    uint64_t languages = 0;
};

LabelsLayout write_labels(CheckedFileWriter& file, DocId doc_count,
                          const std::function<DocFacts(DocId)>& facts_of);

class LabelsReader {
public:
    LabelsReader(const CheckedFile& file, const LabelsLayout& layout);

    size_t size() const { return table_.size(); }
    // The language of the result is always one of languages().
    Labels operator[](LabelsId id) const;

    // The result is always less than size().
    LabelsId id_of(DocId doc) const { return table_.id_of(doc); }
    std::optional<Time> modified(DocId doc) const;
    std::string_view encoded(DocId doc) const { return table_[id_of(doc)]; }

    LanguageMask languages() const { return static_cast<LanguageMask>(layout_.languages); }

private:
    const CheckedFile* file_;
    LabelsLayout layout_;
    SharedColumn table_;
};

}  // namespace ds
