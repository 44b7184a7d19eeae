#include "dump/restore.hpp"

#include "base/log.hpp"
#include "base/stream.hpp"
#include "dump/checksum.hpp"
#include "dump/domain_loader.hpp"
#include "extract/archive/archive.hpp"
#include "extract/content.hpp"

namespace ds {
namespace {

// Returns the files that a loader will create, so that a failed restore can remove them. An empty
// ledger that was left behind would be mistaken for the real one.
std::vector<Path> missing_files(const Store& store) {
    if (!std::filesystem::exists(store.folder())) {
        return {store.folder()};
    }
    const std::string ledger = store.ledger();
    return std::filesystem::exists(ledger)
               ? std::vector<Path>()
               : std::vector<Path>{ledger, ledger + "-wal", ledger + "-shm"};
}

class Restorer {
public:
    explicit Restorer(const RestoreOptions& options)
        : options_(options), had_root_(std::filesystem::exists(options.root)) {}

    void read(int input) {
        try {
            each_unpacked_line(input, LineReader::default_limit,
                               [&](std::string_view line) { take(line); });
        } catch (const Unreadable& error) {
            fail("after line {}: {}", number_, error.what());
        }
    }

    void take(std::string_view text) {
        const std::string_view line = trim(without_bom(text));
        ++number_;
        try {
            if (!line.empty()) {
                take_line(line);
            }
        } catch (const Error& error) {
            throw Error(fmt::format("line {}: {}", number_, error.what()), error.exit());
        }
        if (progress_.due()) {
            progress_.show(counted(number_, "line"));
        }
    }

    void require_whole() const {
        if (lines_) {
            fail("the dump is cut short: it stops at line {}, before its end", number_);
        }
        if (loaders_.empty()) {
            fail("the input has no dump{}",
                 options_.domain.empty() ? "" : " of the domain " + options_.domain);
        }
    }

    void undo() {
        loaders_.clear();
        std::error_code ignored;
        for (const Path& path : created_) {
            std::filesystem::remove_all(path, ignored);
        }
        if (!had_root_) {
            std::filesystem::remove(options_.root, ignored);
        }
    }

    void finish() {
        for (auto& [name, loader] : loaders_) {
            loader.commit();
        }
        std::string outage;
        for (auto& [name, loader] : loaders_) {
            try {
                loader.publish();
            } catch (const Error& error) {
                if (error.exit() != Exit::incomplete) {
                    throw;
                }
                outage = error.what();
            }
        }
        if (!outage.empty()) {
            throw Error(outage, Exit::incomplete);
        }
    }

private:
    void take_line(std::string_view line) {
        verify(line);
        // Nearly all lines are pages, which their loader decodes.
        const bool like_record = lines_ && line.starts_with(R"({"url":)");
        const JsonValue json = like_record ? JsonValue() : reader_.read(line);
        if (!like_record && !json.is_object()) {
            fail("{}", lines_ ? "it is not a JSON object; the dump is cut short or damaged"
                              : "this is not the start of a dump from ds-dump");
        }
        const auto kind = like_record ? DumpLine::page : dump_line_names.find(json["kind"].view());
        if (lines_.has_value() == (kind == DumpLine::dump)) {
            fail("{}", lines_ ? "the dump is cut short: another dump starts before its end"
                              : "this is not the start of a dump from ds-dump");
        }
        lines_ = lines_.value_or(0) + 1;
        switch (kind ? *kind : read_name(json["kind"], dump_line_names)) {
        case DumpLine::dump:
            return begin_dump(json);
        case DumpLine::end:
            return end_dump(json);
        case DumpLine::domain:
            return begin_domain(json);
        default:
            if (!has_domain_) {
                fail("no earlier line names a domain");
            }
            if (loader_ != nullptr) {
                loader_->take(kind.value_or(DumpLine::page), json, line);
            }
        }
    }

    void verify(std::string_view line) {
        if (!lines_) {
            checksums_.restart();
            first_line_ = number_;
            first_unchecked_.reset();
        }
        const DumpChecksums::Verdict verdict = checksums_.verify(line);
        if (verdict == DumpChecksums::Verdict::damaged) {
            fail(
                "it does not match its checksum, so it is damaged or was edited; "
                "ds-dump(1) shows how to edit a dump");
        }
        if (verdict == DumpChecksums::Verdict::unchecked && !first_unchecked_) {
            first_unchecked_ = number_;
        }
    }

    void begin_dump(const JsonValue& json) {
        format_ = json["format"].integer();
        if (format_ < 1 || format_ > dump_format) {
            fail("the dump has format {}, and this ds reads formats 1 to {}; use a newer ds",
                 format_, dump_format);
        }
        has_domain_ = false;
    }

    // A dump whose last line has no "lines" key was edited on purpose, and is not checked as a
    // whole.
    void end_dump(const JsonValue& json) {
        const size_t found = std::exchange(lines_, std::nullopt).value_or(0);
        if (const std::string fault = json["lines"] ? fault_of_whole(json, found) : "";
            !fault.empty()) {
            fail(
                "{}; if you edited the dump on purpose, remove the key \"lines\" from its last "
                "line",
                fault);
        }
    }

    std::string fault_of_whole(const JsonValue& end, size_t found) const {
        if (end["lines"].integer() != static_cast<int64_t>(found)) {
            return fmt::format("the dump that starts at line {} has {} of its {} lines",
                               first_line_, found, end["lines"].integer());
        }
        if (format_ < first_format_with_checksums) {
            return {};
        }
        if (first_unchecked_) {
            return fmt::format("line {} has lost its checksum", *first_unchecked_);
        }
        if (end["sequence"].view() != checksums_.sequence()) {
            return fmt::format("some of lines {} to {} were moved or replaced", first_line_,
                               number_);
        }
        return {};
    }

    void begin_domain(const JsonValue& json) {
        const Store store{options_.root, json["name"].string()};
        check_domain_name(store.domain);
        has_domain_ = true;
        loader_ = nullptr;
        if (options_.domain.empty() ||
            is_one_of(options_.domain, {store.domain, store.whole_domain()})) {
            const Store own = options_.shard ? store.share(*options_.shard) : store;
            const std::vector<Path> missing = missing_files(own);
            loader_ = &loaders_.try_emplace(own.domain, own, options_).first->second;
            created_.insert(created_.end(), missing.begin(), missing.end());
            loader_->take(DumpLine::domain, json, {});
        }
    }

    const RestoreOptions& options_;
    bool had_root_;
    JsonReader reader_;
    DumpChecksums checksums_;
    std::map<std::string, DomainLoader> loaders_;
    DomainLoader* loader_ = nullptr;  // null while a domain is skipped
    std::vector<Path> created_;
    bool has_domain_ = false;
    std::optional<size_t> lines_;  // read so far in the current dump; none between dumps
    int64_t format_ = 0;
    size_t first_line_ = 0;
    std::optional<size_t> first_unchecked_;
    size_t number_ = 0;
    Progress progress_;
};

}  // namespace

void restore(int input, const RestoreOptions& options) {
    Restorer restorer(options);
    try {
        restorer.read(input);
        restorer.require_whole();
    } catch (const Error& error) {
        restorer.undo();
        throw Error(fmt::format("{}; nothing was restored", error.what()), error.exit());
    }
    restorer.finish();
}

}  // namespace ds
