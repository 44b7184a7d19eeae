#include "dump/checksum.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>

#include "base/hash.hpp"
#include "base/strings.hpp"

namespace ds {
namespace {

using JsonType = simdjson::dom::element_type;

// These numbers are part of the format.
enum class Hashed : uint64_t { null, boolean, number, string, array, object };

uint64_t hash_pair(uint64_t first, uint64_t second) {
    const auto bytes = std::bit_cast<std::array<char, 16>>(std::array{first, second});
    return hash64({bytes.data(), bytes.size()});
}

uint64_t hash_pair(Hashed kind, uint64_t content) {
    return hash_pair(static_cast<uint64_t>(kind), content);
}

uint64_t hash_value(simdjson::dom::element value);

// The members' hashes are added up, so that the order of the keys makes no difference.
uint64_t hash_members(simdjson::dom::object object,
                      std::initializer_list<std::string_view> except) {
    uint64_t sum = 0;
    for (const auto [key, value] : object) {
        sum += is_one_of(key, except) ? 0 : hash_pair(hash64(key), hash_value(value));
    }
    return hash_pair(Hashed::object, sum);
}

uint64_t hash_items(simdjson::dom::array array) {
    uint64_t hash = 0;
    for (const simdjson::dom::element item : array) {
        hash = hash_pair(hash, hash_value(item));
    }
    return hash_pair(Hashed::array, hash);
}

// Numbers are hashed as doubles, because jq keeps every number as a double.
uint64_t hash_value(simdjson::dom::element value) {
    switch (value.type()) {
    case JsonType::OBJECT:
        return hash_members(value.get_object().value_unsafe(), {});
    case JsonType::ARRAY:
        return hash_items(value.get_array().value_unsafe());
    case JsonType::STRING:
        return hash_pair(Hashed::string, hash64(value.get_string().value_unsafe()));
    case JsonType::BOOL:
        return hash_pair(Hashed::boolean, value.get_bool().value_unsafe() ? 1 : 0);
    case JsonType::NULL_VALUE:
        return hash_pair(Hashed::null, 0);
    default:
        return hash_pair(Hashed::number,
                         std::bit_cast<uint64_t>(value.get_double().value_unsafe()));
    }
}

}  // namespace

// The key "lines" is not hashed, because users remove it to mark a dump as edited. The last line
// holds the sequence checksum, so that checksum cannot cover it.
std::string DumpChecksums::take(simdjson::dom::object line) {
    const uint64_t hash = hash_members(line, {"check", "lines"});
    std::string_view kind;
    if (line["kind"].get(kind) != simdjson::SUCCESS || kind != "end") {
        sequence_ = hash_pair(sequence_, hash);
    }
    return fmt::format("{:016x}", hash);
}

void DumpChecksums::add_to(std::string& buffer, size_t start) {
    simdjson::dom::object line;
    buffer.reserve(buffer.size() + simdjson::SIMDJSON_PADDING);
    if (parser_.parse(buffer.data() + start, buffer.size() - start, false).get(line) ==
        simdjson::SUCCESS) {
        buffer.pop_back();
        buffer.append(R"(,"check":")").append(take(line)).append("\"}");
    }
}

DumpChecksums::Verdict DumpChecksums::verify(std::string_view line) {
    simdjson::dom::object object;
    std::string_view stated;
    if (parser_.parse(line.data(), line.size(), false).get(object) != simdjson::SUCCESS ||
        object["check"].get(stated) != simdjson::SUCCESS) {
        return Verdict::unchecked;
    }
    return take(object) == stated ? Verdict::intact : Verdict::damaged;
}

std::string DumpChecksums::sequence() const {
    return fmt::format("{:016x}", sequence_);
}

}  // namespace ds
