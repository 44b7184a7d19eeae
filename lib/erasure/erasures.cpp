#include "erasure/erasures.hpp"

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"
#include "url/wildcard.hpp"

namespace ds {
namespace {

// The file is this line, a checksum of the rest, and the entries.
constexpr std::string_view erasures_name = "ds erasures, format ";
constexpr std::string_view erasures_format = "1";

std::vector<Erasure> read_erasures(const Path& file) {
    const std::string bytes = read_file(file);
    const auto [signature, rest] = cut(bytes, '\n');
    if (signature.starts_with(erasures_name) &&
        signature.substr(erasures_name.size()) != erasures_format) {
        fail<OtherVersion>("{} is from a newer ds", file.string());
    }
    if (rest.size() < sizeof(uint64_t) ||
        load<uint64_t>(rest.data()) != hash64(rest.substr(sizeof(uint64_t)))) {
        fail<Damaged>(
            "{} is damaged; restore it, or remove it and give ds-erase the same URLs again",
            file.string());
    }

    std::vector<Erasure> erasures;
    for (ByteReader in(rest.substr(sizeof(uint64_t))); !in.done();) {
        erasures.push_back({std::string(in.string()), in.varint() != 0,
                            from_unix(in.fixed<int64_t>()), in.varint() != 0});
    }
    return erasures;
}

void write_erasures(const Path& file, std::span<const Erasure> erasures) {
    std::string entries;
    for (const Erasure& erasure : erasures) {
        put_string(entries, erasure.url);
        put_varint(entries, erasure.is_wildcard ? 1 : 0);
        put_fixed(entries, to_unix(erasure.time));
        put_varint(entries, erasure.is_purged ? 1 : 0);
    }
    std::string bytes = fmt::format("{}{}\n", erasures_name, erasures_format);
    put_fixed(bytes, hash64(entries));
    replace_file(file, bytes + entries, Durability::synced);
}

// Calls `test` with the URL, and with each file that it is a part of, until one passes.
template <class Test>
bool any_enclosing(std::string_view url, Test test) {
    for (; !test(url); url = url.substr(0, url.rfind('#'))) {
        if (!contains(url, "#")) {
            return false;
        }
    }
    return true;
}

}  // namespace

bool Erasure::covers(std::string_view other) const {
    return any_enclosing(other, [&](std::string_view one) {
        return is_wildcard ? matches_wildcard(url, one) : url == one;
    });
}

Erasures Erasures::of(const Store& store) {
    std::error_code ignored;
    return std::filesystem::exists(store.erasures(), ignored)
               ? Erasures(read_erasures(store.erasures()))
               : Erasures();
}

void Erasures::edit(const Store& store, const std::function<void(std::vector<Erasure>&)>& change) {
    const Fd lock = wait_for_lock(store.erasures().native() + ".lock");
    std::vector<Erasure> erasures = of(store).all();
    change(erasures);
    write_erasures(store.erasures(), Erasures(erasures).all());
}

void Erasures::add(std::span<const Erasure> erasures) {
    for (const Erasure& erasure : erasures) {
        const auto [place, is_new] = places_.try_emplace(erasure.url, all_.size());
        all_.resize(all_.size() + (is_new ? 1 : 0));
        all_[place->second] = erasure;
        if (erasure.is_wildcard) {
            wildcards_.push_back(place->second);
        }
    }
}

std::vector<Erasure> Erasures::unpurged() const {
    std::vector<Erasure> some = all_;
    std::erase_if(some, [](const Erasure& one) { return one.is_purged; });
    return some;
}

const Erasure* Erasures::find(std::string_view url) const {
    auto exact = places_.end();
    if (any_enclosing(url, [&](std::string_view one) {
            return (exact = places_.find(one)) != places_.end();
        })) {
        return &all_[exact->second];
    }
    const auto place =
        std::ranges::find_if(wildcards_, [&](size_t one) { return all_[one].covers(url); });
    return place == wildcards_.end() ? nullptr : &all_[*place];
}

}  // namespace ds
