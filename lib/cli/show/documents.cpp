#include "cli/show/documents.hpp"

#include "base/log.hpp"
#include "base/stream.hpp"
#include "base/utf8.hpp"
#include "cli/search/searched.hpp"
#include "ledger/ledger.hpp"
#include "record/json.hpp"
#include "search/rendering.hpp"
#include "search/service.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

enum class ShowFormat { markdown, text, json };
constexpr auto show_format_names = names_for<ShowFormat>("markdown", "text", "json");

// An index holds only one of several identical documents, and the ledger knows which.
std::optional<Hit> fetch_original(const Collection& collection,
                                  std::span<const SearchedStore> stores, const std::string& url,
                                  const std::optional<ReaderIdentity>& reader) {
    for (const SearchedStore& searched : stores) {
        if (std::error_code ignored; std::filesystem::exists(searched.store.ledger(), ignored)) {
            const Page page = Ledger(searched.store.ledger(), Ledger::Access::read).find(url);
            if (!page.duplicate_of.empty() && !page.is_hidden() &&
                (!reader || reader->may_read(page.rights().text()))) {
                return collection.fetch(page.duplicate_of);
            }
        }
    }
    return std::nullopt;
}

// A record's url may be any key, so an argument is read as a path only if it is not such a key.
std::optional<Hit> fetch_named(const Collection& collection, std::span<const SearchedStore> stores,
                               const std::string& argument,
                               const std::optional<ReaderIdentity>& reader) {
    if (auto hit = collection.fetch(identity_of(argument))) {
        return hit;
    }
    const std::string url = url_from_argument(argument);
    auto hit = collection.fetch(url);
    return hit ? hit : fetch_original(collection, stores, url, reader);
}

// JSON allows some control characters in a string, but a terminal may obey them.
std::string without_controls(std::string_view json) {
    std::string out;
    for (size_t at = 0; at < json.size();) {
        const size_t start = at;
        const char32_t code = next_code_point(json, at);
        out += code >= 0x7F && code != replacement_character &&
                       printable(json.substr(start, at - start)) == replacement_utf8
                   ? fmt::format("\\u{:04x}", uint32_t{code})
                   : std::string(json.substr(start, at - start));
    }
    return out;
}

std::string as_record(const Hit& hit, const Document& document) {
    Record record{.url = hit.url,
                  .type = std::string(document.type),
                  .lang = std::string(document.lang),
                  .modified = hit.modified};
    document.copy_to(record);
    std::string json;
    encode(record, json);
    return without_controls(json) + '\n';
}

}  // namespace

Exit show_documents(const Context& context, std::string_view format_name,
                    const std::optional<ReaderIdentity>& reader,
                    const ClusterOpener& open_cluster) {
    const auto format =
        format_name.empty() ? ShowFormat::markdown : show_format_names.find(format_name);
    if (!format) {
        fail("--format must be markdown, text or json, not \"{}\"", format_name);
    }
    if (context.arguments.empty()) {
        fail("name a URL or a file");
    }
    const std::vector<SearchedStore> stores =
        searched_stores(context, context.load_config(), context.domains);
    auto collection = SearchService(stores, {}, open_cluster).current();
    collection = reader ? collection->seen_by(*reader) : collection;

    Output output;
    size_t shown = 0;
    for (const std::string& argument : context.arguments) {
        const auto hit = from_unchanged(collection->engine(), [&] {
            return fetch_named(*collection, stores, argument, reader);
        });
        if (!hit) {
            log_error(fmt::format("{} is not in the index; ds-why tells the reason", argument));
            continue;
        }
        const Document document = unpack_document(hit->document);
        if (format == ShowFormat::json) {
            output.buffer() += as_record(*hit, document);
        } else {
            const std::string text = render(
                document, format == ShowFormat::text ? Rendering::text : Rendering::markdown);
            output.buffer() += (shown > 0 ? "\n---\n\n" : "") + text;
            if (text.empty()) {
                warn("{} has no text, so only its name is indexed; ds-why tells the reason",
                     argument);
            }
        }
        ++shown;
        output.flush();
        collection->engine().end_pause();
    }
    return shown == context.arguments.size() ? Exit::done : Exit::no_match;
}

}  // namespace ds
