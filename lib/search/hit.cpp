#include "search/hit.hpp"

#include "base/compress.hpp"
#include "base/utf8.hpp"
#include "text/text_builder.hpp"
#include "url/identity.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

constexpr size_t longest_title = 1000;

std::string title_of(const Document& document, std::string_view url) {
    std::string title = collapse_spaces(utf8_prefix(document.first("title"), longest_title));
    return title.empty() && scheme_of(url) != Scheme::other ? file_name(url) : title;
}

std::string link_to(const std::string& url, std::string_view anchor) {
    constexpr EncodeSet anchor_set(" \"<>`%#");
    return anchor.empty() || contains(url, "#") ? url
                                                : url + '#' + percent_encoded(anchor, anchor_set);
}

}  // namespace

void HitFinisher::finish(Hit& hit, std::string_view blob) {
    if (needs_text()) {
        const Document document = unpack_document(from_blob(blob, buffer_));
        hit.title = title_of(document, hit.url);
        if (const Language language = hit.labels.language; options_.snippets) {
            hit.snippet = makers_.try_emplace(language, reading_(language), language, rarity_)
                              .first->second.make(document);
        }
    }
    hit.link = link_to(hit.url, hit.snippet.anchor);
}

}  // namespace ds
