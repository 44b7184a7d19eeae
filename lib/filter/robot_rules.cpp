#include "filter/robot_rules.hpp"

#include "config/load.hpp"
#include "scope/scope.hpp"

namespace ds {
namespace {

struct OwnedScope {
    explicit OwnedScope(Config given) : config(std::move(given)), scope(config) {}

    Config config;
    Scope scope;
};

}  // namespace

Robot::LoadRules rules_loader(const Config& config) {
    return [&config](const Path& file) -> UrlRules {
        const auto owned =
            std::make_shared<OwnedScope>(file.empty() ? config : load_config(file, {}, read_file));
        // Without a file, check only the rules. ds-filter has already applied the configuration's
        // own scope, which the arguments of a run may widen.
        return [owned, scoped = !file.empty()](std::string_view url) {
            const Verdict verdict =
                scoped ? owned->scope.judge(url) : owned->scope.judge_by_filters(url, nullptr);
            return verdict.method == Method::disallow ? verdict.reason : std::nullopt;
        };
    };
}

}  // namespace ds
