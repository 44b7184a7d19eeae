// ds-list: write a record for each URL or file.
#include <unistd.h>

#include "base/log.hpp"
#include "cli/command_line.hpp"
#include "crawl/start.hpp"
#include "crawl/tickets.hpp"
#include "record/json.hpp"
#include "report/stored.hpp"
#include "source/file/walk.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

struct ListOptions {
    bool due = false;
    bool follow = false;
    bool stored = false;
    bool fields = false;
    bool null_separated = false;
};

constexpr size_t longest_line = size_t{1} << 20;

std::optional<std::string> path_of(const std::string& url) {
    const auto parsed = parse_url(url);
    return parsed ? file_path(*parsed) : std::nullopt;
}

// As in www.example.org or example.org/a. A file that has been deleted may still be listed, so a
// name such as notes.txt is none.
bool starts_with_host(std::string_view text) {
    const std::string first(cut(text, '/').first);
    const std::string_view host = cut(first, ':').first;
    const std::string_view ending = host.substr(host.rfind('.') + 1);
    std::error_code ignored;
    return !first.starts_with('.') && !std::filesystem::exists(first, ignored) &&
           (starts_with_nocase(host, "www.") ||
            (contains(text, "/") && contains(host, ".") && ending.size() > 1 &&
             std::ranges::all_of(ending, is_alpha)));
}

// People add a comment or a column of titles to a list of URLs, and put quotes around them.
std::string_view address_in(std::string_view line, size_t number) {
    std::string_view text = trim(cut(line, '\t').first);
    if (text.starts_with('"') || text.starts_with('<')) {
        const std::string_view inner = cut(text.substr(1), text.starts_with('"') ? '"' : '>').first;
        text = is_network(scheme_of(inner)) ? inner : text;
    }
    if (!is_network(scheme_of(text))) {
        if (scheme_of(text) == Scheme::other && !contains(text, "://") && starts_with_host(text)) {
            fail("\"{0}\" is neither a URL nor a file here; write https://{0} or ./{0}", text);
        }
        return line;
    }
    text = trim(text.substr(0, text.find(" #")));
    if (contains(text, " ")) {
        warn(
            "line {}: the spaces in \"{}\" are taken as a part of the URL; a comment starts with #",
            number, text);
    }
    return text;
}

class Lister {
public:
    Lister(const Context& context, const Config& config) : context_(context), config_(config) {}

    void emit(const Record& record) {
        encode(record, output_.buffer());
        output_.end_line();
    }

    void list_argument(const std::string& argument) {
        const std::string url = url_from_argument(argument);
        const auto path = path_of(url);
        std::error_code error;
        if (path && std::filesystem::is_directory(*path, error)) {
            const ListingRules rules{*path, store_root(), config_.settings.hidden_files};
            if (!walk_tree(rules, [&](const Record& record) { emit(record); })) {
                fall_short(Exit::incomplete);
            }
        } else if (error && scheme_of(argument) != Scheme::file) {
            log_error(fmt::format("cannot read {}: {}", argument, error.message()));
            emit({.url = url, .op = Op::keep, .reason = because(code::file, error.message())});
            fall_short(Exit::incomplete);
        } else {
            emit({.url = url});
        }
    }

    // Folders are not walked here, since find has chosen among their files already.
    void list_lines(char terminator) {
        LineReader input(STDIN_FILENO, terminator, longest_line);
        size_t folders = 0;
        size_t others = 0;
        while (!input.closed()) {
            if (!input.readable()) {
                output_.flush();
            }
            input.fill();
            while (const auto line = input.buffered()) {
                const auto url = url_on(*line, terminator == '\0');
                if (url && scheme_of(*url) == Scheme::file && url->ends_with('/')) {
                    ++folders;
                } else if (url) {
                    ++others;
                    emit({.url = *url});
                }
            }
        }
        if (folders > 0 && others == 0) {
            warn("standard input names only folders, which are walked only as arguments");
        }
    }

    Output& output() { return output_; }
    Exit exit() const { return exit_; }

private:
    Path store_root() const {
        return (std::filesystem::absolute(context_.store.root) / "")
            .lexically_normal()
            .parent_path();
    }

    void fall_short(Exit exit) { exit_ = exit_ == Exit::fatal ? exit_ : exit; }

