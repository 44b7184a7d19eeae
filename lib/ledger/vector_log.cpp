#include "ledger/vector_log.hpp"

#include "base/log.hpp"

namespace ds {

std::optional<VectorModel> VectorLog::model() {
    const auto bytes = database_.value<std::string>("SELECT model FROM vector_model");
    return bytes.empty() ? std::nullopt : std::optional(VectorModel::unpack(bytes));
}

VectorModel VectorLog::adopt(VectorModel model) {
    const std::optional<VectorModel> old = this->model();
    if (old && old->is_same_as(model)) {
        return *old;
    }
    if (old) {
        warn("the model is not the one that the stored vectors are from ({}), so they are dropped",
             old->name);
    }
    for (const PageId id : first_column<PageId>(database_.query(
             "SELECT page FROM embedding JOIN page ON id = page WHERE basis = hash"))) {
        Page page = ledger_.find(id);
        ledger_.rewrite_document(page);
        ledger_.save(page);
    }
    model.serial = old ? old->serial + 1 : 0;
    database_.script("DELETE FROM embedding; DELETE FROM vector_model");
    database_.run("INSERT INTO vector_model VALUES (?)", Blob{model.pack()});
    return model;
}

void VectorLog::save(PageId id, Vectors vectors) {
    vectors.model = adopt(std::move(vectors.model));
    const std::string bytes = vectors.pack();
    Page page = ledger_.find(id);
    if (bytes != current(page.url)) {
        database_.run("REPLACE INTO embedding VALUES (?, ?, ?)", page.id, page.hash, Blob{bytes});
        ledger_.rewrite_document(page);
        ledger_.save(page);
    }
}

std::string VectorLog::current(const std::string& url) {
    return database_.value<std::string>(
        "SELECT vectors FROM page JOIN embedding ON id = page WHERE url = ? AND basis = hash", url);
}

std::string VectorLog::latest(const std::string& url) {
    return database_.value<std::string>(
        "SELECT vectors FROM page JOIN embedding ON id = page WHERE url = ?", url);
}

std::vector<PageId> VectorLog::lacking(std::string_view model_name) {
    const bool is_other = model_name.empty() || model().value_or(VectorModel()).name != model_name;
    std::vector<PageId> pages;
    for (Statement row =
             database_.query("SELECT id, duplicate_of = '' AND failure IS NULL FROM page LEFT JOIN "
                             "embedding ON id = page WHERE hash AND (? OR basis IS NOT hash)",
                             is_other);
         row.step();) {
        const auto id = row.take<PageId>();
        if (row.take<bool>() || ledger_.find(id).is_indexed()) {
            pages.push_back(id);
        }
    }
    return pages;
}

}  // namespace ds
