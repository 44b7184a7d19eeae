// Adds the rights of files to their records and validators, for sources with "Access files".
#pragma once

#include "access/file_rights.hpp"
#include "record/record.hpp"

namespace ds {

// Returns the end of a file's validator. `above` is the way to the file. Rights that could not be
// read match no validator, so they are tried again.
std::string rights_mark(FileRights& rights, const std::optional<FileWay>& above,
                        const struct stat& facts);

// Gives the record the rights of its path. `opened` describes the file, if it could be opened. A
// file that is missing or out of reach gets no rights, and so keeps those that the ledger has.
void add_file_access(Record& record, FileRights& rights, const Path& path,
                     const struct stat* opened);

// Returns the warning for a source without an Access line. `name` is a file or folder in it.
std::string unguarded_warning(std::string_view name);

// Whether the mode lets everyone read the file, or enter the folder.
bool is_open_to_all(const struct stat& facts);

}  // namespace ds
