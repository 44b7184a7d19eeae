#include "ledger/page_details.hpp"

#include "base/tagged.hpp"

namespace ds {
namespace {

enum class DetailTag : uint64_t { role = 20 };

// Calls `visit` with each detail's tag and member, until it returns true. A new detail is one more
// line here, with a tag that has never been used.
template <class Visit>
bool any_detail(Visit visit) {
    // clang-format off
    return visit(DetailTag{0}, &Page::change) ||
           visit(DetailTag{1}, &Page::labels) ||
           visit(DetailTag{2}, &Page::status) ||
           visit(DetailTag{3}, &Page::type) ||
           visit(DetailTag{4}, &Page::charset) ||
           visit(DetailTag{5}, &Page::lang) ||
           visit(DetailTag{6}, &Page::modified) ||
           visit(DetailTag{7}, &Page::checked) ||
           visit(DetailTag{8}, &Page::size) ||
           visit(DetailTag{9}, &Page::digest) ||
           visit(DetailTag{10}, &Page::truncated) ||
           visit(DetailTag{11}, &Page::follow) ||
           visit(DetailTag{12}, &Page::signin) ||
           visit(DetailTag{13}, &Page::reason) ||
           visit(DetailTag{14}, &Page::warnings) ||
           visit(DetailTag{15}, &Page::links_hash) ||
           visit(DetailTag{16}, &Page::failure_status) ||
           visit(DetailTag{17}, &Page::failing_since) ||
           visit(DetailTag{18}, &Page::indexed) ||
           visit(DetailTag{19}, &Page::bytes_hash) ||
           visit(DetailTag::role, &Page::role) ||
           visit(DetailTag{first_essential_tag}, &Page::given_rights) ||
           visit(DetailTag{first_essential_tag + 1}, &Page::fixed_rights) ||
           visit(DetailTag{first_essential_tag + 2}, &Page::file_rights);
    // clang-format on
}

struct DetailWriter {
    TaggedWriter<DetailTag> out;

    void put(DetailTag tag, std::integral auto number) {
        out.number(tag, static_cast<uint64_t>(number));
    }
    void put(DetailTag tag, CopyRole role) { put(tag, static_cast<uint8_t>(role)); }
    void put(DetailTag tag, Time time) { put(tag, to_unix(time)); }
    void put(DetailTag tag, const std::string& text) { out.bytes(tag, text); }
    void put(DetailTag tag, const Rights& rights) { put(tag, rights.text()); }
    void put(DetailTag tag, const Reason& reason) { put(tag, pack_reason(reason)); }

    void put(DetailTag tag, const std::vector<std::string>& texts) {
        for (const std::string& text : texts) {
            put(tag, text);
        }
    }

    template <class Value>
    void put(DetailTag tag, const std::optional<Value>& value) {
        if (value) {
            put(tag, *value);
        }
    }
};

struct DetailReader : TaggedReader<DetailTag> {
    using TaggedReader::TaggedReader;

    template <std::integral Number>
    void get(Number& value) const {
        value = static_cast<Number>(number());
    }
    void get(CopyRole& role) const {
        role = static_cast<CopyRole>(number() % copy_role_names.words.size());
    }
    void get(Time& time) const { time = from_unix(static_cast<int64_t>(number())); }
    void get(std::string& text) const { text = bytes(); }
    void get(Rights& rights) const { rights = Rights::stored(bytes()); }
    void get(Reason& reason) const { reason = unpack_reason(bytes()).value_or(Reason()); }
    void get(std::vector<std::string>& texts) const { get(texts.emplace_back()); }

    template <class Value>
    void get(std::optional<Value>& value) const {
        get(value.emplace());
    }
};

}  // namespace

// A detail that has its default value is left out.
std::string pack_details(const Page& page) {
    constexpr size_t usual_size = 120;
    static const Page defaults;
    std::string bytes;
    bytes.reserve(usual_size);
    DetailWriter writer{TaggedWriter<DetailTag>(bytes)};
    any_detail([&](DetailTag tag, auto member) {
        if (page.*member != defaults.*member) {
            writer.put(tag, page.*member);
        }
        return false;
    });
    return bytes;
}

void unpack_details(std::string_view bytes, Page& page) {
    for (DetailReader in(bytes); in.next();) {
        const bool known = any_detail([&](DetailTag tag, auto member) {
            if (tag == in.tag()) {
                in.get(page.*member);
            }
            return tag == in.tag();
        });
        if (!known) {
            in.pass_over();
        }
    }
}

CopyRole role_in_details(std::string_view bytes) {
    CopyRole role = CopyRole::alone;
    for (DetailReader in(bytes); in.next();) {
        if (in.tag() == DetailTag::role) {
            in.get(role);
        }
    }
    return role;
}

std::string pack_reason(const std::optional<Reason>& reason) {
    std::string bytes;
    if (reason) {
        for (const std::string* part :
             {&reason->stage, &reason->code, &reason->message, &reason->rule}) {
            put_string(bytes, *part);
        }
    }
    return bytes;
}

std::optional<Reason> unpack_reason(std::string_view bytes) {
    if (bytes.empty()) {
        return std::nullopt;
    }
    ByteReader reader(bytes);
    const auto next = [&] { return std::string(reader.string()); };
    return Reason{next(), next(), next(), next()};
}

}  // namespace ds
