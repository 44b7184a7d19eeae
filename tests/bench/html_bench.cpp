// Times the extraction of text and links from the HTML files under a folder, beside libxml2.
#include <fmt/core.h>
#include <libxml/HTMLparser.h>
#include <libxml/parserInternals.h>

#include <chrono>
#include <vector>

#include "base/file.hpp"
#include "base/owner.hpp"
#include "extract/html/html.hpp"

namespace {

size_t with_ds(const std::string& page) {
    return ds::first_value(ds::extract_html(page).fields, "body").size();
}

// What libxml2's streaming parser finds in a page. It builds no tree, and neither does ds.
struct Found {
    std::string text;
    std::vector<std::string> links;
};

std::string_view view(const xmlChar* text, int size) {
    return {reinterpret_cast<const char*>(text), static_cast<size_t>(size)};
}

// libxml2 passes its callbacks an untyped pointer, which here is always the Found.
void add_text(void* found, const xmlChar* text, int size) {
    static_cast<Found*>(found)->text += view(text, size);
}

void add_links(void* found, const xmlChar* /*element*/, const xmlChar** attributes) {
    for (; attributes != nullptr && attributes[0] != nullptr; attributes += 2) {
        if (attributes[1] != nullptr && view(attributes[0], xmlStrlen(attributes[0])) == "href") {
            static_cast<Found*>(found)->links.emplace_back(
                view(attributes[1], xmlStrlen(attributes[1])));
        }
    }
}

size_t with_libxml2(const std::string& page) {
    constexpr int options =
        HTML_PARSE_RECOVER | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NONET;
    htmlSAXHandler handler{};
    handler.characters = add_text;
    handler.startElement = add_links;
    Found found;
    const ds::Owner<htmlParserCtxt, htmlFreeParserCtxt> parser(
        htmlCreateMemoryParserCtxt(page.data(), static_cast<int>(page.size())));
    if (parser) {
        *parser->sax = handler;
        parser->userData = &found;
        xmlSwitchEncoding(parser.get(), XML_CHAR_ENCODING_UTF8);
        htmlCtxtUseOptions(parser.get(), options);
        htmlParseDocument(parser.get());
    }
    return found.text.size();
}

// Prints the best of the rounds in MB/s, and the bytes of text found.
void measure(std::string_view name, const std::vector<std::string>& pages,
             size_t (*extract)(const std::string&), int rounds) {
    double best = 0;
    size_t text = 0;
    for (int round = 0; round < rounds; ++round) {
        size_t bytes = 0;
        text = 0;
        const auto start = std::chrono::steady_clock::now();
        for (const std::string& page : pages) {
            bytes += page.size();
            text += extract(page);
        }
        const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
        best = std::max(best, static_cast<double>(bytes) / 1e6 / took.count());
    }
    std::puts(fmt::format("{} {:.1f} {}", name, best, text).c_str());
}

}  // namespace

int main(int argc, char** argv) {
    std::vector<std::string> pages;
    for (const auto& file :
         std::filesystem::recursive_directory_iterator(argc > 1 ? argv[1] : ".")) {
        if (file.is_regular_file()) {
            pages.push_back(ds::read_file(file.path()));
        }
    }
    measure("ds", pages, with_ds, 3);
    measure("libxml2", pages, with_libxml2, 3);
}
