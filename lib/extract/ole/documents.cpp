#include "extract/ole/documents.hpp"

#include "base/bytes.hpp"

namespace ds {
namespace {

bool is_encrypted_word(std::string_view stream) {
    constexpr size_t flags_at = 10;
    constexpr uint16_t encrypted = 0x100;
    ByteReader header(stream);
    header.take(flags_at);
    return (header.fixed<uint16_t>() & encrypted) != 0;
}

}  // namespace

void print_document(std::string_view bytes) {
    const Storage file(bytes);
    file.print_properties();

    if (file.has("EncryptedPackage")) {
        print_entry(OleEntry::encrypted);
    } else if (file.has("WordDocument")) {
        print_entry(is_encrypted_word(file.read("WordDocument")) ? OleEntry::encrypted
                                                                 : OleEntry::word);
    } else if (file.has("PowerPoint Document")) {
        print_slides(file);
    } else if (file.has("__properties_version1.0")) {
        print_message(file);
    } else {
        for (const std::string& name : file.names()) {
            if (is_one_of(lowered(name), {"book", "workbook"})) {
                return print_workbook(file.read(file.has("Workbook") ? "Workbook" : name));
            }
        }
    }
}

}  // namespace ds
