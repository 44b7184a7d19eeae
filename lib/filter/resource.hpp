// One record as one filter sees it: its sources, and the description that is to be indexed.
#pragma once

#include <functional>

#include "config/robot.hpp"
#include "record/record.hpp"

namespace ds {

// The first phase in which a built-in source has a value. Nothing for any other name.
std::optional<FilterPhase> phase_of_source(std::string_view name);

// Names are in lower case.
class Resource {
public:
    Resource(Record& record, std::string_view enumerator, std::string_view generator)
        : record_(record), enumerator_(enumerator), generator_(generator) {}

    const Record& record() const { return record_; }
    std::vector<Link>& edit_links();
    bool has_new_links() const { return new_links_; }

    // What was assigned, else what is built in, else an attribute. Several values are joined by
    // ";".
    std::optional<std::string> source(std::string_view name) const;
    // The source also passes by any one of several values, and an address without its escapes.
    bool source_passes(std::string_view name,
                       const std::function<bool(std::string_view)>& test) const;
    // All but the attributes and the address, which would cost a look-up.
    Fields plain_sources() const;
    void assign(std::string_view name, std::optional<std::string> value);
    // A cleared source has no values.
    Fields& assigned() { return assigned_; }

    // The text as it was parsed, whatever has become of the body since.
    std::string_view text() const;

    // A META name is found without its "meta.".
    const Field* attribute(std::string_view name) const;
    const Fields& description() const;
    Fields& edit_description();
    void set_attribute(std::string_view name, std::vector<std::string> values);
    // Nothing if it was never edited.
    std::optional<Fields> take_description() { return std::exchange(edited_, std::nullopt); }

    // Whether some Enumerate function found that it applied.
    bool enumerated = false;

private:
    std::optional<std::string> built_in(std::string_view name) const;

    Record& record_;
    std::string_view enumerator_;
    std::string_view generator_;
    Fields assigned_;
    std::optional<Fields> edited_;
    bool new_links_ = false;
};

}  // namespace ds
