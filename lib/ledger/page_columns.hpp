// A Page as the columns of a table.
#pragma once

#include "ledger/database.hpp"
#include "ledger/page.hpp"

namespace ds {

// The names, with commas between, and as many question marks.
const std::string& page_columns();
const std::string& page_parameters();

// Binds all the page's columns, and keeps alive what had to be packed for that.
class BoundPage {
public:
    BoundPage(Statement& statement, const Page& page);

private:
    std::string failure_;
    std::string details_;
};

Page read_page(Statement& row);

std::string pack_reason(const std::optional<Reason>& reason);
std::optional<Reason> unpack_reason(std::string_view bytes);

// Only URL and rel are kept. The result is empty without links.
std::string pack_links(const std::vector<Link>& links);
std::vector<Link> unpack_links(std::string_view bytes);

}  // namespace ds
