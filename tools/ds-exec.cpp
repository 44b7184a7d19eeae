#include "cli/tools.hpp"

int main(int argc, char** argv) {
    ds::CommandLine line("ds-exec", "", "Add the response for exec: and cgi: URLs.");
    std::vector<std::string> allowed;
    line.list("--allow", "PATH", allowed, "Let this program, or those in this folder, run");
    return line.run(argc, argv,
                    [&](ds::Context& context) { return ds::exec_tool(context, allowed); });
}
