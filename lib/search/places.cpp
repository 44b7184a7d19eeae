#include "search/places.hpp"

#include "base/bytes.hpp"
#include "index/format/checked_file.hpp"

namespace ds {
namespace {

// A folder that cannot be examined counts as an index, so that opening it reports the error.
bool is_index_folder(const Path& folder) {
    std::error_code error;
    return std::filesystem::exists(manifest_path(folder), error) || error;
}

// Restores the capitals of the domain in each suffix. A cluster tells by them whose index it is.
std::vector<IndexAddress> spelled_for(const Store& store, std::vector<IndexAddress> addresses) {
    const std::string suffix = fmt::format("-{}", store.whole_domain());
    for (IndexAddress& address : addresses) {
        if (equals_nocase(address.suffix, suffix)) {
            address.suffix = suffix;
        }
    }
    return addresses;
}

std::vector<IndexAddress> addresses_in(const SearchedStore& searched) {
    const Store& store = searched.store;
    if (store.domain != Store().domain &&
        (is_cluster_address(store.root.native()) || is_index_folder(store.root))) {
        fail("-d names one index, which has no domains; leave out \"{}\", or name a store",
             store.domain);
    }
    if (is_cluster_address(store.root.native())) {
        return {{{store.root.native(), {}, {"-d"}}}};
    }
    if (!searched.configured.empty() && !is_index_folder(store.root)) {
        return spelled_for(store, searched.configured);
    }
    if (auto remembered = remembered_indexes(store)) {
        return std::move(remembered->addresses);
    }
    for (const Path& folder : {store.index(), store.root, store.root / "index"}) {
        if (is_index_folder(folder)) {
            return {IndexAddress::of_folder(folder)};
        }
    }
    return {};
}

[[noreturn]] void fail_without_index(const Store& store) {
    if (const std::vector<std::string> others = stored_domains(store.root);
        !others.empty() && std::ranges::count(others, store.domain) == 0) {
        fail<NoIndex>("{} has no domain \"{}\", only {}", store.root.string(), store.domain,
                      join(others, ", "));
    }
    if (std::filesystem::exists(store.ledger())) {
        fail<NoIndex>("{} has no index yet; \"ds-index --rebuild\" makes one",
                      store.folder().string());
    }
    fail<NoIndex>("there is no index in {}; index something first, or name the store with -d",
                  store.folder().string());
}

std::string packed_list(const IndexList& list) {
    std::string bytes;
    put_string(bytes, pack_manifest({.settings = list.model.settings,
                                     .synonyms = list.model.synonyms,
                                     .tuning = list.model.tuning}));
    for (const IndexAddress& address : list.addresses) {
        put_string(bytes, address.without_password().place.text);
        put_string(bytes, std::filesystem::absolute(address.place.folder / ".").native());
        put_string(bytes, lowered(address.suffix));
        put_string(bytes, address.is_from_option() ? "-o" : "DBAddr");
    }
    return bytes;
}

}  // namespace

std::optional<IndexList> remembered_indexes(const Store& store) {
    if (std::error_code ignored; !std::filesystem::exists(store.index_list(), ignored)) {
        return std::nullopt;
    }
    const std::string bytes = read_root(store.index_list());
    ByteReader reader(bytes);
    IndexList list{.model = unpack_manifest(reader.string())};
    while (!reader.done()) {
        IndexAddress address{{std::string(reader.string()), reader.string()},
                             std::string(reader.string())};
        address.place.where.file = reader.string();
        list.addresses.push_back(std::move(address));
    }
    list.addresses = spelled_for(store, std::move(list.addresses));
    return list;
}

void remember_indexes(const Store& store, const IndexList& list) {
    if (list.addresses.empty()) {
        std::filesystem::remove(store.index_list());
    } else {
        CheckedFileWriter(store.index_list()).finish(packed_list(list));
    }
}

std::vector<IndexAddress> written_indexes(const Store& store, const Config& config) {
    if (!config.indexes.empty()) {
        return spelled_for(store, config.indexes);
    }
    // If a configuration file named the remembered indexes, a file without DBAddr cancels them.
    auto remembered = remembered_indexes(store);
    return remembered && (config.file.empty() || remembered->addresses.front().is_from_option())
               ? std::move(remembered->addresses)
               : std::vector{IndexAddress::of_folder(store.index())};
}

bool SearchedStore::has_index() const {
    return std::ranges::any_of(addresses_in(*this), [](const IndexAddress& address) {
        return address.is_cluster() || is_index_folder(address.folder());
    });
}

std::vector<IndexPlace> find_indexes(std::span<const SearchedStore> stores) {
    std::vector<IndexPlace> places;
    StringSet seen;
    for (const SearchedStore& searched : stores) {
        if (searched.may_lack_index && !searched.has_index() &&
            std::ranges::any_of(stores, &SearchedStore::has_index)) {
            continue;
        }
        std::vector<IndexAddress> addresses = addresses_in(searched);
        if (addresses.empty()) {
            fail_without_index(searched.store);
        }
        for (IndexAddress& address : addresses) {
            if (!address.is_cluster() && !is_index_folder(address.folder())) {
                fail<NoIndex>("there is no index in {}; the next ds-run or ds-index fills it",
                              address.name());
            }
            const bool may_repeat = stores.size() > 1 && !address.is_cluster();
            if (seen.insert(may_repeat ? std::filesystem::canonical(address.folder()).native()
                                       : address.name())
                    .second) {
                places.push_back({std::move(address), std::string(searched.store.whole_domain())});
            }
        }
    }
    std::ranges::stable_partition(
        places, [](const IndexPlace& place) { return !place.address.is_cluster(); });
    return places;
}

void remember_embed_key(const Store& store, const Config& config) {
    if (config.embed_key) {
        std::string bytes;
        put_string(bytes, config.tuning.embed.url);
        put_string(bytes, config.embed_key->text);
        put_string(bytes, std::filesystem::absolute(config.embed_key->folder / ".").native());
        CheckedFileWriter(store.embed_key()).finish(bytes);
    } else if (!config.file.empty()) {
        std::filesystem::remove(store.embed_key());
    }
}

std::optional<Secret> remembered_embed_key(const Store& store, const std::string& server) {
    if (std::error_code ignored; !std::filesystem::exists(store.embed_key(), ignored)) {
        return std::nullopt;
    }
    const std::string bytes = read_root(store.embed_key());
    ByteReader reader(bytes);
    if (reader.string() != server) {
        return std::nullopt;
    }
    return Secret{std::string(reader.string()), reader.string(), {"EmbedKey"}};
}

}  // namespace ds
