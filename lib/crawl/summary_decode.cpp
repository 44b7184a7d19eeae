#include <simdjson.h>

#include "base/error.hpp"
#include "crawl/summary.hpp"

namespace ds {

Summary decode_summary(std::string_view line) {
    simdjson::dom::parser parser;
    simdjson::dom::object object;
    if (parser.parse(line.data(), line.size()).get(object) != simdjson::SUCCESS) {
        fail("each line must be one JSON object");
    }
    const auto count = [&](std::string_view key) {
        uint64_t value = 0;
        return object[key].get(value) == simdjson::SUCCESS ? value : 0;
    };
    const auto texts = [&](std::string_view key) {
        std::vector<std::string> all;
        if (simdjson::dom::array array; object[key].get(array) == simdjson::SUCCESS) {
            for (const simdjson::dom::element item : array) {
                all.emplace_back(item.is_string() ? std::string(item.get_string().value_unsafe())
                                                  : simdjson::minify(item));
            }
        }
        return all;
    };

    Summary summary{.run = static_cast<int64_t>(count("run")),
                    .duplicates = count("duplicates"),
                    .hidden = count("hidden"),
                    .need_ocr = count("need_ocr"),
                    .due = count("due"),
                    .problems = texts("problems"),
                    .warnings = texts("warnings")};
    for (size_t outcome = 0; outcome < outcome_count; ++outcome) {
        summary.outcomes.at(outcome) = count(outcome_name(static_cast<Outcome>(outcome)));
    }
    return summary;
}

}  // namespace ds
