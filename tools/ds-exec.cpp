// ds-exec: add the response for exec: and cgi: URLs.
#include "cli/command_line.hpp"
#include "cli/fetch/fetch_stage.hpp"
#include "source/exec/executor.hpp"

namespace ds {
namespace {

class ExecStage : public FetchStage {
public:
    ExecStage(const Context& context, std::vector<Grant> allowed)
        : FetchStage(context, FetcherKind::exec), executor_(std::move(allowed), emitter()) {}

private:
    void fetch(Record record, const Scope& scope) override {
        executor_.take(std::move(record), scope);
    }
    size_t unfinished() const override { return executor_.unfinished(); }
    void work(int fd) override { executor_.work(fd); }

    Executor executor_;
};

Exit exec_tool(const Context& context, const std::vector<std::string>& allowed) {
    std::vector<Grant> grants(allowed.size());
    std::ranges::transform(allowed, grants.begin(), grant_for);
    return ExecStage(context, std::move(grants)).run();
}

}  // namespace
}  // namespace ds

int main(int argc, char** argv) {
    ds::CommandLine line(
        "ds-exec", "",
        "Run the programs of exec: and cgi: URLs, and add their output to the records.");
    std::vector<std::string> allowed;
    line.list("--allow", "PATH", allowed, "Allow this program, or the programs in this folder");
    return line.run(argc, argv,
                    [&](ds::Context& context) { return ds::exec_tool(context, allowed); });
}
