// Parses the options that all tools share, and turns a tool's exceptions into exit codes.
#pragma once

#include <functional>
#include <memory>

#include "base/store.hpp"
#include "config/config.hpp"

namespace ds {

// The values of the common options and of the environment variables.
struct Context {
    Store store;
    std::vector<Path> roots;  // every -d of a tool that searches; `store` uses the first
    Path config_file;
    std::vector<std::string> overrides;
    std::vector<std::string> arguments;
    std::vector<std::string> domains;  // as named by the user; `store` uses the first
    bool within_run = false;           // true in a stage that ds-run started
    bool dry_run = false;

    // Loads the configuration and prints its warnings, unless ds-run has printed them already.
    Config load_config() const;
    Config config_of(const Store& other) const;

    // Returns the domains that the user named, or all of the store's domains if none was named.
    std::vector<Store> stores() const;
};

class CommandLine {
public:
    // `arguments` is the usage line's text for the arguments. It is empty if the tool takes none.
    CommandLine(const std::string& tool, const std::string& arguments, const std::string& summary);
    CommandLine(const CommandLine&) = delete;
    CommandLine& operator=(const CommandLine&) = delete;
    ~CommandLine();

    // `names` has the form "-n,--count". The targets must outlive run().
    void flag(const std::string& names, bool& target, const std::string& help);
    void option(const std::string& names, const std::string& value, std::string& target,
                const std::string& help);
    // Adds an option that may be repeated.
    void list(const std::string& names, const std::string& value, std::vector<std::string>& target,
              const std::string& help);
    void number(const std::string& names, std::optional<size_t>& target, const std::string& help);

    void allow_several_domains();
    // Allows -d to be repeated, and to be the address of an index.
    void allow_index_addresses();

    // Parses the command line, calls `body`, and returns the exit code.
    int run(int argc, char** argv, const std::function<Exit(Context&)>& body);

private:
    struct Parser;
    std::unique_ptr<Parser> parser_;
};

// Reads the value of --shard.
Shard shard_from(const std::string& option);

// Returns true if the value of --lost is "skip". Throws unless it is "skip" or "fail".
bool skips_lost(std::string_view value);

// Throws if more than one of the flags is set.
void require_exclusive(std::initializer_list<bool> flags, std::string_view names);

}  // namespace ds
