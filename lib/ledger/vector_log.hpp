// Keeps the vectors of the ledger's documents. All of them are from one model.
#pragma once

#include "ledger/ledger.hpp"
#include "vectors/vectors.hpp"

namespace ds {

class VectorLog {
public:
    explicit VectorLog(Ledger& ledger) : ledger_(ledger), database_(ledger.database_) {}

    std::optional<VectorModel> model();

    // If this is another model than before, drops all vectors. Returns the model as it is stored.
    VectorModel adopt(VectorModel model);

    // The vectors must be those of the page's present document. That counts as a change of it.
    void save(PageId id, Vectors vectors);

    // Both return packed vectors, or an empty string. The latest may be of an earlier text.
    std::string current(const std::string& url);
    std::string latest(const std::string& url);

    // Returns the pages that an index holds, and that have no current vectors of a model with this
    // name. An empty name gives all that an index holds.
    std::vector<PageId> lacking(std::string_view model_name);

private:
    Ledger& ledger_;
    Database& database_;
};

}  // namespace ds
