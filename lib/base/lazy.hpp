// Calls functions of a shared library, and loads the library only at the first call.
//
// Loading libcurl or GMime takes longer than a whole run over an unchanged tree.
#pragma once

#include <algorithm>
#include <array>

namespace ds {

// Lets a string literal be a template argument.
template <size_t size>
struct Literal {
    // NOLINTNEXTLINE(google-explicit-constructor)
    consteval Literal(const char (&given)[size]) { std::ranges::copy(given, text.begin()); }

    std::array<char, size> text{};
};

using AnyFunction = void();

// Loads the library and returns the function. A failure throws std::runtime_error rather than
// Error, so that it ends the tool and is not taken for the fault of one document.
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
// NOLINTBEGIN(bugprone-macro-parentheses)
#define DS_LAZY(library, prefix, name) \
    inline constexpr ::ds::Lazy<library, #prefix #name, decltype(::prefix##name)> name {}
// NOLINTEND(bugprone-macro-parentheses)
