// Ownership of a C library's handle.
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
