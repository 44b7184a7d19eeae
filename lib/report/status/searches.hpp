// Defines the log of searches, and reports what people search for and fail to find.
#pragma once

#include <chrono>
#include <span>

#include "base/file.hpp"

namespace ds {

struct LoggedSearch {
    std::string query;
    std::string domain;
    uint64_t hits = 0;
    size_t offset = 0;
    bool is_loosened = false;
    std::chrono::duration<double, std::milli> took{};
};

// Returns a line of JSON, with its newline.
std::string log_line(const LoggedSearch& search);

// The files may be compressed, and "-" is standard input. The result ends with a newline.
std::string report_searches(std::span<const std::string> files, size_t most, bool as_json);

}  // namespace ds
