#include "targets.hpp"

#include <iostream>

#include "access/gates.hpp"
#include "access/rights.hpp"
#include "access/windows_acl.hpp"
#include "archie/recursive_listing.hpp"
#include "base/utf8.hpp"
#include "bridge/feed.hpp"
#include "config/load.hpp"
#include "config/selector.hpp"
#include "embed/client.hpp"
#include "extract/html/forms.hpp"
#include "extract/office/rtf_unicode.hpp"
#include "media/media_types.hpp"
#include "query/parser.hpp"
#include "query/reading.hpp"
#include "query/synonyms.hpp"
#include "record/json.hpp"
#include "record/soif.hpp"
#include "response/raw_response.hpp"
#include "scope/robots.hpp"
#include "scope/scope.hpp"
#include "source/ftp/listing_lines.hpp"
#include "source/sql/address.hpp"
#include "url/identity.hpp"
#include "vectors/vectors.hpp"

namespace ds::fuzz {
namespace {

void resolve(std::string_view bytes) {
    const std::string text = valid_utf8(bytes);
    const auto [first, second] = cut(text, '\n');
    const auto base = parse_url(first);
    for (const auto& url : {normalise(first), normalise(second, base ? &*base : nullptr)}) {
        require(!url || normalise(*url) == url, "a normalised URL stays as it is");
    }
}

void configure(std::string_view bytes) {
    const Config config = load_config("/fuzz/ds.conf", {}, [&](const Path& file) {
        return std::string(file == "/fuzz/ds.conf" ? bytes : "Period 1d\n");
    });
    const Scope scope(config);
    scope.route("http://127.0.0.1/a/b.html", nullptr);
}

void ask(std::string_view bytes) {
    static const std::vector<SynonymList> lists{{"list", "a, b c\npc => laptop, desktop\n"}};
    static const Synonyms synonyms(lists);
    Query query =
        parse_query(bytes, {.any = bytes.size() % 2 == 0,
                            .is_section = [](std::string_view name) { return name == "title"; },
                            .is_label = [](const Limit& /*limit*/) { return true; }});
    synonyms.widen(query);
    for (const std::string_view code : {"en", "ja", "ko"}) {
        read_in(language_for(code), query);
    }
}

void obey_robots(std::string_view bytes) {
    const auto [path, text] = cut(bytes, '\n');
    parse_robots(text, "ds").forbidding(path);
}

void read_feed(std::string_view bytes) {
    for (const std::string_view line : split(bytes, "\n")) {
        if (const auto entry = parse_feed_line(line)) {
            require_readable(record_for(*entry));
        }
    }
}

void read_response(std::string_view bytes) {
    constexpr size_t limit = 100;
    const auto response = parse_raw_response(bytes, limit);
    require(!response || response->body.size() <= limit, "a body keeps to its limit");
}

void read_listing(std::string_view bytes) {
    RecursiveListing listing(from_unix(1'700'000'000), [](const SiteEntry& entry) {
        require(!contains(fmt::format("/{}/", entry.folder), "/../"), "no folder leads out");
    });
    for (const std::string_view line : split(bytes, "\n")) {
        parse_mlsd_line(line);
        listing.add_line(line);
    }
}

void read_soif(std::string_view bytes) {
    parse_as(media::soif, bytes);
    parse_soif_attributes(bytes);
}

void read_record(std::string_view bytes) {
    static RecordDecoder decoder;
    require_readable(decoder.decode(bytes));
}

void read_rights(std::string_view bytes) {
    if (const auto gate = parse_gate(bytes)) {
        const Rights rights(Gates{*gate});
        require(Rights(rights.gates()) == rights, "rights are stored without loss");
    }
    if (const auto acl = parse_windows_acl(bytes)) {
        gate_of(*acl, WindowsRight::read_file, [](const std::string& sid) {
            return sid.size() % 2 == 0 ? Gate{"user:ann"} : Gate();
        });
    }
}

void read_synonyms(std::string_view bytes) {
    const std::vector<SynonymList> lists{{"list", valid_utf8(bytes)}};
    Query query = parse_query("a new pc or laptop", {});
    Synonyms(lists).widen(query);
}

// The address has no references, which would read this machine's files.
void read_database_address(std::string_view bytes) {
    parse_database_address({.text = replaced(bytes, "$", "")});
}

void read_model_answer(std::string_view bytes) {
    const std::vector<UnitVector> vectors = read_embeddings(bytes, 2);
    require(vectors.size() == 2 && vectors[0].size() == vectors[1].size(),
            "an answer has what was asked for");
    quantised(vectors[0]);
}

}  // namespace

std::span<const Target> targets() {
    static constexpr auto all = std::to_array<Target>({
        {"html", [](std::string_view bytes) { parse_as("text/html", bytes); }},
        {"mail", [](std::string_view bytes) { parse_as("message/rfc822", bytes); }},
        {"mbox", [](std::string_view bytes) { parse_as(media::mbox, bytes); }},
        {"mhtml", [](std::string_view bytes) { parse_as(media::saved_page, bytes); }},
        {"markdown", [](std::string_view bytes) { parse_as("text/markdown", bytes); }},
        {"svg", [](std::string_view bytes) { parse_as("image/svg+xml", bytes); }},
        {"package", read_package},
        {"number", show_number},
        {"pages", read_printed_pages},
        {"notes", read_pdf_notes},
        {"wiki", read_wiki_page},
        {"headers", read_headers},
        {"coding", decode_body},
        {"url", resolve},
        {"config", configure},
        {"query", ask},
        {"synonyms", read_synonyms},
        {"database", read_database_address},
        {"robots", obey_robots},
        {"feed", read_feed},
        {"cgi", read_response},
        {"listing", read_listing},
        {"soif", read_soif},
        {"record", read_record},
        {"archive",
         [](std::string_view bytes) {
             parse_as(bytes.starts_with("PK") ? media::zip : media::tar, bytes);
         }},
        {"ole", read_compound_file},
        {"rtf", [](std::string_view bytes) { with_single_stand_ins(bytes); }},
        {"form", [](std::string_view bytes) { find_controls(valid_utf8(bytes)); }},
        {"selector", [](std::string_view bytes) { parse_selectors(bytes, {"Content"}); }},
        {"rights", read_rights},
        {"tuning", read_stored_settings},
        {"stored", read_stored_value},
        {"erasures", read_erasure_list},
        {"cookies", read_saved_cookies},
        {"dump", restore_dump},
        {"embeddings", read_model_answer},
        {"mcp", answer_assistant},
        {"nntp", talk_to_news_server},
        {"segment", search_changed_segment},
    });
    return all;
}

void run(const Target& target, std::string_view bytes) {
    try {
        target.feed(bytes);
    } catch (const Error&) {
        return;
    }
}

void require(bool truth, const char* claim) {
    if (!truth) {
        std::cerr << fmt::format("not true: {}\n", claim);
        std::abort();
    }
}

void require_readable(const Record& record) {
    static RecordDecoder decoder;
    std::string line;
    encode(record, line);
    try {
        decoder.decode(line);
    } catch (const BadRecord& error) {
        require(false, error.what());
    }
}

Streams streams_in(std::string_view bytes, size_t longest_name) {
    constexpr std::string_view mark = "\n--stream ";
    Streams streams;
    while (!bytes.empty()) {
        const size_t size = std::min(bytes.find(mark), bytes.size());
        const auto [name, content] = cut(bytes.substr(0, size), '\n');
        bytes.remove_prefix(std::min(size + mark.size(), bytes.size()));
        if (!name.empty() && name.size() <= longest_name &&
            std::ranges::all_of(name, [](char c) { return c >= ' ' && c <= '~'; })) {
            streams.emplace(name, content);
        }
    }
    return streams;
}

}  // namespace ds::fuzz
