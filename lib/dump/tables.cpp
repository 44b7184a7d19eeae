// Writes the tables "url" and "dict" in the form that users of mnoGoSearch query.
#include "base/utf8.hpp"
#include "dump/dump.hpp"
#include "ingest/index_feed.hpp"
#include "query/weights.hpp"
#include "text/fold.hpp"
#include "text/words.hpp"

namespace ds {
namespace {

constexpr size_t rows_a_statement = 500;
constexpr size_t longest_title_column = 1000;
constexpr size_t longest_word_column = 255;

// The DELETE statements name columns that only ds's tables have, so they fail on another program's
// tables of the same names.
constexpr std::string_view opening = R"(
CREATE TABLE IF NOT EXISTS url (rec_id BIGINT PRIMARY KEY, url {text} NOT NULL, ds_domain TEXT NOT NULL,
    seed INTEGER NOT NULL, status INTEGER, docsize BIGINT, last_mod_time BIGINT, title TEXT){table};
CREATE TABLE IF NOT EXISTS dict (url_id BIGINT NOT NULL, word VARCHAR(255) NOT NULL,
    ds_count INTEGER NOT NULL, PRIMARY KEY (word, url_id)){table}{clustered};
BEGIN;
DELETE FROM dict WHERE ds_count > 0;
DELETE FROM url WHERE ds_domain <> '';)";

// Returns a string literal whose meaning does not depend on any setting of the SQL session.
std::string literal(std::string_view raw, SqlFlavour flavour) {
    const std::string text = printable(raw);
    if (flavour == SqlFlavour::sqlite || !contains(text, "\\")) {
        return "'" + replaced(text, "'", "''") + "'";
    }
    if (flavour == SqlFlavour::pgsql) {
        return "E'" + replaced(replaced(text, "'", "''"), "\\", "\\\\") + "'";
    }
    std::string digits = "_utf8mb4 X'";
    for (const char c : text) {
        digits += fmt::format("{:02X}", static_cast<unsigned char>(c));
    }
    return digits + "'";
}

std::string number_or_null(std::optional<int64_t> number) {
    return number ? std::to_string(*number) : "NULL";
}

// Counts the document's words. They are case-folded, keep their accents, and are not stemmed.
std::map<std::string, size_t> words_of(const Page& page, const Document& document,
                                       std::string_view source, const IndexSettings& settings) {
    std::map<std::string, size_t> counts;
    each_indexed_passage(document, page.url, {source}, settings, [&](const Passage& passage) {
        for (WordScanner scanner(default_weight(passage.section) > 0 ? passage.text : "");
             scanner.next();) {
            ++counts[std::string(utf8_prefix(fold_case(scanner.spelling()), longest_word_column))];
        }
    });
    return counts;
}

class Inserter {
public:
    Inserter(std::string_view table, DumpOutput& output) : table_(table), output_(output) {}

    void add(const std::string& row) {
        rows_.push_back(row);
        if (rows_.size() == rows_a_statement) {
            flush();
        }
    }

    void flush() {
        if (!rows_.empty()) {
            output_.line(fmt::format("INSERT INTO {} VALUES {};", table_, join(rows_, ",")));
            rows_.clear();
        }
    }

private:
    std::string_view table_;
    DumpOutput& output_;
    std::vector<std::string> rows_;
};

}  // namespace

void dump_sql(std::span<const DumpedDomain> domains, SqlFlavour flavour, DumpOutput& output) {
    const bool mysql = flavour == SqlFlavour::mysql;
    output.line(fmt::format("-- The words of a store of ds {}, format 1", DS_VERSION));
    if (flavour != SqlFlavour::sqlite) {
        output.line(mysql ? "SET NAMES utf8mb4;" : "SET client_encoding = 'UTF8';");
    }
    output.line(trim(
        fmt::format(opening, fmt::arg("text", mysql ? "MEDIUMTEXT" : "TEXT"),
                    fmt::arg("table", mysql ? " CHARACTER SET utf8mb4 COLLATE utf8mb4_bin" : ""),
                    fmt::arg("clustered", flavour == SqlFlavour::sqlite ? " WITHOUT ROWID" : ""))));

    Inserter urls("url (rec_id, url, ds_domain, seed, status, docsize, last_mod_time, title)",
                  output);
    Inserter words("dict (url_id, word, ds_count)", output);
    size_t id = 0;
    for (const DumpedDomain& domain : domains) {
        const IndexSettings settings = index_model(domain.store).value_or(Manifest()).settings;
        each_shown_document(
            domain, [&](const Page& page, const Document& document, std::string_view source) {
                urls.add(fmt::format(
                    "({},{},{},{},{},{},{},{})", ++id, literal(page.url, flavour),
                    literal(domain.store.whole_domain(), flavour), seed_of(page.url),
                    number_or_null(page.status), number_or_null(page.size),
                    page.modified ? std::to_string(to_unix(*page.modified)) : "NULL",
                    literal(utf8_prefix(document.first("title"), longest_title_column), flavour)));
                for (const auto& [word, count] : words_of(page, document, source, settings)) {
                    words.add(fmt::format("({},{},{})", id, literal(word, flavour), count));
                }
            });
    }
    urls.flush();
    words.flush();
    output.line("COMMIT;");
}

}  // namespace ds
