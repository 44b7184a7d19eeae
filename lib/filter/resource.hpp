// Presents a record as one filter sees it: a set of named values, called sources, and a
// description, whose attributes are the sections to be indexed.
#pragma once

#include <functional>

#include "config/robot.hpp"
#include "record/record.hpp"

namespace ds {

// Returns the first phase in which a built-in source has a value, or nothing for any other name.
std::optional<FilterPhase> phase_of_source(std::string_view name);

// The names of sources are in lower case.
class Resource {
public:
    Resource(Record& record, std::string_view enumerator, std::string_view generator)
        : record_(record), enumerator_(enumerator), generator_(generator) {}

    const Record& record() const { return record_; }
    std::vector<Link>& edit_links();
    bool has_new_links() const { return new_links_; }

    // Returns the assigned value, or else the built-in value, or else the attribute of this name.
    // The values of an attribute are joined by ";".
    std::optional<std::string> source(std::string_view name) const;
    // Returns true if the source's value passes `test`. Also tries each single value of an
    // attribute, and the percent-decoded form of "url" and "path".
    bool source_passes(std::string_view name,
                       const std::function<bool(std::string_view)>& test) const;
    // Returns the built-in sources, the assigned sources and the META values. Leaves out other
    // attributes, and "ip", which would cost a DNS look-up.
    Fields plain_sources() const;
    void assign(std::string_view name, std::optional<std::string> value);
    // Returns the assigned sources. A cleared source is a field without values.
    Fields& assigned() { return assigned_; }

    // Returns the text as it was parsed, even if a filter has edited the body attribute since.
    std::string_view text() const;

    // Returns the attribute, or null. A META name may be given without its "meta." prefix.
    const Field* attribute(std::string_view name) const;
    const Fields& description() const;
    Fields& edit_description();
    void set_attribute(std::string_view name, std::vector<std::string> values);
    // Moves the edited description out. Returns nothing if the description was never edited.
    std::optional<Fields> take_description() { return std::exchange(edited_, std::nullopt); }

    // True once an Enumerate function has applied to this record.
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
