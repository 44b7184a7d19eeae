// Provides a unique_ptr that releases a C library's handle with the library's own function.
#pragma once

#include <memory>

namespace ds {

template <auto release>
struct Release {
    template <class Handle>
    void operator()(Handle* handle) const {
        release(handle);
    }
};

template <class Handle, auto release>
using Owner = std::unique_ptr<Handle, Release<release>>;

}  // namespace ds
