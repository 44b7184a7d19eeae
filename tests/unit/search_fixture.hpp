// A small index that tests fill and search.
#pragma once

#include "base/compress.hpp"
#include "index/write/writer.hpp"
#include "record/document.hpp"
#include "search/searcher.hpp"
#include "support.hpp"

namespace ds {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class Searching : public testing::Test {
protected:
    void add(const std::string& url, const std::string& body, const std::string& title = "") {
        add(url, Fields{{"body", {body}}, {"title", {title}}});
    }

    void add(const std::string& url, Fields fields) {
        add(Record{.url = url, .fields = std::move(fields)});
    }

    void add(const Record& record, std::string_view source = {}) {
        writer_.apply(record.url, to_blob(pack_document(record)), {source, record.modified});
    }

    void add_in(const std::string& lang, const std::string& url, const std::string& body) {
        add(Record{.url = url, .lang = lang, .fields = Fields{{"body", {body}}}});
    }

    void remove(const std::string& url) { writer_.apply(url, ""); }
    void use_synonyms(const std::string& text) { synonyms_ = {{"list", text}}; }

    const Searcher& searcher() {
        writer_.commit(1);
        return searcher_.emplace(scratch_.path(), synonyms_);
    }

    std::vector<Hit> hits(std::string_view query, const SearchOptions& options = {}) {
        std::vector<Hit> found;
        searcher().search(searcher().parse(query, options), options)->each_hit([&](const Hit& hit) {
            found.push_back(hit);
        });
        return found;
    }

    std::vector<std::string> urls(std::string_view query, const SearchOptions& options = {}) {
        std::vector<std::string> found;
        for (const Hit& hit : hits(query, options)) {
            found.push_back(hit.url);
        }
        return found;
    }

    std::string marked(std::string_view query) {
        Snippet snippet = hits(query).at(0).snippet;
        for (auto mark = snippet.marks.rbegin(); mark != snippet.marks.rend(); ++mark) {
            snippet.text.insert(mark->end, "]").insert(mark->begin, "[");
        }
        return snippet.text;
    }

private:
    ScratchFolder scratch_;
    IndexWriter writer_{scratch_.path(), {}, size_t{1} << 20};
    std::vector<SynonymList> synonyms_;
    std::optional<Searcher> searcher_;
};

}  // namespace ds
