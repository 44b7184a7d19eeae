// Functions of a shared library that is loaded only when the first of them is called.
//
// Loading libcurl or GMime takes longer than a whole run over an unchanged tree.
#pragma once

#include <algorithm>
#include <array>

namespace ds {

// A string as a template's argument.
template <size_t size>
struct Literal {
    // NOLINTNEXTLINE(google-explicit-constructor)
    consteval Literal(const char (&given)[size]) { std::ranges::copy(given, text.begin()); }

    std::array<char, size> text{};
};

using AnyFunction = void();

// What it throws is no Error, so that it ends the tool and is not taken for a fault of one
// document.
AnyFunction* find_function(const char* library, const char* name);

template <Literal library, Literal name, class Function>
struct Lazy {
    template <class... Arguments>
    auto operator()(Arguments... arguments) const {
        static auto* const function =
            reinterpret_cast<Function*>(find_function(library.text.data(), name.text.data()));
        return function(arguments...);
    }
};

}  // namespace ds

// Declares `name` in the current namespace, with the type that the library's header gives it.
#define DS_LAZY(library, prefix, name) \
    inline constexpr ::ds::Lazy<library, #prefix #name, decltype(::prefix##name)> name {}
