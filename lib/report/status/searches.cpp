#include "report/status/searches.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "base/json_writer.hpp"
#include "base/log.hpp"
#include "base/time.hpp"
#include "base/utf8.hpp"
#include "extract/archive/archive.hpp"
#include "record/json_value.hpp"
#include "text/fold.hpp"
#include "text/text_builder.hpp"

namespace ds {
namespace {

constexpr int64_t search_log_format = 1;
constexpr size_t longest_log_line = size_t{1} << 20;
constexpr size_t longest_shown_query = 200;

// One of the report's lists.
struct QueryCounts {
    std::string_view key;
    std::string_view heading;
    StringMap<size_t> counts;
    size_t total = 0;

    void add(const std::string& query) {
        ++counts[query];
        ++total;
    }

    std::vector<std::pair<std::string, size_t>> commonest(size_t most) const {
        std::vector<std::pair<std::string, size_t>> all(counts.begin(), counts.end());
        std::ranges::sort(all, [](const auto& a, const auto& b) {
            return std::tie(b.second, a.first) < std::tie(a.second, b.first);
        });
        all.resize(std::min(all.size(), most));
        return all;
    }
};

class SearchCounter {
public:
    void read(const std::string& file) {
        const Fd input = file == "-" ? Fd(dup(STDIN_FILENO)) : open_file(file, O_RDONLY);
        const size_t before = all_.total;
        size_t others = 0;
        each_unpacked_line(input.get(), longest_log_line, [&](std::string_view line) {
            others += take(trim(without_bom(line))) ? 0 : 1;
        });
        if (others > 0 && all_.total == before) {
            fail("{} is not a log that \"ds-serve --log\" wrote", file);
        }
        if (others > 0) {
            warn("{}: passed over {} that no search is in", file, counted(others, "line"));
        }
    }

    std::array<const QueryCounts*, 3> lists() const { return {&all_, &fruitless_, &loosened_}; }

private:
    // A later page of results is not another search.
    bool take(std::string_view line) {
        try {
            const JsonValue json = reader_.read(line);
            if (!json.is_object() || !json["query"]) {
                return line.empty();
            }
            const std::string query = fold_case(collapse_spaces(json["query"].view()));
            if (json["offset"].integer() == 0) {
                all_.add(query);
                if (json["hits"].integer() == 0) {
                    fruitless_.add(query);
                } else if (json["loosened"].boolean()) {
                    loosened_.add(query);
                }
            }
            return true;
        } catch (const Error&) {
            return false;
        }
    }

    JsonReader reader_;
    QueryCounts all_{"commonest", "The commonest queries"};
    QueryCounts fruitless_{"found_nothing", "Queries that found nothing"};
    QueryCounts loosened_{"loosened", "Queries that had to be loosened"};
};

}  // namespace

std::string log_line(const LoggedSearch& search) {
    std::string line;
    JsonWriter json(line);
    json.begin_object().member("format", search_log_format).member("time", format_rfc3339(now()));
    json.member("query", printable(search.query))
        .member("hits", search.hits)
        .member("loosened", search.is_loosened);
    json.member("milliseconds", search.took.count()).optional("domain", search.domain);
    json.optional("offset", search.offset == 0 ? std::nullopt : std::optional(search.offset))
        .end_object();
    return line + '\n';
}

std::string report_searches(std::span<const std::string> files, size_t most, bool as_json) {
    SearchCounter counter;
    std::ranges::for_each(files, [&](const std::string& file) { counter.read(file); });

    std::string text;
    if (!as_json) {
        for (const QueryCounts* list : counter.lists()) {
            text += fmt::format("{} ({} {})\n", list->heading, list->total,
                                list->total == 1 ? "search" : "searches");
            for (const auto& [query, count] : list->commonest(most)) {
                text += fmt::format("{:7}  {}\n", count,
                                    printable(utf8_prefix(query, longest_shown_query)));
            }
        }
        return text;
    }

    JsonWriter json(text);
    json.begin_object().member("searches", counter.lists().front()->total);
    for (const QueryCounts* list : counter.lists()) {
        json.key(list->key).begin_array();
        for (const auto& [query, count] : list->commonest(most)) {
            json.begin_object()
                .member("query", printable(query))
                .member("count", count)
                .end_object();
        }
        json.end_array();
    }
    json.end_object();
    return text + '\n';
}

}  // namespace ds
