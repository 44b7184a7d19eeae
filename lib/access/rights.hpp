// Holds access rights in the one short form that ledgers and indexes store and compare.
#pragma once

#include "access/gates.hpp"

namespace ds {

// Entries and gates that can decide nothing are left out. So the rights are empty exactly if they
// deny nobody.
class Rights {
public:
    // Everyone may read.
    Rights() = default;
    explicit Rights(const Gates& gates);

    static Rights nobody() { return Rights(Gates(1)); }

    // `text` must come from text().
    static Rights stored(std::string_view text);

    bool operator==(const Rights&) const = default;

    // Each entry ends with a tab, and each gate with a newline. The gates are sorted.
    const std::string& text() const { return text_; }

    bool is_public() const { return text_.empty(); }
    Gates gates() const;

    // Returns the gates of both, or the gates that `other` lacks.
    Rights with(const Rights& other) const;
    Rights without(const Rights& other) const;

    // Whether these rights have every gate of `other`, so that their readers may all read that too.
    bool includes(const Rights& other) const { return other.without(*this).is_public(); }

    // Returns a text such as "[group:staff] and [user:ann, group:hr]".
    std::string describe() const;

private:
    std::string text_;
};

// What an Access line says.
struct AccessRule {
    bool is_stated = false;
    bool takes_files = false;  // the rights come from the file system
    Rights fixed;

    // Identifies the configuration file that has the line, or is `from_option`. Only that file can
    // undo the rule by leaving the line out.
    uint64_t origin = 0;
    static constexpr uint64_t from_option = 1;

    bool restricts() const { return takes_files || !fixed.is_public(); }

    bool operator==(const AccessRule&) const = default;

    // Returns a rule under which both rules apply.
    AccessRule with(const AccessRule& other) const;

    // Converts to and from the stored form, which is empty if there is no Access line.
    std::string text() const;
    static AccessRule stored(std::string_view text);
};

}  // namespace ds