    // Blanks around a name count only if a file really has them.
    std::optional<std::string> url_on(const LineReader::Line& line, bool exact) {
        std::error_code ignored;
        const auto exists = [&] { return std::filesystem::exists(line.text, ignored); };
        const std::string_view trimmed = trim(line.text);
        const std::string_view text =
            trimmed != line.text && (exact || exists()) ? line.text : trimmed;
        try {
            if (line.too_long) {
                fail("it is longer than {} MiB; find -print0 needs ds-list -0", longest_line >> 20);
            }
            if (contains(text, std::string_view("\0", 1))) {
                fail("not a URL or a path (lines are UTF-8; find -print0 needs ds-list -0)");
            }
            if (contains(text, "\r") && !exists()) {
                fail("its lines end with CR alone; convert them with tr '\\r' '\\n'");
            }
            if (text.empty() || (text.starts_with('#') && !exists())) {
                return std::nullopt;
            }
            if (text.starts_with('{') && !exists()) {
                fail("this is a record already; give it to ds-fetch");
            }
            return url_from_argument(exact || exists() ? text : address_in(text, line.number));
        } catch (const Error& error) {
            log_error(fmt::format("line {}: {}", line.number, error.what()));
            fall_short(Exit::fatal);
            return std::nullopt;
        }
    }

    const Context& context_;
    const Config& config_;
    Output output_;
    Exit exit_ = Exit::done;
};

void list_due(const Context& context, const Config& config, bool follow, Output& output) {
    if (!std::filesystem::exists(context.store.ledger())) {
        require_something_to_crawl(config, context.arguments);
    }
    Ledger ledger(context.store.ledger(), Ledger::IfMissing::create);
    RunLog log(ledger);
    if (log.state().phase == Phase::finished) {
        start_run(log, config, {.arguments = context.arguments});
    } else if (!has_due(log) && wants_summary()) {
        warn("nothing more is due in this run; \"ds-run --finish\" ends it");
    }
    if (follow) {
        follow_tickets(log, config, output);
    } else {
        issue_tickets(log, output);
    }
}

void list_stored(const Context& context, bool with_fields, Lister& lister) {
    const std::vector<Store> stores = context.stores();
    for (const Store& store : stores) {
        Ledger ledger(store.ledger(), Ledger::IfMissing::fail);
        each_stored_record(ledger, with_fields, [&](Record& record) {
            if (stores.size() > 1) {
                JsonWriter(record.unknown.emplace_back(Unknown{"domain"}).json).value(store.domain);
            }
            lister.emit(record);
        });
    }
}

Exit list_tool(const Context& context, const ListOptions& options) {
    require_exclusive({options.due, options.stored}, "--due and --stored");
    require_exclusive({options.stored, !context.arguments.empty()}, "--stored and arguments");
    if ((options.follow && !options.due) || (options.fields && !options.stored)) {
        fail("{}", options.follow ? "--follow needs --due" : "--fields needs --stored");
    }
    const Config config = context.load_config();
    Lister lister(context, config);

    if (options.due) {
        list_due(context, config, options.follow, lister.output());
    } else if (options.stored) {
        list_stored(context, options.fields, lister);
    } else if (context.arguments.empty()) {
        fail("name URLs, files or folders; or - for standard input, --due or --stored");
    } else {
        for (const std::string& argument : context.arguments) {
            if (argument == "-") {
                lister.list_lines(options.null_separated ? '\0' : '\n');
            } else {
                lister.list_argument(argument);
            }
        }
    }
    lister.output().flush();
    return lister.exit();
}

}  // namespace
}  // namespace ds

int main(int argc, char** argv) {
    ds::CommandLine line("ds-list", "[URL|FILE|FOLDER|-]...",
                         "Write a record for each URL or file.");
    ds::ListOptions options;
    line.flag("-0,--null", options.null_separated, "The names on standard input end with NUL");
    line.flag("--due", options.due, "List what is due in the run, with tickets");
    line.flag("--follow", options.follow, "Go on until nothing is due or outstanding");
    line.flag("--stored", options.stored, "List what the ledger knows");
    line.flag("--fields", options.fields, "Include the stored text");
    return line.run(argc, argv,
                    [&](ds::Context& context) { return ds::list_tool(context, options); });
}
