// What the unit tests share.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "base/file.hpp"
#include "config/load.hpp"

namespace ds {

// Where the public test sets are; they are not part of the project.
inline Path test_data() {
    const char* folder = std::getenv("DS_TEST_DATA");
    return folder != nullptr ? folder : "";
}

class Conformance : public testing::Test {
protected:
    void SetUp() override {
        if (!std::filesystem::exists(test_data())) {
            GTEST_SKIP() << "DS_TEST_DATA does not name the folder of public test sets";
        }
    }
};

inline Config config_from(const std::string& text) {
    return load_config("/etc/ds.conf", {}, [&](const Path&) { return text; });
}

// The message of the Error that the call throws.
template <class Call>
std::string error_from(Call call) {
    try {
        call();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

inline std::string repeat(std::string_view text, size_t times) {
    std::string result;
    for (size_t i = 0; i < times; ++i) {
        result += text;
    }
    return result;
}

}  // namespace ds
