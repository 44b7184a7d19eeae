// The option --as, by which a tool answers as it would for one reader.
#pragma once

#include "access/accounts.hpp"
#include "cli/command_line.hpp"

namespace ds {

class ReaderOption {
public:
    void add_to(CommandLine& line) {
        line.list("--as", "USER", names_, "Answer as for this reader ('' for one without a name)");
    }

    bool is_given() const { return !names_.empty(); }

    // Returns nothing without the option. A program that is linked statically cannot call this.
    std::optional<ReaderIdentity> look_up() const {
        if (names_.size() > 1) {
            fail("--as may be given only once");
        }
        return is_given() ? std::optional(look_up_reader(names_.front())) : std::nullopt;
    }

private:
    std::vector<std::string> names_;
};

}  // namespace ds
