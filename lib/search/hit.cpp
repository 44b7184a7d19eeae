#include "search/hit.hpp"

#include "base/compress.hpp"
#include "base/deadline.hpp"
#include "index/write/indexed.hpp"
#include "text/text_builder.hpp"
#include "url/identity.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

// A browser that does not find a text fragment goes to the anchor before it.
std::string link_to(const std::string& url, const Snippet& snippet) {
    constexpr EncodeSet anchor_set(" \"<>`%#");
    constexpr EncodeSet quotation_set(" \"<>`%#&,-()[]\\");
    const auto& [text, before] = snippet.quotation;
    std::string fragment = percent_encoded(snippet.anchor, anchor_set);
    if (!text.empty()) {
        fragment +=
            ":~:text=" + (before.empty() ? "" : percent_encoded(before, quotation_set) + "-,") +
            percent_encoded(text, quotation_set);
    }
    return fragment.empty() || contains(url, "#") ? url : url + '#' + fragment;
}

}  // namespace

void give_title(Hit& hit, std::string_view title) {
    hit.title = collapse_spaces(title);
    if (hit.title.empty() && scheme_of(hit.url) != Scheme::other) {
        hit.title = file_name(hit.url);
    }
}

void HitFinisher::finish(Hit& hit, std::string_view blob) {
    count_work(blob.size());
    if (!blob.empty()) {
        const std::string_view packed = from_blob(blob, buffer_);
        hit.document = options_.documents ? packed : "";
        const Document document = unpack_document(packed);
        give_title(hit, shown_title(document));
        if (const Language language = hit.labels.language; options_.snippets) {
            hit.snippet = makers_.try_emplace(language, reading_(language), language, rarity_)
                              .first->second.make(document);
        }
    }
    hit.link = link_to(hit.url, hit.snippet);
}

}  // namespace ds
