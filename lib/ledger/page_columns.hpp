// A Page as the columns of a table.
#pragma once

#include "ledger/database.hpp"
#include "ledger/page_details.hpp"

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

// Only URL and rel are kept. The result is empty without links.
std::string pack_links(const std::vector<Link>& links);
std::vector<Link> unpack_links(std::string_view bytes);

}  // namespace ds
