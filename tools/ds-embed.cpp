// ds-embed: add the vectors of their passages to records.
#include "cli/embed/embed_stage.hpp"

int main(int argc, char** argv) {
    ds::CommandLine line("ds-embed", "", "Add the vectors of their passages to records.");
    return line.run(argc, argv, ds::embed_records);
}
