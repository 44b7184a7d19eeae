// Finds what a page shows about logins: its forms, and its links to log in and out.
#pragma once

#include <string>
#include <vector>

namespace ds {

struct FormField {
    enum class Kind { other, text, password };

    std::string name;
    std::string value;
    Kind kind = Kind::other;
};

struct Form {
    std::string action;  // not yet resolved

    // What a browser would send if the form's first button were pressed at once.
    std::vector<FormField> fields;

    const FormField* first(FormField::Kind kind) const;
};

struct PageControls {
    std::string base;
    std::string redirect;  // the target of a meta refresh, not yet resolved
    std::vector<Form> forms;
    std::vector<std::string> targets;  // of links and forms, not yet resolved
};

PageControls find_controls(std::string_view page);

}  // namespace ds
