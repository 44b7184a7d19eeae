#include "filter/robot.hpp"

namespace ds {
namespace {

constexpr size_t most_restarts = 8;

// These prefixes mark the filters' state in a record's metadata, which carries it across the fetch.
constexpr std::string_view enumerator_prefix = "enumerator:";
constexpr std::string_view generator_prefix = "generator:";
constexpr std::string_view attribute_prefix = "rd:";

void put_fields(Fields fields, std::string_view prefix, Fields& metadata) {
    for (Field& field : fields) {
        field.name.insert(0, prefix);
        metadata.push_back(std::move(field));
    }
}

Fields fields_under(std::string_view prefix, const Fields& metadata) {
    Fields fields;
    for (const Field& field : metadata) {
        if (field.name.starts_with(prefix)) {
            fields.push_back({field.name.substr(prefix.size()), field.values});
        }
    }
    return fields;
}

bool is_fetched(const Record& record) {
    return record.status || record.body || record.fields;
}

Reason denial_by(const FilterCall& call) {
    std::string line = fmt::format("{} fn={}", filter_phase_names[call.phase], call.function);
    for (const auto& [name, value] : call.parameters) {
        line += fmt::format(" {}={}", name, value);
    }
    return because(call.phase == FilterPhase::metadata ? code::rule : code::content,
                   fmt::format("denied by \"{}\"", line), call.where.text());
}

// Is thrown to stop the filtering of a record at once.
struct Interruption : std::exception {
    Interruption(Answer given, Reason why) : answer(given), reason(std::move(why)) {}

    Answer answer;
    Reason reason;
};

}  // namespace

class Robot::Passage {
public:
    Passage(Robot& robot, Record& record)
        : robot_(robot),
          record_(record),
          generator_{robot.chains_.generator, resource_for(robot, record)},
          enumerator_{
              robot.chains_.enumerator ? *robot.chains_.enumerator : robot.chains_.generator,
              resource_for(robot, record)} {}

    Judgement run() {
        const bool fetched = is_fetched(record_);
        const bool resumed = record_.metadata.has_value();
        resumed ? resume() : in_both(FilterPhase::metadata);
        if (!fetched) {
            return suspend();
        }

        if (record_.op == Op::put) {
            in_both(FilterPhase::data);
            enumerate();
            in_one(generator_, FilterPhase::generate);
        }
        const Judgement judgement = conclude();
        return judgement == Judgement::untouched && resumed ? Judgement::changed : judgement;
    }

private:
    struct Filter {
        const Chain& chain;
        Resource resource;
        std::optional<Reason> denial;
    };

    static Resource resource_for(const Robot& robot, Record& record) {
        const Chains& chains = robot.chains_;
        return {record, chains.enumerator ? chains.enumerator->name : chains.generator.name,
                chains.generator.name};
    }

    bool is_shared() const { return &enumerator_.chain == &generator_.chain; }

    void in_one(Filter& filter, FilterPhase phase) {
        for (const ChainLink& link : filter.chain.links) {
            if (link.call->phase != phase || filter.denial) {
                continue;
            }
            const Answer answer = call(link, filter.resource);
            if (answer == Answer::deny) {
                filter.denial = denial_by(*link.call);
            } else if (answer != Answer::proceed) {
                throw Interruption(answer,
                                   because(code::plugin, fmt::format("{} gave up on this document",
                                                                     robot_.describe(*link.call))));
            }
        }
    }

    Answer call(const ChainLink& link, Resource& resource) {
        try {
            return robot_.call(link, &resource);
        } catch (const Error& error) {
            throw Interruption(Answer::abort,
                               because(code::plugin, error.what(), link.call->where.text()));
        }
    }

    void in_both(FilterPhase phase) {
        const bool was_denied = generator_.denial.has_value();
        in_one(generator_, phase);
        if (!is_shared()) {
            return in_one(enumerator_, phase);
        }
        enumerator_.resource.assigned() = generator_.resource.assigned();
        enumerator_.denial = was_denied ? enumerator_.denial : generator_.denial;
    }

    // If the filter has enumerate-urls functions, links are followed only if one of them applies.
    void enumerate() {
        in_one(enumerator_, FilterPhase::enumerate);
        const auto enumerates = [](const ChainLink& link) {
            return link.call->function.starts_with("enumerate-urls");
        };
        unfollowed_ = !enumerator_.resource.enumerated &&
                      std::ranges::any_of(enumerator_.chain.links, enumerates);
    }

    Judgement suspend() {
        if (generator_.denial && enumerator_.denial) {
            return conclude();
        }
        if (!generator_.chain.has(FilterPhase::metadata) &&
            !enumerator_.chain.has(FilterPhase::metadata)) {
            return Judgement::untouched;
        }
        record_.follow = record_.follow && !enumerator_.denial;
        Fields& metadata = record_.metadata.emplace();
        put_fields(std::move(enumerator_.resource.assigned()), enumerator_prefix, metadata);
        put_fields(std::move(generator_.resource.assigned()), generator_prefix, metadata);
        put_fields(generator_.resource.take_description().value_or(Fields()), attribute_prefix,
                   metadata);
        carry_denial(metadata, carried::not_indexed, generator_.denial);
        carry_denial(metadata, carried::not_followed, enumerator_.denial);
        return Judgement::changed;
    }

