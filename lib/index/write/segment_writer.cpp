#include "index/write/segment_writer.hpp"

#include "query/weights.hpp"

namespace ds {

SegmentWriter::SegmentWriter(const Path& path, DocId doc_count, const Text& url, const Text& title,
                             const std::function<void(StoredWriter&)>& add_blobs,
                             const std::function<DocFacts(DocId)>& facts)
    : file_(path), doc_count_(doc_count) {
    const auto write_table = [&](const Text& text) {
        StringTableWriter table(file_);
        for (DocId doc = 0; doc < doc_count; ++doc) {
            table.add(text(doc));
        }
        return table.finish();
    };
    root_.urls = write_table(url);
    root_.titles = write_table(title);

    StoredWriter stored(file_);
    add_blobs(stored);
    root_.stored = stored.finish();
    bool has_rights = false;
    root_.labels = write_labels(file_, doc_count, [&](DocId doc) {
        const DocFacts one = facts(doc);
        has_rights = has_rights || !one.rights.empty();
        return one;
    });
    if (has_rights) {
        root_.rights = write_column(file_, doc_count, [&](DocId doc) { return facts(doc).rights; });
    }
    root_.kin = write_kin(file_, doc_count, [&](DocId doc) { return facts(doc).kin; });
}

void SegmentWriter::add_section(std::string_view name, std::span<const DocNorm> norms) {
    SectionTotals totals{norms.size()};
    Norm longest = 0;
    for (const DocNorm& entry : norms) {
        totals.words += length_of(entry.second);
        longest = std::max(longest, entry.second);
    }

    // A section that does not count by default still needs a bound for queries that name it.
    const double weight = std::max(default_weight(name), 1.0);
    const std::string& bytes = norms_.emplace_back(encode_norms(norms, doc_count_));
    root_.sections.push_back({std::string(name), totals, weight, file_.append(bytes), longest});
    bases_.push_back({Norms(bytes, doc_count_), weight, totals.average()});
}

PostingsWriter& SegmentWriter::postings() {
    return postings_ ? *postings_
                     : postings_.emplace(
                           [this](std::string_view bytes) { return file_.append(bytes); }, bases_);
}

void SegmentWriter::finish_term(std::string_view term) {
    list_term(term, postings().finish_term());
}

PostingsWriter SegmentWriter::postings_into(std::string& buffer) const {
    return {[&buffer](std::string_view bytes) {
                buffer += bytes;
                return ByteRange{buffer.size() - bytes.size(), bytes.size()};
            },
            bases_};
}

void SegmentWriter::add_term(std::string_view term, TermInfo info, std::string_view buffer) {
    info.offset =
        file_.append(buffer.substr(info.offset, info.positions_size + info.postings_size)).offset;
    list_term(term, info);
}

void SegmentWriter::list_term(std::string_view term, TermInfo info) {
    info.repeats = is_form_term(term) ? 0 : info.repeats;
    if (info.docs > 0) {
        dictionary_.add(term, info);
        term_filter_.add(term);
    }
}

void SegmentWriter::finish() {
    root_.dictionary = dictionary_.finish();
    root_.term_filter = term_filter_.finish(file_);
    file_.finish(root_.encode());
}

}  // namespace ds
