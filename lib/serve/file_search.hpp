// Searches the file names of FTP sites for a web request.
#pragma once

#include "archie/find.hpp"
#include "serve/inquiry.hpp"

namespace ds {

struct FileResults {
    std::deque<NameFinder> finders;  // the hits refer to them
    std::vector<NameHit> hits;
    size_t total = 0;
    size_t offset = 0;
    size_t page_size = 0;

    bool has_sites() const;
};

// Without a query, only opens the stores. Throws a WebError if a parameter is invalid.
FileResults find_files(const Inquiry& inquiry, std::span<const SearchedStore> stores,
                       size_t usual_count);

std::string files_json(const Inquiry& inquiry, const FileResults& results, size_t queue_position);

}  // namespace ds
