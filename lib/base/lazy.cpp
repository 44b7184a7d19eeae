#include "base/lazy.hpp"

#include <dlfcn.h>

#include <stdexcept>

namespace ds {

AnyFunction* find_function(const char* library, const char* name) {
    auto* handle = dlopen(library, RTLD_LAZY);
    auto* function = handle == nullptr ? nullptr : dlsym(handle, name);
    if (function == nullptr) {
        throw std::runtime_error(dlerror());
    }
    return reinterpret_cast<AnyFunction*>(function);
}

}  // namespace ds
