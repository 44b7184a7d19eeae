#include "serve/mcp/tools.hpp"

#include "base/deadline.hpp"
#include "base/utf8.hpp"
#include "search/rendering.hpp"
#include "serve/assets.hpp"
#include "serve/failure.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

constexpr size_t usual_results = 8;
constexpr size_t most_results = 20;
constexpr size_t passages_in_result = 2;
constexpr size_t most_result_bytes = 32'000;
constexpr size_t page_bytes = 20'000;

template <class... Args>
[[noreturn]] void refuse_call(fmt::format_string<Args...> format, Args&&... args) {
    fail<BadQuery>(format, std::forward<Args>(args)...);
}

std::string text_argument(const JsonValue& arguments, std::string_view name) {
    if (arguments[name] && !arguments[name].json().starts_with('"')) {
        refuse_call("{} must be a string", name);
    }
    return std::string(trim(arguments[name].view()));
}

// Models often send a number as a string, or as 3.0.
size_t number_argument(const JsonValue& arguments, std::string_view name, size_t otherwise) {
    const std::string given = arguments[name] ? replaced(arguments[name].json(), "\"", "") : "";
    const auto number =
        arguments[name] ? to_number<size_t>(given.ends_with(".0") ? cut(given, '.').first : given)
                        : otherwise;
    if (number.value_or(0) == 0) {
        refuse_call("{} must be a whole number from 1 on", name);
    }
    return *number;
}

// A limit that was silently ignored would give the model wrong answers.
void require_known(const JsonValue& arguments, std::initializer_list<std::string_view> names) {
    for (const JsonValue& member : arguments.members()) {
        if (!is_one_of(member.key(), names)) {
            refuse_call("there is no argument \"{}\"; use only {}", utf8_prefix(member.key(), 100),
                        join(std::vector<std::string>(names.begin(), names.end()), ", "));
        }
    }
}

SearchOptions options_for(const Library& library, const JsonValue& arguments) {
    require_known(arguments,
                  {"query", "limit", "site", "type", "lang", "source", "url", "after", "before"});
    SearchOptions options = library.defaults;
    options.loose = true;
    options.snippets = false;
    options.passages = passages_in_result;
    options.count = std::min(number_argument(arguments, "limit", usual_results), most_results);
    for (const std::string_view name : limit_names) {
        if (const std::string value = text_argument(arguments, name); !value.empty()) {
            const std::optional<Limit> limit = parse_limit(name, value);
            if (!limit) {
                refuse_call("{} has a wrong value; a date is written as 2026-03-15", name);
            }
            options.limits.push_back(*limit);
        }
    }
    return options;
}

void write_about(const Hit& hit, JsonWriter& json) {
    json.member("title", hit.title).member("url", hit.url).member("link", hit.link);
    json.optional("date", hit.modified ? cut(format_rfc3339(*hit.modified), 'T').first : "");
    json.optional("type", hit.labels[Facet::type]).optional("lang", hit.labels[Facet::lang]);
}

std::string result_for(const Hit& hit) {
    std::string text;
    JsonWriter json(text);
    write_about(hit, json.begin_object());
    json.optional("source", hit.labels[Facet::source])
        .optional("missing", join(hit.findings.missing, ", "))
        .key("passages")
        .begin_array();
    for (const BestPassage& passage : hit.passages) {
        json.begin_object()
            .optional("heading", passage.heading)
            .member("text", passage.text)
            .member("link", passage.link)
            .end_object();
    }
    json.end_array().end_object();
    return text;
}

std::string search_tool(const Library& library, const Collection& collection,
                        const JsonValue& arguments) {
    const SearchOptions options = options_for(library, arguments);
    const std::string query = text_argument(arguments, "query");
    if (query.empty()) {
        refuse_call("query is missing; give a question or a few words");
    }

    const auto start = Clock::now();
    Answers answers(collection, query, options);
    std::string text;
    JsonWriter json(text);
    json.begin_object().key("results").begin_array();
    size_t left_out = 0;
    answers.each_hit([&](const Hit& hit) {
        const std::string result = result_for(hit);
        if (left_out > 0 || text.size() + result.size() > most_result_bytes) {
            ++left_out;
        } else {
            json.raw(result);
        }
    });
    const uint64_t total = answers.count();

    std::vector<std::string> notes = answers.loosening().statements(answers.some_lack_words());
    notes.push_back(collection.engine().flaw());
    notes.push_back(left_out > 0 ? fmt::format("{} did not fit into this answer",
                                               counted(left_out, "more result"))
                                 : "");
    notes.emplace_back(total == 0 ? "nothing was found; try other words, or fewer limits" : "");
    std::erase(notes, "");
    json.end_array().member("total", total).optional("note", join(notes, "; ")).end_object();

    if (library.note_search) {
        library.note_search({query,
                             {},
                             total,
                             0,
                             answers.loosening().is_loosened(answers.some_lack_words()),
                             Clock::now() - start});
    }
    return text;
}

