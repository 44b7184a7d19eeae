#include "index/write/sink.hpp"

#include "base/store.hpp"
#include "index/format/snapshot.hpp"
#include "index/write/writer.hpp"

namespace ds {
namespace {

bool is_in_store(const Path& folder) {
    const Path domain = folder.parent_path();
    return std::filesystem::exists(Store{domain.parent_path(), domain.filename()}.ledger());
}

class FolderSink : public IndexSink {
public:
    FolderSink(Path folder, size_t memory_budget)
        : folder_(std::move(folder)), memory_budget_(memory_budget) {}

    std::optional<Manifest> manifest() override {
        if (!std::filesystem::exists(manifest_path(folder_))) {
            return std::nullopt;
        }
        return read_manifest(folder_);
    }

    uint64_t verify() override {
        const Snapshot snapshot(folder_);
        for (const LiveSegment& live : snapshot.segments()) {
            live.segment().file().verify_all();
        }
        return snapshot.doc_count();
    }

    void start(Manifest manifest) override {
        writer_ = std::make_unique<IndexWriter>(folder_, std::move(manifest), memory_budget_);
    }

    void apply(uint64_t /*change*/, std::string url, std::string blob,
               const Provenance& provenance) override {
        // The ledger closes the folder of its domain, and with it the store's own index.
        if (!provenance.rights.empty() && !std::exchange(is_closed_, true) &&
            !is_in_store(folder_)) {
            close_folder(folder_);
        }
        writer_->apply(std::move(url), std::move(blob), provenance);
    }

    void compact() override { writer_->compact(); }
    void prepare() override { writer_->prepare(); }
    void commit(uint64_t watermark) override { writer_->commit(watermark); }

private:
    Path folder_;
    size_t memory_budget_;
    bool is_closed_ = false;
    std::unique_ptr<IndexWriter> writer_;
};

}  // namespace

std::unique_ptr<IndexSink> folder_sink(Path folder, size_t memory_budget) {
    return std::make_unique<FolderSink>(std::move(folder), memory_budget);
}

}  // namespace ds
