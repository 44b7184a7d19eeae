#include "base/strings.hpp"

#include <fmt/core.h>

#include <limits>

namespace ds {

size_t find_nocase(std::string_view text, std::string_view part, size_t from) {
    const std::string_view rest = text.substr(std::min(from, text.size()));
    const auto found = std::ranges::search(rest, part, {}, to_lower, to_lower);
    return found.empty() ? std::string_view::npos : static_cast<size_t>(found.data() - text.data());
}

std::string lowered(std::string_view text) {
    std::string result(text);
    std::ranges::transform(result, result.begin(), to_lower);
    return result;
}

std::string_view without_bom(std::string_view text) {
    constexpr std::string_view bom = "\xEF\xBB\xBF";
    return text.starts_with(bom) ? text.substr(bom.size()) : text;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> parts;
    size_t start = text.find_first_not_of(separators);
    while (start != std::string_view::npos) {
        const size_t end = text.find_first_of(separators, start);
        parts.push_back(text.substr(start, end - start));
        start = text.find_first_not_of(separators, end);
    }
    return parts;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
    std::string result;
    for (const std::string& part : parts) {
        if (&part != parts.data()) {
            result += separator;
        }
        result += part;
    }
    return result;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

size_t edit_distance(std::u32string_view a, std::u32string_view b) {
    const size_t width = b.size() + 1;
    std::vector<size_t> table(3 * width);
    const auto cell = [&](size_t i, size_t j) -> size_t& { return table[i % 3 * width + j]; };
    for (size_t i = 0; i <= a.size(); ++i) {
        for (size_t j = 0; j <= b.size(); ++j) {
            cell(i, j) = i == 0 || j == 0
                             ? i + j
                             : std::min({cell(i - 1, j) + 1, cell(i, j - 1) + 1,
                                         cell(i - 1, j - 1) + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                cell(i, j) = std::min(cell(i, j), cell(i - 2, j - 2) + 1);
            }
        }
    }
    return cell(a.size(), b.size());
}

std::string counted(size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::optional<size_t> parse_size(std::string_view text) {
    const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
    const auto count = to_number<size_t>(text.substr(0, digits));
    const std::string unit = lowered(trim(text.substr(digits)));

    size_t shift = 0;
    if (!unit.empty() && unit != "b") {
        const size_t rank = std::string_view("kmg").find(unit.front());
        if (rank == std::string_view::npos || !is_one_of(unit.substr(1), {"", "b", "ib"})) {
            return std::nullopt;
        }
        shift = 10 * (rank + 1);
    }
    if (!count || *count > std::numeric_limits<size_t>::max() >> shift) {
        return std::nullopt;
    }
    return *count << shift;
}

std::string shell_word(std::string_view word) {
    const auto is_plain = [](char c) { return is_alnum(c) || contains("%+,-./:=@_", {&c, 1}); };
    return !word.empty() && std::ranges::all_of(word, is_plain)
               ? std::string(word)
               : "'" + replaced(word, "'", "'\\''") + "'";
}

}  // namespace ds
