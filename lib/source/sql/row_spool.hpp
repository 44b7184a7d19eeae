// Holds the rows of a query, so that the database's lock can be released before the rows are used.
#pragma once

#include "source/sql/connection.hpp"

namespace ds {

// A small result stays in memory, and a large one goes to a nameless file under TMPDIR.
class RowSpool {
public:
    // Both functions throw SqlError if the temporary file cannot be used.
    void add(const Row& row);
    void replay(const Connection::Visit& visit) const;

private:
    void spill();
    void replay_block(std::string_view block, const Connection::Visit& visit) const;

    std::vector<std::string> names_;
    std::string block_;  // the rows that follow those in the file
    Fd file_;
    std::vector<size_t> spilled_;  // the size of each block in the file
};

}  // namespace ds