    void resume() {
        const Fields& metadata = *record_.metadata;
        enumerator_.resource.assigned() = fields_under(enumerator_prefix, metadata);
        generator_.resource.assigned() = fields_under(generator_prefix, metadata);
        for (Field& field : fields_under(attribute_prefix, metadata)) {
            generator_.resource.set_attribute(field.name, std::move(field.values));
        }
        generator_.denial = carried_denial(metadata, carried::not_indexed);
        enumerator_.denial = carried_denial(metadata, carried::not_followed);
    }

    Judgement conclude() {
        record_.metadata.reset();
        bool changed = enumerator_.resource.has_new_links();
        if (record_.follow &&
            (enumerator_.denial || (unfollowed_ && record_.links && !record_.links->empty()))) {
            record_.follow = false;
            changed = true;
        }
        if (generator_.denial && (record_.op == Op::put || enumerator_.denial)) {
            // The outcome of filter-by-max and filter-by-md5 depends on the order of the records.
            // Drop the validators, so that the next run fetches and judges this record again.
            if (contains(generator_.denial->message, "fn=filter-by-m")) {
                record_.etag.clear();
                record_.modified.reset();
            }
            record_.give_up(Op::remove, *generator_.denial);
            return enumerator_.denial ? Judgement::denied : Judgement::changed;
        }
        if (enumerator_.denial) {
            record_.warnings.push_back("its links are not followed: " + enumerator_.denial->text());
        }
        if (auto fields = generator_.resource.take_description(); fields && record_.op == Op::put) {
            if (!first_value(record_.fields.value_or(Fields()), "body")
                     .starts_with(first_value(*fields, "body"))) {
                record_.anchors.clear();
                record_.blocks.clear();
            }
            record_.fields = std::move(fields);
            changed = true;
        }
        return changed || enumerator_.denial ? Judgement::changed : Judgement::untouched;
    }

    Robot& robot_;
    Record& record_;
    Filter generator_;
    Filter enumerator_;
    bool unfollowed_ = false;
};

Robot::Robot(const Config& config, LoadRules load_rules)
    : plugins_(config.robot),
      chains_(
          make_chains(config.robot, plugins_,
                      {.load_rules = std::move(load_rules), .time_limit = config.parser_timeout})),
      has_metadata_plugin_(std::ranges::any_of(config.robot.calls, [&](const FilterCall& call) {
          return call.phase == FilterPhase::metadata && plugins_.has(call.function);
      })) {}

bool Robot::needs_plugins(const Record& record) const {
    return has_plugins() && (has_metadata_plugin_ || is_fetched(record));
}

std::string Robot::describe(const FilterCall& call) const {
    return plugins_.has(call.function)
               ? fmt::format("the plug-in {} of {} ({})", call.function,
                             plugins_.library_of(call.function).string(), call.where.text())
               : fmt::format("{} ({})", call.function, call.where.text());
}

Answer Robot::call(const ChainLink& link, Resource* resource) {
    // current_ stays set after the call, because damage by a plug-in may cause a crash only later.
    if (current_ != nullptr && plugins_.has(link.call->function)) {
        *current_ = link.call;
    }
    return link.function(resource);
}

// A directive outside any <Filter> block is in both chains, but is called only once.
void Robot::call_all(std::initializer_list<FilterPhase> phases) {
    for (const FilterPhase phase : phases) {
        for (const Chain* chain :
             {chains_.enumerator ? &*chains_.enumerator : nullptr, &chains_.generator}) {
            for (const ChainLink& link :
                 chain == nullptr ? std::span<const ChainLink>() : chain->links) {
                const bool repeated =
                    chains_.enumerator && chain == &chains_.generator && link.call->block.empty();
                if (link.call->phase == phase && !repeated &&
                    call(link, nullptr) != Answer::proceed) {
                    fail("{} failed in {}", describe(*link.call), filter_phase_names[phase]);
                }
            }
        }
    }
}

void Robot::set_up() {
    plugins_.load();
    call_all({FilterPhase::init, FilterPhase::setup});
}

void Robot::shut_down() {
    call_all({FilterPhase::shutdown});
}

Judgement Robot::judge(Record& record) {
    for (size_t restarts = 0;; ++restarts) {
        try {
            return Passage(*this, record).run();
        } catch (const Interruption& stop) {
            if (stop.answer != Answer::restart || restarts == most_restarts) {
                record.metadata.reset();
                record.give_up(Op::keep, stop.reason);
                return stop.answer == Answer::exit ? Judgement::exit : Judgement::changed;
            }
        }
    }
}

}  // namespace ds
