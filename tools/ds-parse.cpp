#include "cli/tools.hpp"

int main(int argc, char** argv) {
    ds::CommandLine line("ds-parse", "", "Turn each record's body into fields and links.");
    return line.run(argc, argv, ds::parse_tool);
}
