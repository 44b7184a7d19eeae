// Renders the search page from a Mustache template. Every value is escaped, even if the template
// asks for it unescaped.
#pragma once

#include "serve/inquiry.hpp"

namespace ds {

// The ways in which the server lets a reader open a hit.
struct Openings {
    bool copies = true;      // by /doc
    bool originals = false;  // by /original
};

// What one page shows. Without results it is only the form, perhaps with an error.
struct PageView {
    std::string_view title;
    std::string_view root;
    const Parameters& parameters;
    std::span<const std::string> domains;
    Openings openings;
    bool has_files = false;  // the store has FTP sites, whose file names can be searched
    std::shared_ptr<const Collection> collection;
    SearchOptions options;
    std::optional<Results> results;
    std::string error;
};

// Several threads may render with one page at once.
class SearchPage {
public:
    // Uses the built-in template if the path is empty. Throws if the file is not a valid template.
    explicit SearchPage(const Path& file);
    SearchPage(const SearchPage&) = delete;
    SearchPage& operator=(const SearchPage&) = delete;
    ~SearchPage();

    std::string render(const PageView& view) const;

    // Shows the blocks of the hit.
    std::string render_document(const PageView& view, const Hit& hit) const;

private:
    struct Template;
    std::unique_ptr<Template> template_;
    std::unique_ptr<Template> document_template_;
    bool shows_statements_ = false;
};

}  // namespace ds
