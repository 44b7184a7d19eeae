#include "search/hit.hpp"

#include "base/compress.hpp"
#include "base/deadline.hpp"
#include "index/write/indexed.hpp"
#include "text/text_builder.hpp"
#include "url/identity.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

constexpr size_t roomy_buffer_bytes = size_t{2} << 20;

// A browser that does not find a text fragment goes to the anchor before it.
std::string link_to(const std::string& url, const Landing& landing) {
    constexpr EncodeSet anchor_set(" \"<>`%#");
    constexpr EncodeSet quotation_set(" \"<>`%#&,-()[]\\");
    const auto& [text, before] = landing.quotation;
    std::string fragment = percent_encoded(landing.anchor, anchor_set);
    if (!text.empty()) {
        fragment +=
            ":~:text=" + (before.empty() ? "" : percent_encoded(before, quotation_set) + "-,") +
            percent_encoded(text, quotation_set);
    }
    return fragment.empty() || contains(url, "#") ? url : url + '#' + fragment;
}

void inspect(const Query& part, const std::function<bool(const Query&)>& has,
             TermFindings& findings) {
    if (part.kind == Query::Kind::definition) {
        findings.defines = findings.defines || has(part);
    } else if (!part.label.empty() && !has(part)) {
        findings.missing.push_back(part.label);
    }
    // A document that has one alternative does not lack the others.
    if (part.kind != Query::Kind::any || part.typed_in_a_row) {
        std::ranges::for_each(part.children,
                              [&](const Query& one) { inspect(one, has, findings); });
    }
    std::ranges::for_each(part.bonuses, [&](const Query& one) { inspect(one, has, findings); });
}

}  // namespace

TermFindings findings_for(const Query& reading, const std::function<bool(const Query&)>& has) {
    TermFindings findings;
    inspect(reading, has, findings);
    return findings;
}

void give_title(Hit& hit, std::string_view title) {
    hit.title = collapse_spaces(title);
    if (hit.title.empty() && scheme_of(hit.url) != Scheme::other) {
        hit.title = file_name(hit.url);
    }
}

void HitFinisher::finish(Hit& hit, std::string_view blob) {
    count_work(blob.size());
    const std::vector<Lift>& meanings = options_.steering.meanings;
    if (const auto lift = std::ranges::find(meanings, hit.url, &Lift::url);
        lift != meanings.end() && lift->admits &&
        (!hit.findings.missing.empty() ||
         2 * lift->score * boost_factor(options_.steering.boosts, hit.url) > hit.score)) {
        hit.findings.closest = lift->passage;
    }
    if (!blob.empty()) {
        // Untouched memory is free, while a buffer that moves as it grows touches new pages each
        // time.
        buffer_.reserve(roomy_buffer_bytes);
        const std::string_view packed = from_blob(blob, buffer_);
        hit.document = options_.documents || options_.blocks ? packed : "";
        const Document document = unpack_document(packed);
        give_title(hit, shown_title(document));
        hit.size = document.size();
        hit.folders = document.folders();
        hit.forbids_archive = forbids_archive(document);
        const Language language = hit.labels.language;
        const auto sought = [&]() -> Sought& {
            return sought_.try_emplace(language, reading_(language), language, rarity_)
                .first->second;
        };
        if (options_.snippets) {
            hit.snippet = make_snippet(document, sought(), hit.findings);
        }
        if (options_.blocks) {
            hit.blocks = shown_blocks(document, sought(), hit.snippet.landing.at);
        }
        if (options_.passages > 0) {
            hit.passages =
                best_passages(document, sought(), options_.passages, hit.findings.closest);
        }
    }
    hit.link = link_to(hit.url, hit.snippet.landing);
    for (BestPassage& passage : hit.passages) {
        passage.link = link_to(hit.url, passage.landing);
    }
}

}  // namespace ds
