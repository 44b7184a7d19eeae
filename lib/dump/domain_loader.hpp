// Writes the lines of a dump to one domain's ledger, in one transaction.
#pragma once

#include "archie/entries.hpp"
#include "dump/format.hpp"
#include "dump/restore.hpp"
#include "erasure/erasures.hpp"
#include "record/json.hpp"

namespace ds {

class DomainLoader {
public:
    // Takes the domain's locks.
    DomainLoader(const Store& store, const RestoreOptions& options);

    // Loads one line. For a page, `json` is ignored and only `text` is read.
    void take(DumpLine kind, const JsonValue& json, std::string_view text);

    void commit();
    void publish();

private:
    void take_domain(const JsonValue& json);
    void take_source(const JsonValue& json);
    void take_erasure(const JsonValue& json);
    void take_page(Record record);
    void take_site(const JsonValue& json);
    void take_names(const JsonValue& json);
    void finish_site();
    bool is_own(std::string_view url) const;
    SourceId id_of(std::string_view source) const;

    Store store_;
    IndexFeed::Start start_;
    Shard shard_;
    Config config_;
    std::array<Fd, 4> locks_;
    Ledger ledger_;
    RunLog log_;
    Erasures erasures_ = Erasures::of(store_);
    std::vector<Erasure> new_erasures_;
    RecordDecoder decoder_;
    JsonReader state_reader_;
    StringMap<SourceId> sources_;
    std::optional<Manifest> model_;
    FtpSite site_;
    std::optional<ListingWriter> listing_;
};

}  // namespace ds
