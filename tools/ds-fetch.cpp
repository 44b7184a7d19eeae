// ds-fetch: add the response to each record.
#include "base/pages.hpp"
#include "cli/command_line.hpp"
#include "cli/fetch/fetch_stage.hpp"
#include "source/fetcher.hpp"

namespace ds {
namespace {

class WebStage : public FetchStage {
public:
    WebStage(const Context& context, bool follow_redirects)
        : FetchStage(context, FetcherKind::fetch),
          fetcher_({context.store, config().connections, follow_redirects}, emitter()) {}

private:
    void fetch(Record record, const Scope& scope) override {
        if (has_stock_stages()) {
            fetcher_.leave_unread();
        }
        fetcher_.take(std::move(record), scope);
    }

    void finish() override {
        FetchStage::finish();
        fetcher_.save_cookies();
    }
    size_t unfinished() const override { return fetcher_.unfinished(); }
    void work(int fd) override { fetcher_.work(fd); }

    Fetcher fetcher_;
};

Exit fetch_tool(const Context& context, bool follow_redirects) {
    give_back_large_blocks();
    return WebStage(context, follow_redirects).run();
}

}  // namespace
}  // namespace ds

int main(int argc, char** argv) {
    ds::CommandLine line("ds-fetch", "",
                         "Download or read each record's URL, and add the response to the record.");
    bool follow = false;
    line.flag("-L,--location", follow, "Follow redirects, and write only the final response");
    return line.run(argc, argv,
                    [&](ds::Context& context) { return ds::fetch_tool(context, follow); });
}
