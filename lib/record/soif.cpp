#include "record/soif.hpp"

#include "base/error.hpp"
#include "base/utf8.hpp"

namespace ds {
namespace {

constexpr size_t longest_attribute_name = 256;
constexpr size_t most_attribute_names = 1000;

bool is_name_character(char c) {
    return is_alnum(c) || contains("-_.<>/:", {&c, 1}) || !is_ascii(c);
}

std::string_view without_number(std::string_view name) {
    const size_t last = name.find_last_not_of("0123456789");
    return last != name.npos && last > 0 && last + 1 < name.size() && name[last] == '-'
               ? name.substr(0, last)
               : name;
}

class SoifReader {
public:
    explicit SoifReader(std::string_view bytes) : all_(bytes), rest_(without_bom(bytes)) {}

    std::vector<SoifObject> objects() {
        std::vector<SoifObject> found;
        std::string group;
        while (!at_end()) {
            if (!group.empty() && take('}')) {
                group.clear();
                continue;
            }
            expect('@', "an object starts as \"@DOCUMENT { url\"");
            const std::string kind = lowered(take_name());
            expect('{', "an object starts as \"@DOCUMENT { url\"");
            if (group.empty() && is_one_of(kind, {"delete", "refresh", "update"})) {
                group = kind;
                continue;
            }
            SoifObject object{
                .url = take_url(), .attributes = attributes(), .deleted = group == "delete"};
            expect('}', "an object ends with \"}\"");
            // A @REFRESH group only extends the life of its objects, so it is ignored.
            if (group != "refresh") {
                found.push_back(std::move(object));
            }
        }
        if (!group.empty()) {
            reject("a group ends with \"}\"");
        }
        return found;
    }

    Fields attributes() {
        constexpr std::string_view form =
            "an attribute is name{bytes}:, a tab and a value with that number of bytes";
        Fields fields;
        while (!at_end() && rest_.front() != '}') {
            const std::string name = valid_utf8(lowered(without_number(take_name())));
            expect('{', form);
            const auto [digits, after] = cut(rest_, '}');
            const auto size = to_number<size_t>(digits);
            if (name.empty() || !size || !(after.starts_with(":\t") || after.starts_with(": ")) ||
                *size > after.size() - 2) {
                reject(form);
            }
            if (fields.size() == most_attribute_names) {
                reject("an object has too many attributes");
            }
            add_value(fields, name, std::string(after.substr(2, *size)));
            rest_ = after.substr(2 + *size);
            if (!rest_.empty() && !is_space(rest_.front()) && rest_.front() != '}') {
                reject(
                    "a value is longer than its count of bytes; were its line ends or its charset "
                    "changed?");
            }
        }
        return fields;
    }

private:
    [[noreturn]] void reject(std::string_view problem) const {
        fail("malformed SOIF at line {}: {}",
             std::count(all_.begin(), all_.end() - rest_.size(), '\n') + 1, problem);
    }

    bool at_end() {
        rest_ = {std::ranges::find_if_not(rest_, is_space), rest_.end()};
        return rest_.empty();
    }

    bool take(char mark) {
        const bool present = !at_end() && rest_.front() == mark;
        rest_.remove_prefix(present ? 1 : 0);
        return present;
    }

    void expect(char mark, std::string_view problem) {
        if (!take(mark)) {
            reject(problem);
        }
    }

    std::string_view take_name() {
        const std::string_view start = rest_.substr(0, longest_attribute_name);
        const std::string_view name(start.begin(),
                                    std::ranges::find_if_not(start, is_name_character));
        rest_.remove_prefix(name.size());
        return name;
    }

    // An object without attributes may end on the same line.
    std::string take_url() {
        std::string_view url = trim(cut(rest_, '\n').first);
        url = url.ends_with(" }") ? trim(url.substr(0, url.size() - 1)) : url;
        rest_ = url.empty() ? rest_ : std::string_view(url.end(), rest_.end());
        return url == "-" ? "" : valid_utf8(url);
    }

    std::string_view all_;
    std::string_view rest_;
};

}  // namespace

std::vector<SoifObject> parse_soif(std::string_view bytes) {
    return SoifReader(bytes).objects();
}

Fields parse_soif_attributes(std::string_view bytes) {
    return SoifReader(bytes).attributes();
}

}  // namespace ds