// A page ends after a paragraph if possible, or else after a line or a word.
std::vector<std::string_view> pages_of(std::string_view text) {
    std::vector<std::string_view> pages;
    do {
        std::string_view page = utf8_prefix(text, page_bytes);
        for (const std::string_view gap : {"\n\n", "\n", " "}) {
            if (const size_t at = page.rfind(gap);
                page.size() < text.size() && at != page.npos && at > page_bytes / 2) {
                page = page.substr(0, at + gap.size());
                break;
            }
        }
        pages.push_back(page);
        text.remove_prefix(page.size());
    } while (!text.empty());
    return pages;
}

// A hidden document gets the same answer as one that does not exist.
std::string fetch_tool(const Library& library, const Collection& collection,
                       const JsonValue& arguments) {
    require_known(arguments, {"url", "page"});
    const std::string url = text_argument(arguments, "url");
    const size_t page = number_argument(arguments, "page", 1);
    const std::optional<Hit> hit = url.empty() ? std::nullopt : collection.fetch(identity_of(url));
    if (!hit) {
        refuse_call("the index has no such document; give the url of a result of the tool search");
    }
    if (hit->forbids_archive && library.is_remote) {
        refuse_call("this page does not allow a stored copy to be shown; use its link");
    }

    const std::string markdown = render(unpack_document(hit->document), Rendering::markdown);
    const std::vector<std::string_view> pages = pages_of(markdown);
    if (page > pages.size()) {
        refuse_call("the document has only {}", counted(pages.size(), "page"));
    }
    std::string text;
    JsonWriter json(text);
    write_about(*hit, json.begin_object());
    json.member("page", page)
        .member("pages", pages.size())
        .optional("next_page", page < pages.size() ? std::optional(page + 1) : std::nullopt);
    json.member("text", pages[page - 1]).end_object();
    return text;
}

// A visitor is not told of paths and hosts, but the person who started ds-mcp is.
std::string cause_of_failure(const Library& library, const std::exception& error) {
    return library.is_remote ? current_failure(Phrasebook::all().front(), Seconds(0)).message
                             : error.what();
}

void write_text_content(std::string_view text, JsonWriter& json) {
    json.key("content")
        .begin_array()
        .begin_object()
        .member("type", "text")
        .member("text", text)
        .end_object()
        .end_array();
}

}  // namespace

std::string describe_tools(const Library& library) {
    JsonReader reader;
    std::vector<std::string> tools;
    for (const JsonValue& tool : reader.read(asset_named("mcp/tools.json")).items()) {
        if (library.gives_copies || tool["name"].view() != "fetch") {
            tools.push_back(tool.json());
        }
    }
    return '[' + join(tools, ",") + ']';
}

bool call_tool(const Library& library, std::string_view name, const JsonValue& arguments,
               JsonWriter& json) {
    if (name != "search" && (name != "fetch" || !library.gives_copies)) {
        return false;
    }
    try {
        if (arguments && !arguments.is_object()) {
            refuse_call("the arguments must be an object");
        }
        const std::string result =
            library.service.consult(library.reader, [&](const auto& collection) {
                return (name == "search" ? search_tool : fetch_tool)(library, *collection,
                                                                     arguments);
            });
        write_text_content(result, json);
        json.key("structuredContent").raw(result).member("isError", false);
    } catch (const Abandoned&) {
        write_text_content("the search took too long; try fewer words", json);
        json.member("isError", true);
    } catch (const Error& error) {
        write_text_content(valid_utf8(cause_of_failure(library, error)), json);
        json.member("isError", true);
    }
    return true;
}

}  // namespace ds
