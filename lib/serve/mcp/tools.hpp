// Offers an assistant the tools "search" and "fetch". Both only read the index.
#pragma once

#include "record/json_value.hpp"
#include "report/status/searches.hpp"
#include "search/service.hpp"

namespace ds {

// One reader's way to the documents.
struct Library {
    SearchService& service;
    const ReaderIdentity* reader = nullptr;  // null for somebody who may see everything
    SearchOptions defaults;
    bool gives_copies = true;  // false if there is no "fetch"
    bool is_remote = false;    // true over HTTP, where noarchive counts
    std::function<void(const LoggedSearch&)> note_search;
};

// Returns a JSON array.
std::string describe_tools(const Library& library);

// Writes the members of the call's result. A failure is a result too, so that the model can react.
// Returns false, and writes nothing, if there is no such tool.
bool call_tool(const Library& library, std::string_view name, const JsonValue& arguments,
               JsonWriter& json);

}  // namespace ds
