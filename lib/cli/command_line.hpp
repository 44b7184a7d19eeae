// The options that all tools share, and the frame that turns failures into exit codes.
#pragma once

#include <functional>
#include <memory>

#include "base/store.hpp"
#include "config/config.hpp"

namespace ds {

// What the common options and the environment say.
struct Context {
    Store store;
    std::vector<Path> roots;  // all that -d names, where a tool searches; the store has the first
    Path config_file;
    std::vector<std::string> overrides;
    std::vector<std::string> arguments;
    std::vector<std::string> domains;  // those that were named; the store has the first
    bool within_run = false;           // as a stage that ds-run started
    bool dry_run = false;

    // Prints the configuration's warnings, unless ds-run has done so.
    Config load_config() const;
    Config config_of(const Store& other) const;

    // The domains that were named, or else all that the store has.
    std::vector<Store> stores() const;
};

class CommandLine {
public:
    // `arguments` is how the usage line shows them; empty if the tool takes none.
    CommandLine(const std::string& tool, const std::string& arguments, const std::string& summary);
    CommandLine(const CommandLine&) = delete;
    CommandLine& operator=(const CommandLine&) = delete;
    ~CommandLine();

    // `names` is such as "-n,--count". The targets must outlive run().
    void flag(const std::string& names, bool& target, const std::string& help);
    void option(const std::string& names, const std::string& value, std::string& target,
                const std::string& help);
    // It may be repeated.
    void list(const std::string& names, const std::string& value, std::vector<std::string>& target,
              const std::string& help);
    void number(const std::string& names, std::optional<size_t>& target, const std::string& help);

    void allow_several_domains();
    // Then -d may be repeated, and may be the address of an index.
    void allow_index_addresses();

    // Gives the exit code.
    int run(int argc, char** argv, const std::function<Exit(Context&)>& body);

private:
    struct Parser;
    std::unique_ptr<Parser> parser_;
};

// Reads the value of --shard.
Shard shard_from(const std::string& option);

// Reads the value of --lost.
bool skips_lost(std::string_view value);

// Throws unless at most one of the flags is set.
void require_exclusive(std::initializer_list<bool> flags, std::string_view names);

}  // namespace ds
