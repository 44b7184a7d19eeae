#include "source/file/mbox_fetch.hpp"

#include <unistd.h>

#include "media/mbox.hpp"
#include "media/media_types.hpp"
#include "record/parts.hpp"

namespace ds {

bool fetch_mbox(Record& record, int file, size_t limit,
                const std::function<void(const Record&)>& emit) {
    constexpr size_t piece_size = size_t{1} << 20;
    record.status = status::ok;
    PartMaker maker(record);
    const auto pass_on = [&](std::string_view entry) {
        if (auto part = maker.make({.message = message_in(entry.substr(0, limit))}, record.url)) {
            part->truncated = entry.size() > limit;
            emit(*part);
        }
    };

    lseek(file, 0, SEEK_SET);
    std::string text;
    for (size_t searched = 0;;) {
        const auto piece = read_up_to(file, piece_size);
        record.parts = maker.count();
        if (!piece) {
            return false;
        }
        text += *piece;

        size_t start = 0;
        for (size_t next = 0;
             (next = find_mbox_entry(text, std::max(start, searched))) != text.npos; start = next) {
            pass_on(std::string_view(text).substr(start, next - start));
        }
        text.erase(0, start);
        if (piece->empty()) {
            break;
        }
        // Drop the middle of an overlong message. Keep the end, where the next entry may start but
        // cannot be recognised yet.
        if (text.size() > limit + 4 * mbox_lookahead) {
            text.erase(limit + mbox_lookahead, text.size() - limit - 3 * mbox_lookahead);
        }
        searched = text.size() - std::min(text.size(), 2 * mbox_lookahead);
    }
    pass_on(text);

    record.parts = maker.count();
    record.type = media::mbox;
    record.give_up(Op::remove, because(code::listing, "each of its parts is a document"));
    return true;
}

}  // namespace ds
