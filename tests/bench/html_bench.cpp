// Times the extraction of text and links from the HTML files under a folder, beside libxml2.
#include <fmt/core.h>
#include <libxml/HTMLparser.h>

#include <chrono>
#include <vector>

#include "base/file.hpp"
#include "base/owner.hpp"
#include "extract/html/html.hpp"

namespace {

size_t with_ds(const std::string& page) {
    return ds::first_value(ds::extract_html(page).fields, "body").size();
}

size_t with_libxml2(const std::string& page) {
    constexpr int options =
        HTML_PARSE_RECOVER | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NONET;
    const ds::Owner<xmlDoc, xmlFreeDoc> tree(
        htmlReadMemory(page.data(), static_cast<int>(page.size()), nullptr, "UTF-8", options));
    xmlChar* text = xmlNodeGetContent(xmlDocGetRootElement(tree.get()));
    const auto size = static_cast<size_t>(xmlStrlen(text));
    xmlFree(text);
    return size;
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
