#include "extract/office/rtf_unicode.hpp"

#include <algorithm>
#include <vector>

#include "base/strings.hpp"

namespace ds {
namespace {

// A character, an escaped byte, or a control word with its number and the space that ends it.
struct RtfToken {
    std::string_view text;
    std::string_view word;
    int64_t number = 0;
};

RtfToken first_rtf_token(std::string_view rtf) {
    if (!rtf.starts_with('\\') || rtf.size() == 1) {
        return {rtf.substr(0, 1)};
    }
    const auto end_of = [&](std::string_view letters, size_t from) {
        return std::min(rtf.find_first_not_of(letters, from), rtf.size());
    };
    const size_t word_end = end_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", 1);
    if (word_end == 1) {
        return {rtf.substr(0, rtf[1] == '\'' ? 4 : 2)};
    }

    const size_t end =
        end_of("0123456789", word_end + (rtf.substr(word_end).starts_with('-') ? 1 : 0));
    return {rtf.substr(0, end + (rtf.substr(end).starts_with(' ') ? 1 : 0)),
            rtf.substr(1, word_end - 1),
            to_number<int64_t>(rtf.substr(word_end, end - word_end)).value_or(0)};
}

}  // namespace

std::string with_single_stand_ins(std::string_view rtf) {
    std::string result;
    std::vector<int64_t> counts{1};  // for each open group
    int64_t to_skip = 0;
    while (!rtf.empty()) {
        RtfToken token = first_rtf_token(rtf);
        if (token.word == "bin") {
            token.text = rtf.substr(
                0, token.text.size() + std::clamp<int64_t>(token.number, 0, std::ssize(rtf)));
        }
        rtf.remove_prefix(token.text.size());

        if (token.text == "{") {
            counts.push_back(counts.back());
            to_skip = 0;
        } else if (token.text == "}") {
            counts.resize(std::max<size_t>(counts.size() - 1, 1));
            to_skip = 0;
        }

        if (to_skip > 0) {
            to_skip -= is_one_of(token.text, {"\r", "\n"}) ? 0 : 1;
        } else if (token.word == "uc") {
            counts.back() = token.number;
            result += "\\uc1 ";
        } else if (token.word == "u") {
            result += fmt::format("\\u{}\\'3f", token.number);
            to_skip = counts.back();
        } else {
            result += token.text;
        }
    }
    return result;
}

}  // namespace ds
