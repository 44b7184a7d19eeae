// Encodes and decodes percent escapes, with the encode sets of the WHATWG URL Standard.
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

// The set for file names, in which no byte may be mistaken for URL syntax.
inline constexpr EncodeSet file_name_set(" \"#<>?^`{}%/\\|");

// The set for FTP paths includes the semicolon, which would otherwise start ";type=".
inline constexpr EncodeSet ftp_path_set(" \"#<>?^`{}%\\|;");

void append_encoded(std::string& out, std::string_view bytes, const EncodeSet& set);
std::string percent_encoded(std::string_view bytes, const EncodeSet& set);

// A percent sign without two hexadecimal digits stays as it is.
std::string percent_decoded(std::string_view text);

// Normalises escapes so that equal paths are spelled alike (RFC 3986, 6.2.2). Escapes are put in
// upper case, and those of letters, digits and "-._~" are decoded. Text with a stray percent sign
// is returned unchanged, because decoding next to that sign could form a new escape.
std::string with_plain_escapes(std::string_view text);

}  // namespace ds
