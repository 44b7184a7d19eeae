// Writes a record for each URL or file that a person names, as an argument or in a list.
#pragma once

#include "base/stream.hpp"
#include "config/config.hpp"
#include "record/record.hpp"

namespace ds {

class Lister {
public:
    // The store is left out of any folder that holds it.
    Lister(const Path& store_root, const Config& config);

    void emit(const Record& record);

    // Walks the argument if it is a folder.
    void list_argument(const std::string& argument);
    // Reads standard input. Folders are not walked, since find has already chosen among their
    // files.
    void list_lines(char terminator);

    Output& output() { return output_; }
    Exit exit() const { return exit_; }

private:
    void fall_short(Exit exit) { exit_ = exit_ == Exit::fatal ? exit_ : exit; }
    std::optional<std::string> url_on(const LineReader::Line& line, bool exact);

    Path store_root_;
    const Config& config_;
    Output output_;
    Exit exit_ = Exit::done;
};

}  // namespace ds
