// ds-pdf-notes: print the notes and the XMP metadata of the PDF in the file on standard input.
//
// Each entry is a page's number, a space, a text and a NUL. The metadata has the number 0.
#include <qpdf/qpdf-c.h>

#include <cstdio>
#include <cstdlib>

#include "base/owner.hpp"
#include "base/strings.hpp"

namespace {

void print_entry(int page, std::string_view text) {
    std::string entry = std::to_string(page) + ' ' + std::string(text);
    std::erase(entry, '\0');
    std::fwrite(entry.c_str(), 1, entry.size() + 1, stdout);
}

void print_metadata(qpdf_data pdf) {
    const qpdf_oh stream = qpdf_oh_get_key_if_dict(pdf, qpdf_get_root(pdf), "/Metadata");
    if (qpdf_oh_is_stream(pdf, stream) != 0) {
        unsigned char* bytes = nullptr;
        size_t size = 0;
        qpdf_oh_get_stream_data(pdf, stream, qpdf_dl_generalized, nullptr, &bytes, &size);
        const ds::Owner<unsigned char, std::free> owned(bytes);
        print_entry(0, {reinterpret_cast<const char*>(bytes), size});
    }
}

// The text of fields and of free text is printed on the page, and a pop-up repeats its note.
void print_notes(qpdf_data pdf, int page) {
    const qpdf_oh notes =
        qpdf_oh_get_key_if_dict(pdf, qpdf_get_page_n(pdf, static_cast<size_t>(page)), "/Annots");
    const int count = qpdf_oh_is_array(pdf, notes) != 0 ? qpdf_oh_get_array_n_items(pdf, notes) : 0;
    for (int i = 0; i < count; ++i) {
        const qpdf_oh note = qpdf_oh_get_array_item(pdf, notes, i);
        const qpdf_oh kind = qpdf_oh_get_key_if_dict(pdf, note, "/Subtype");
        const qpdf_oh text = qpdf_oh_get_key_if_dict(pdf, note, "/Contents");
        if (qpdf_oh_is_string(pdf, text) != 0 &&
            !ds::is_one_of(qpdf_oh_get_name(pdf, kind),
                           {"/Link", "/Widget", "/FreeText", "/Popup"})) {
            print_entry(page + 1, qpdf_oh_get_utf8_value(pdf, text));
        }
    }
    qpdf_oh_release_all(pdf);
}

}  // namespace

int main() {
    qpdf_data pdf = qpdf_init();
    qpdf_silence_errors(pdf);
    qpdf_set_suppress_warnings(pdf, QPDF_TRUE);
    if ((qpdf_read(pdf, "/dev/stdin", "") & QPDF_ERRORS) != 0) {
        std::fputs(qpdf_get_error_message_detail(pdf, qpdf_get_error(pdf)), stderr);
        qpdf_cleanup(&pdf);
        return 1;
    }
    print_metadata(pdf);
    for (int page = 0, count = qpdf_get_num_pages(pdf); page < count; ++page) {
        print_notes(pdf, page);
    }
    qpdf_cleanup(&pdf);
    return 0;
}
