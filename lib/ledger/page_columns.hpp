// Converts a Page to and from the columns of a table.
#pragma once

#include "base/bytes.hpp"
#include "ledger/database.hpp"
#include "ledger/page_details.hpp"

namespace ds {

// Return the column names, and one question mark for each column. Both lists are separated by
// commas.
const std::string& page_columns();
const std::string& page_parameters();

// Binds all the page's columns, and keeps the packed values alive while they are bound.
class BoundPage {
public:
    BoundPage(Statement& statement, const Page& page);

private:
    std::string failure_;
    std::string details_;
};

Page read_page(Statement& row);

// Keeps only the URL and the relation of each link. Returns an empty string if there are no links.
std::string pack_links(const std::vector<Link>& links);
std::vector<Link> unpack_links(std::string_view bytes);

// Separates a packed link's relation from its text. No UTF-8 text has this byte.
constexpr char before_link_text = '\xFF';

struct PackedLink {
    std::string_view url;
    std::string_view rel;
    std::string_view text;
};

template <class Visit>
void each_packed_link(std::string_view bytes, Visit visit) {
    std::string url;
    for (ByteReader reader(bytes); !reader.done();) {
        url.resize(std::min(reader.varint(), url.size()));
        url += reader.string();
        const auto [rel, text] = cut(reader.string(), before_link_text);
        visit(PackedLink{url, rel, text});
    }
}

}  // namespace ds
