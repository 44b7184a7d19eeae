// Extracts the text of docx, xlsx and pptx files.
#include "extract/office/package.hpp"
#include "extract/office/sheet_dates.hpp"
#include "extract/prose.hpp"
#include "extract/text/xml_reader.hpp"

namespace ds {
namespace {

using ZipFile = Zip::Files::value_type;

// Returns true if the name consists of the stem, an optional number, and ".xml".
bool is_numbered(std::string_view name, std::string_view stem) {
    return name.starts_with(stem) && name.ends_with(".xml") &&
           std::ranges::all_of(cut(name.substr(stem.size()), '.').first, is_digit);
}

// Returns the numbered parts that have this stem, in numerical order.
std::vector<const ZipFile*> parts_like(const Zip::Files& files, std::string_view stem) {
    std::vector<const ZipFile*> parts;
    for (const ZipFile& file : files) {
        if (is_numbered(file.first, stem)) {
            parts.push_back(&file);
        }
    }
    std::ranges::stable_sort(parts, {}, [](const ZipFile* part) { return part->first.size(); });
    return parts;
}

// Finds the heading styles by their names, because Word translates style ids but not style names.
class HeadingStyles : public XmlReader {
public:
    StringSet ids;

private:
    void start(std::string_view name) override {
        if (name == "style") {
            id_ = attribute("styleId");
        } else if (name == "name" && (starts_with_nocase(attribute("val"), "heading") ||
                                      equals_nocase(attribute("val"), "title"))) {
            ids.insert(id_);
        }
    }

    std::string id_;
};

// Documents, slides, drawings and comments all have their text in <t>, within <p>.
class RunReader : public XmlReader {
public:
    RunReader(Prose& prose, const StringSet& heading_styles)
        : prose_(prose), heading_styles_(heading_styles) {}

private:
    void start(std::string_view name) override {
        // Skip fallback copies for older programs, the old place of moved text, phonetic guides,
        // and fields such as page numbers.
        if (is_one_of(name, {"Fallback", "moveFrom", "rt", "rPh", "fld"})) {
            skip();
        } else if (is_one_of(name, {"p", "tab", "ptab", "br", "cr", "comment"})) {
            prose_.separate();
        } else if (name == "noBreakHyphen") {
            prose_.add("-");
        } else if (name == "pStyle" && heading_styles_.contains(attribute("val"))) {
            heading_ = {depth() - 2, prose_.size()};
        } else if (name == "ph" && is_one_of(attribute("type"), {"title", "ctrTitle"})) {
            heading_ = {depth() - 3, prose_.size()};
        }
    }

    void text(std::string_view piece) override {
        if (element() == "t") {
            prose_.add(piece);
        }
    }

    void end(std::string_view name) override {
        if (depth() == heading_.depth) {
            prose_.mark_heading(std::exchange(heading_, {}).start);
        } else if (name == "p" || depth() == 1) {
            prose_.separate();
        }
    }

    struct Heading {
        size_t depth = 0;
        size_t start = 0;
    };

    Prose& prose_;
    const StringSet& heading_styles_;
    Heading heading_;
};

// Excel shows 15 digits but stores 17, so that 19.99 is 19.989999999999998 in the file.
std::string as_typed(const std::string& stored) {
    const auto number = contains(stored, ".") ? to_number<double>(stored) : std::nullopt;
    return number ? fmt::format("{:.15g}", *number) : stored;
}

// Reads the workbook, its shared strings and then its sheets.
class SheetReader : public XmlReader {
public:
    SheetReader(Prose& prose, Allowance& allowance, const SheetDates& dates)
        : prose_(prose), allowance_(allowance), dates_(dates) {}

private:
    void start(std::string_view name) override {
        if (name == "c" || name == "si") {
            value_.clear();
            shared_ = attribute("t") == "s";
            numeric_ = is_one_of(attribute("t"), {"", "n"});
            style_ = to_number<size_t>(attribute("s")).value_or(0);
        } else if (name == "rPh") {
            skip();
        } else if (name == "sheet") {
            prose_.list_heading(attribute("name"));
        }
    }

    void text(std::string_view piece) override {
        if (element() == "v" || element() == "t") {
            value_ += piece;
        }
    }

    void end(std::string_view name) override {
        if (name == "si") {
            strings_.push_back(value_);
        } else if (name == "c") {
            const size_t index = shared_ ? to_number<size_t>(value_).value_or(strings_.size()) : 0;
            if (shared_ && index < strings_.size()) {
                // Each use counts against the allowance, because many cells can refer to one long
                // string.
                allowance_.take(strings_[index].size());
                prose_.add(strings_[index]);
            } else if (numeric_) {
                prose_.add(dates_.spell(style_, value_).value_or(as_typed(value_)));
            } else if (!shared_) {
                prose_.add(value_);
            }
            prose_.separate();
        }
    }

    Prose& prose_;
    Allowance& allowance_;
    const SheetDates& dates_;
    std::vector<std::string> strings_;
    std::string value_;
    bool shared_ = false;
    bool numeric_ = false;
    size_t style_ = 0;
};

constexpr auto sheet_stems =
    std::to_array<std::string_view>({"xl/workbook", "xl/sharedStrings", "xl/worksheets/sheet"});

constexpr auto text_stems = std::to_array<std::string_view>(
    {"word/document", "word/footnotes", "word/endnotes", "word/comments", "word/header",
     "word/footer", "word/diagrams/data", "ppt/slides/slide", "ppt/notesSlides/notesSlide",
     "ppt/diagrams/data", "xl/comments", "xl/drawings/drawing"});

}  // namespace

Content extract_ooxml(const Zip& zip, Allowance& allowance) {
    Zip::Files files = zip.unpack([](std::string_view name) {
        const auto fits = [&](std::string_view stem) { return is_numbered(name, stem); };
        return is_one_of(name, {"docProps/core.xml", "word/styles.xml", "xl/styles.xml"}) ||
               std::ranges::any_of(sheet_stems, fits) || std::ranges::any_of(text_stems, fits);
    });
    Content content;
    add_dublin_core(files["docProps/core.xml"], content);

    const auto read_all = [&](auto&& reader, std::span<const std::string_view> stems) {
        for (const std::string_view stem : stems) {
            for (const ZipFile* part : parts_like(files, stem)) {
                reader.read(part->second);
            }
        }
    };
    HeadingStyles styles;
    read_all(styles, std::to_array<std::string_view>({"word/styles"}));
    SheetDates dates;
    read_all(dates, std::to_array<std::string_view>({"xl/workbook", "xl/styles"}));

    Prose prose;
    read_all(SheetReader(prose, allowance, dates), sheet_stems);
    read_all(RunReader(prose, styles.ids), text_stems);
    prose.move_to(content);
    return content;
}

}  // namespace ds
