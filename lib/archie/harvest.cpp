#include "archie/harvest.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include "archie/recursive_listing.hpp"
#include "base/log.hpp"
#include "base/utf8.hpp"
#include "extract/archive/archive.hpp"
#include "source/web/host_queues.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

constexpr size_t largest_download = size_t{16} << 30;
constexpr size_t deepest_folder = 100;

// Passes each entry to `take`. Returns true if the listing covers only the top folder.
bool read_listing(int file, std::string_view name, Time made, const RecursiveListing::Take& take) {
    RecursiveListing listing(made, take);
    size_t number = 0;
    try {
        each_unpacked_line(file, RecursiveListing::longest_line, [&](std::string_view line) {
            ++number;
            listing.add_line(line);
        });
    } catch (const Error& error) {
        fail("{}:{}: the listing is unusable: {}", name, std::max<size_t>(number, 1), error.what());
    }
    return listing.is_top_only();
}

class Harvester {
public:
    Harvester(FtpSite& site, Ledger& ledger, const Scope& scope)
        : site_(site), ledger_(ledger), scope_(scope), settings_(scope.config().settings) {
        // A large listing may take hours, so allow that for as long as data keeps arriving.
        settings_.doc_timeout = std::max<Seconds>(settings_.doc_timeout, std::chrono::hours(6));
    }

    void run() {
        if (!site_.file.empty()) {
            from_disk();
        } else if (!from_ready_made() && !from_recursive_list()) {
            from_walk();
        }
        if (site_.entries() == 0) {
            fail("{}: the listing is unusable: it has no entries",
                 site_.file.empty() ? site_.root : site_.file);
        }
        site_.updated = now();
    }

private:
    bool store(int file, std::string_view name, Time made, std::string method) {
        ListingWriter writer(ledger_);
        const bool top_only =
            read_listing(file, name, made, [&](const SiteEntry& entry) { add(entry, writer); });
        writer.finish(site_);
        site_.method = std::move(method);
        return !top_only;
    }

    void add(const SiteEntry& entry, ListingWriter& writer) {
        writer.add(entry);
        if (++count_ % 1024 == 0 && progress_.due()) {
            progress_.show(fmt::format("{}: {}", site_.host, counted(count_, "name")));
        }
    }

    void from_disk() {
        const Fd file = open_file(site_.file, O_RDONLY);
        struct stat facts {};
        fstat(file.get(), &facts);
        store(file.get(), site_.file,
              S_ISREG(facts.st_mode) ? from_unix(facts.st_mtim.tv_sec) : now(), "file");
    }

    // Downloads the URL into spool_. Returns false if the server refuses this one request.
    bool download(const std::string& url, ListCommand command = ListCommand::plain) {
        std::optional<Response> response;
        queues_.add({.url = url,
                     .settings = &settings_,
                     .limit = largest_download,
                     .guard = site_.guarded ? &scope_ : nullptr,
                     .list_command = command,
                     .spool = spool_.get()},
                    [&](Response answer) { response = std::move(answer); });
        while (!response) {
            queues_.work(-1);
        }
        if (response->failure) {
            throw Error(fmt::format("cannot read {}: {}", url, response->failure->message),
                        response->failure->code == code::address ? Exit::fatal : Exit::incomplete);
        }
        if (response->truncated) {
            fail("{} is larger than {} GiB", url, largest_download >> 30);
        }
        lseek(spool_.get(), 0, SEEK_SET);
        modified_ =
            parse_http_date(first_value(response->headers, "last-modified")).value_or(now());
        refusal_ = response->refusal.value_or(Reason()).message;
        return response->status == status::ok;
    }

    bool from_ready_made() {
        for (const std::string name : {"ls-lR.gz", "ls-lR.Z", "ls-lR"}) {
            if (download(site_.root + name)) {
                store(spool_.get(), site_.root + name, modified_, name);
                return true;
            }
        }
        return false;
    }

    // Some servers mistake "-lR" for a file name, and some ignore the R.
    bool from_recursive_list() {
        return download(site_.root, ListCommand::recursive) &&
               store(spool_.get(), site_.root, now(), "LIST -lR") && site_.entries() > 0;
    }

    void from_walk() {
        ListingWriter writer(ledger_);
        count_ = 0;
        for (std::vector<std::string> folders{""}; !folders.empty();) {
            const std::string folder = std::move(folders.back());
            folders.pop_back();
            const std::string url = site_.root + percent_encoded(folder, ftp_path_set);
            if (!download(url)) {
                if (folder.empty()) {
                    throw Error(fmt::format("cannot read {}: {}", url, refusal_), Exit::incomplete);
                }
                warn("skipping the folder {}: {}", url, refusal_);
                continue;
            }
            const auto first_below = std::ssize(folders);
            read_listing(spool_.get(), url, now(), [&](const SiteEntry& entry) {
                take_walked({folder, entry.file}, writer, folders);
            });
            std::reverse(folders.begin() + first_below, folders.end());
        }
        writer.finish(site_);
        site_.method = "walk";
    }

    // Adds an entry that the walk found, and queues it if it is a folder. Names that start with a
    // dot are skipped by default, because only some servers list them.
    void take_walked(const SiteEntry& entry, ListingWriter& writer,
                     std::vector<std::string>& folders) {
        const std::string_view name = entry.file.name;
        if ((name.starts_with('.') && !settings_.hidden_files) || contains(name, "/")) {
            return;
        }
        add(entry, writer);
        if (entry.file.kind == ListedFile::Kind::folder && printable(name) == valid_utf8(name)) {
            if (std::ranges::count(entry.folder, '/') >= static_cast<ptrdiff_t>(deepest_folder)) {
                fail("the site's folders are nested more than {} deep", deepest_folder);
            }
            folders.push_back(fmt::format("{}{}/", entry.folder, name));
        }
    }

    FtpSite& site_;
    Ledger& ledger_;
    const Scope& scope_;
    SourceSettings settings_;
    HostQueues queues_{1};
    Fd spool_ = nameless_file();
    Time modified_;
    std::string refusal_;
    size_t count_ = 0;
    Progress progress_;
};

}  // namespace

void harvest(FtpSite& site, Ledger& ledger, const Scope& scope) {
    Harvester(site, ledger, scope).run();
}

}  // namespace ds
