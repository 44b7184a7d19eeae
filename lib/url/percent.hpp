// Percent-encoding, with the sets of the WHATWG URL Standard.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace ds {

// The bytes to encode: controls, everything above ASCII, and the listed ones.
class EncodeSet {
public:
    constexpr explicit EncodeSet(std::string_view listed) {
        for (size_t c = 0; c < members_.size(); ++c) {
            members_[c] = c < 0x20 || c > 0x7E;
        }
        for (const char c : listed) {
            members_[static_cast<unsigned char>(c)] = true;
        }
    }

    constexpr bool has(char c) const { return members_[static_cast<unsigned char>(c)]; }

private:
    std::array<bool, 256> members_{};
};

inline constexpr EncodeSet control_set("");
inline constexpr EncodeSet fragment_set(" \"<>`");
inline constexpr EncodeSet query_set(" \"#<>");
inline constexpr EncodeSet special_query_set(" \"#<>'");
inline constexpr EncodeSet path_set(" \"#<>?^`{}");
inline constexpr EncodeSet userinfo_set(" \"#<>?^`{}/:;=@[\\]|");

// For a file's name, where no byte may be taken for URL syntax.
inline constexpr EncodeSet file_name_set(" \"#<>?^`{}%/\\|");

// A semicolon would start ";type=".
inline constexpr EncodeSet ftp_path_set(" \"#<>?^`{}%\\|;");

void append_encoded(std::string& out, std::string_view bytes, const EncodeSet& set);
std::string percent_encoded(std::string_view bytes, const EncodeSet& set);

// A percent sign without two hexadecimal digits stays as it is.
std::string percent_decoded(std::string_view text);

// One spelling for equal paths (RFC 3986, 6.2.2): upper-case escapes, and none for letters,
// digits and "-._~". Text with a stray percent sign is left alone, since decoding beside one
// could form a new escape.
std::string with_plain_escapes(std::string_view text);

}  // namespace ds
