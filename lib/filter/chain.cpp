#include "filter/chain.hpp"

#include "base/utf8.hpp"

namespace ds {
namespace {

std::vector<BuiltIn> all_built_ins() {
    std::vector<BuiltIn> all;
    for (const std::span<const BuiltIn> some :
         {filtering_functions(), source_functions(), content_functions()}) {
        all.insert(all.end(), some.begin(), some.end());
    }
    return all;
}

Function make_built_in(const FilterCall& call, FilterState& state) {
    static const std::vector<BuiltIn> all = all_built_ins();
    const auto found = std::ranges::find(all, call.function, &BuiltIn::name);
    if (found == all.end()) {
        const std::u32string typed = code_points(call.function.substr(0, 64));
        const auto distance = [&](const BuiltIn& other) {
            return edit_distance(typed, code_points(other.name));
        };
        call.where.reject(
            "unknown function \"{}\" (did you mean \"{}\"?); "
            "a function from a plug-in needs a load-modules line",
            call.function, std::ranges::min(all, {}, distance).name);
    }
    CallArguments arguments(call, state);
    if (call.phase < found->first || call.phase > found->last) {
        arguments.reject(
            fmt::format("it cannot be called in {}, only {} {}{}{}", filter_phase_names[call.phase],
                        found->first == found->last ? "in" : "from",
                        filter_phase_names[found->first], found->first == found->last ? "" : " to ",
                        found->first == found->last ? "" : filter_phase_names[found->last]));
    }
    Function function = found->make(arguments);
    arguments.finish();
    state.used.insert(call.function);
    return function;
}

// Describes one of the two filters: the enumerator or the generator.
struct FilterRole {
    std::string_view word;  // the stem in "generation-default" and "generation-filter"
    FilterPhase own;
    FilterPhase foreign;
};

constexpr FilterRole enumerating{"enumerat", FilterPhase::enumerate, FilterPhase::generate};
constexpr FilterRole generating{"generat", FilterPhase::generate, FilterPhase::enumerate};

bool block_has(const RobotConfig& config, const FilterBlock& block, FilterPhase phase) {
    return std::ranges::any_of(config.calls, [&](const FilterCall& call) {
        return call.block == block.name && call.phase == phase;
    });
}

// Returns the name of the <Filter> block for `role`. The block that the configuration chooses comes
// first, then the one with the default name, then one whose name or phases suit the role.
std::string choose_block(const RobotConfig& config, const FilterBlock& chosen,
                         const FilterRole& role, const FilterRole& other) {
    if (!chosen.name.empty() &&
        std::ranges::count(config.blocks, chosen.name, &FilterBlock::name) == 0) {
        chosen.where.reject("there is no <Filter name=\"{}\">", chosen.name);
    }
    std::string wanted =
        chosen.name.empty() ? fmt::format("{}ion-default", role.word) : chosen.name;
    if (std::ranges::count(config.blocks, wanted, &FilterBlock::name) > 0) {
        return wanted;
    }

    std::string found;
    for (const FilterBlock& block : config.blocks) {
        const auto suits = [&](const FilterRole& one) {
            return starts_with_nocase(block.name, one.word.substr(0, 3)) ||
                   find_nocase(block.name, one.word) != std::string::npos ||
                   block_has(config, block, one.own);
        };
        if (!suits(role) && (suits(other) || config.blocks.size() > 1)) {
            continue;
        }
        if (!std::exchange(found, block.name).empty()) {
            block.where.reject(
                "two <Filter> blocks could be the {0}or; choose one with \"{0}ion-filter NAME\"",
                role.word);
        }
    }
    return found;
}

class ChainMaker {
public:
    ChainMaker(const RobotConfig& config, const Plugins& plugins, const FilterState& state,
               Chains& chains)
        : config_(config), plugins_(plugins), state_(state), chains_(chains) {}

    Chain make(const std::string& block, std::optional<FilterPhase> foreign) {
        std::vector<const FilterCall*> calls;
        for (const FilterCall& call : config_.calls) {
            if (call.phase == foreign && !call.block.empty() && call.block == block) {
                call.where.reject(
                    "{} cannot stand in the filter \"{}\"; Enumerate belongs in the "
                    "enumerator, and Generate in the generator",
                    filter_phase_names[call.phase], block);
            }
            if ((call.block.empty() || call.block == block) && call.phase != foreign &&
                call.function != "load-modules") {
                calls.push_back(&call);
            }
        }
        std::ranges::stable_sort(calls, {}, &FilterCall::phase);

        FilterState state = state_;
        Chain chain{block};
        for (const FilterCall* call : calls) {
            const bool plugin = plugins_.has(call->function);
            chain.links.push_back(
                {call, plugin ? plugins_.function_for(*call, block) : make_built_in(*call, state)});
            state.after_plugin |= plugin;
        }
        std::ranges::move(state.warnings, std::back_inserter(chains_.warnings));
        return chain;
    }

private:
    const RobotConfig& config_;
    const Plugins& plugins_;
    const FilterState& state_;
    Chains& chains_;
};

}  // namespace

Chains make_chains(const RobotConfig& config, const Plugins& plugins, const FilterState& state) {
    const std::string enumerator = choose_block(config, config.enumerator, enumerating, generating);
    const std::string generator = choose_block(config, config.generator, generating, enumerating);
    Chains chains;
    ChainMaker maker(config, plugins, state, chains);
    if (enumerator == generator) {
        chains.generator = maker.make(generator, std::nullopt);
    } else {
        chains.enumerator = maker.make(enumerator, enumerating.foreign);
        chains.generator = maker.make(generator, generating.foreign);
    }

    for (const FilterBlock& block : config.blocks) {
        if (block.name != enumerator && block.name != generator) {
            maker.make(block.name, std::nullopt);
            chains.warnings.push_back(
                fmt::format("{}: the filter \"{}\" is not used; enumeration-filter and "
                            "generation-filter choose which two filters are used",
                            block.where.text(), block.name));
        }
    }
    return chains;
}

}  // namespace ds
