#include "base/bytes.hpp"
#include "base/compress.hpp"
#include "index/write/merge.hpp"
#include "index/write/writer.hpp"
#include "record/document.hpp"
#include "record/json_value.hpp"
#include "search/searcher.hpp"
#include "search/service.hpp"
#include "search/suggest.hpp"
#include "serve/mcp/protocol.hpp"
#include "targets.hpp"
#include "vectors/vectors.hpp"

namespace ds::fuzz {
namespace {

// Enough for a word's postings to have more than one block.
constexpr int sample_documents = 140;

UnitVector sample_vector() {
    return {0.6F, 0.0F, 0.8F};
}

VectorModel sample_model() {
    return {"model", 3, mark_of(sample_vector())};
}

struct Sample {
    Sample() {
        IndexWriter writer(scratch.path(), {}, size_t{1} << 20);
        for (int i = 0; i < sample_documents; ++i) {
            const Record record{
                .url = fmt::format("http://h/{}", i),
                .lang = i % 9 == 0 ? "de" : "en",
                .fields = Fields{{"body", {fmt::format("walking logs w{} getName logs", i % 7)}},
                                 {"title", {i % 3 == 0 ? "log" : "other"}}}};
            const std::string vectors =
                Vectors{sample_model(), {1}, quantised(sample_vector())}.pack();
            writer.apply(record.url, to_blob(pack_document(record)),
                         {"source",
                          from_unix(i),
                          {},
                          i % 5 == 0 ? "user:ann\t\n" : "",
                          false,
                          i % 4 == 0 ? vectors : ""});
        }
        writer.commit(1);
        manifest = read_manifest(scratch.path());
        manifest.segments.front().deleted = {5};
        path = segment_path(scratch.path(), manifest.segments.front().number);

        const CheckedFile file(path);
        const char* start = file.read({0, 0}).data();
        root_offset = static_cast<size_t>(file.root().data() - start);
        data = file.read({0, root_offset + file.root().size()});
    }

    ScratchFolder scratch;
    Manifest manifest;
    Path path;
    std::string data;
    size_t root_offset = 0;
};

// One way for each input, which makes for many more inputs.
void use(const Searcher& searcher, size_t choice, const Path& scratch) {
    constexpr std::array queries{"walk",
                                 "log w3",
                                 "title:log OR w1 -w2",
                                 "\"walking logs\"",
                                 "w*",
                                 "name site:h after:1970",
                                 "url:h/13"};
    const SearchOptions options{.count = 2, .snippets = choice % 2 == 0};
    choice = choice / 2 % (queries.size() + 2);
    if (choice < queries.size()) {
        const auto search = searcher.search(searcher.parse(queries.at(choice), options), options);
        search->each_hit([](const Hit& /*hit*/) {});
        search->tally();
    } else if (choice == queries.size()) {
        did_you_mean(searcher, "wolking", options);
        searcher.closest({sample_model(), sample_vector(), std::nullopt, {}, {}, 3});
    } else {
        merge_segments(std::array{searcher.embedded()->segments().data()}, scratch / "merged");
    }
}

}  // namespace

// Each three bytes are a place and its new value, and the last byte chooses what is done then.
void search_changed_segment(std::string_view bytes) {
    static Sample sample;
    std::string data = sample.data;
    const size_t choice = bytes.empty() ? 0 : static_cast<uint8_t>(bytes.back());
    for (; bytes.size() >= 3; bytes.remove_prefix(3)) {
        data[load<uint16_t>(bytes.data()) % data.size()] = bytes[2];
    }
    CheckedFileWriter writer(sample.path);
    writer.append(std::string_view(data).substr(0, sample.root_offset));
    sample.manifest.segments.front().identity = writer.finish(data.substr(sample.root_offset));
    write_manifest(sample.scratch.path(), sample.manifest);

    use(Searcher(sample.scratch.path()), choice, sample.scratch.path());
}

void answer_assistant(std::string_view bytes) {
    static const Sample sample;
    static SearchService service({{.store = {sample.scratch.path(), "default"}}}, {}, {});
    if (const McpReply reply = answer_mcp({service}, bytes, nullptr); !reply.json.empty()) {
        require(JsonReader().read(reply.json)["jsonrpc"].view() == "2.0", "an answer is JSON-RPC");
    }
}

}  // namespace ds::fuzz
