// Adds up, for each document of a segment, the frequencies of the words that start with a prefix.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "index/format/bm25.hpp"
#include "index/format/format.hpp"

namespace ds {

class FrequencySums {
public:
    struct Sum {
        DocId doc = 0;
        uint32_t repeats = 0;  // of the document's most frequent word
        Frequency frequency = 0;

        void add(const Sum& other) {
            *this = {other.doc, std::max(repeats, other.repeats), frequency + other.frequency};
        }
    };

    void add(const Sum& part, DocId doc_count) {
        if (is_by_doc_) {
            return sums_[part.doc].add(part);
        }
        sums_.push_back(part);
        // From here on, sorting the parts would take longer than passing over every document.
        if (sums_.size() > doc_count / 16) {
            is_by_doc_ = true;
            for (const Sum& one : std::exchange(sums_, std::vector<Sum>(doc_count))) {
                sums_[one.doc].add(one);
            }
        }
    }

    // Returns the sums above 0 in the order of the documents, and starts afresh.
    std::vector<Sum> take() {
        if (!std::exchange(is_by_doc_, false)) {
            std::ranges::sort(sums_, {}, &Sum::doc);
            for (size_t i = 1; i < sums_.size(); ++i) {
                if (sums_[i].doc == sums_[i - 1].doc) {
                    sums_[i].add(std::exchange(sums_[i - 1], {}));
                }
            }
        }
        std::erase_if(sums_, [](const Sum& sum) { return sum.frequency == 0; });
        return std::exchange(sums_, {});
    }

private:
    std::vector<Sum> sums_;
    bool is_by_doc_ = false;  // each document has its own place
};

}  // namespace ds
