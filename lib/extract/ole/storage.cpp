#include "extract/ole/storage.hpp"

#include <cstdio>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "text/charset.hpp"

namespace ds {
namespace {

std::string text_of(const GValue* value) {
    if (G_VALUE_HOLDS_STRING(value)) {
        return g_value_get_string(value) == nullptr ? "" : g_value_get_string(value);
    }
    if (!VAL_IS_GSF_DOCPROP_VECTOR(value)) {
        return {};
    }
    const Owner<char, g_free> list(
        gsf_docprop_vector_as_string(gsf_value_get_docprop_vector(value)));
    const Owner<char, g_free> plain(g_strcompress(list ? list.get() : ""));
    return replaced(plain.get(), "\"", " ");
}

}  // namespace

Storage::Storage(std::string_view bytes) {
    const Input file(gsf_input_memory_new(reinterpret_cast<const guint8*>(bytes.data()),
                                          static_cast<gsf_off_t>(bytes.size()), FALSE));
    input_.reset(reinterpret_cast<GsfInput*>(gsf_infile_msole_new(file.get(), nullptr)));
    if (!input_) {
        fail("its table of contents cannot be read");
    }
}

std::vector<std::string> Storage::names() const {
    std::vector<std::string> all;
    GsfInfile* folder = GSF_INFILE(input_.get());
    for (int i = 0, count = gsf_infile_num_children(folder); i < count; ++i) {
        const char* name = gsf_infile_name_by_index(folder, i);
        all.emplace_back(name == nullptr ? "" : name);
    }
    std::ranges::sort(all);
    return all;
}

Storage::Input Storage::child(const std::string& name) const {
    return Input(gsf_infile_child_by_name(GSF_INFILE(input_.get()), name.c_str()));
}

std::string Storage::read(const std::string& name) const {
    const Input stream = child(name);
    std::string bytes(stream ? static_cast<size_t>(gsf_input_size(stream.get())) : 0, '\0');
    if (!bytes.empty() && gsf_input_read(stream.get(), bytes.size(),
                                         reinterpret_cast<guint8*>(bytes.data())) == nullptr) {
        fail("its stream \"{}\" is cut short", printable(name));
    }
    return bytes;
}

std::optional<Storage> Storage::folder(const std::string& name) const {
    Input input = child(name);
    return input ? std::optional(Storage(std::move(input))) : std::nullopt;
}

void Storage::print_properties() const {
    const Input stream = child("\005SummaryInformation");
    if (!stream) {
        return;
    }
    const Owner<GsfDocMetaData, g_object_unref> properties(gsf_doc_meta_data_new());
    const Owner<GError, g_error_free> ignored(
        gsf_doc_meta_data_read_from_msole(properties.get(), stream.get()));

    using Property = std::pair<const char*, OleEntry>;
    for (const auto& [name, kind] : {Property{GSF_META_NAME_TITLE, OleEntry::title},
                                     Property{GSF_META_NAME_CREATOR, OleEntry::author},
                                     Property{GSF_META_NAME_SUBJECT, OleEntry::description},
                                     Property{GSF_META_NAME_DESCRIPTION, OleEntry::description},
                                     Property{GSF_META_NAME_KEYWORDS, OleEntry::keywords}}) {
        if (const GsfDocProp* property = gsf_doc_meta_data_lookup(properties.get(), name)) {
            print_entry(kind, valid_utf8(text_of(gsf_doc_prop_get_val(property))));
        }
    }
}

void print_entry(OleEntry kind, std::string_view text) {
    std::string entry = fmt::format("{} {}", ole_entry_names[kind], text);
    std::erase(entry, '\0');
    std::fwrite(entry.c_str(), 1, entry.size() + 1, stdout);
}

std::string from_code_page(std::string_view bytes, uint32_t code_page) {
    const std::optional<Charset> charset =
        code_page == utf16_code_page    ? find_charset("utf-16le")
        : code_page == latin1_code_page ? western_charset
                                        : find_any_charset(fmt::format("windows-{}", code_page));
    return decode(bytes, charset.value_or(western_charset)).text;
}

std::string as_markup(std::string_view text) {
    std::string markup;
    markup.reserve(text.size());
    for (size_t at = 0; at < text.size();) {
        const char32_t code = next_code_point(text, at);
        if (code == '<' || code == '>' || code == '&' || code == '"') {
            markup += fmt::format("&#{};", static_cast<int>(code));
        } else {
            append_code_point(markup, code < ' ' || code == 0xFFFE || code == 0xFFFF ? U' ' : code);
        }
    }
    return markup;
}

}  // namespace ds
