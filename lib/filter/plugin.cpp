#include "filter/plugin.hpp"

#include <dlfcn.h>

#include <cstdarg>
#include <cstring>
#include <list>

#include "base/log.hpp"
#include "base/owner.hpp"
#include "base/utf8.hpp"
#include "filter/logs.hpp"

struct SOIF {
    ds::Resource& resource;
    // Copies of the values given to the plug-in, so that its pointers stay valid while it makes
    // changes.
    mutable std::list<std::string> lent;
};

namespace ds {
namespace {

using OwnedPblock = Owner<libcs_pblock, libcs_pblock_free>;

// These settings are global, because robotapi.h passes no context to cslog_error().
size_t plugin_log_level = 1;
Path plugin_log_file;

// Takes over the plug-in's changes to the sources. A value that a plug-in assigns is meant to be
// searchable, so it also becomes an attribute.
void take_sources(const libcs_pblock& block, const Fields& before, Resource& resource) {
    for (const libcs_pb_entry* entry = *block.ht; entry != nullptr; entry = entry->next) {
        const std::string name = valid_utf8(lowered(entry->param->name));
        const std::string value = valid_utf8(entry->param->value);
        const bool is_new =
            find_field(before, name) == nullptr || first_value(before, name) != value;
        if (is_new && libcs_pblock_find(entry->param->name, &block) == entry->param) {
            resource.assign(name, value);
            if (!phase_of_source(name)) {
                resource.set_attribute(name, {value});
            }
        }
    }
    for (const Field& source : before) {
        if (libcs_pblock_find(source.name.c_str(), &block) == nullptr) {
            resource.assign(source.name, std::nullopt);
        }
    }
}

int call_on(RobotAPIFn function, libcs_pblock* parameters, CSFilter* filter, Resource& resource) {
    const Fields before = resource.plain_sources();
    const OwnedPblock sources(libcs_pblock_create(1));
    for (const Field& source : before) {
        libcs_pblock_nvinsert(source.name.c_str(), source.values.front().c_str(), sources.get());
    }
    std::string url = resource.record().url;
    SOIF description{resource};
    CSResource given{url.data(), &description, sources.get()};

    const int code = function(parameters, filter, &given);
    take_sources(*sources, before, resource);
    return code;
}

Answer answer_for(int code) {
    switch (code) {
    case REQ_PROCEED:
    case REQ_NOACTION:
        return Answer::proceed;
    case REQ_DENY:
        return Answer::deny;
    case REQ_EXIT:
        return Answer::exit;
    case REQ_RESTART:
        return Answer::restart;
    case REQ_ABORTED:
        return Answer::abort;
    default:
        fail("a plug-in returned {}, which is none of the REQ_ codes", code);
    }
}

}  // namespace

Plugins::Plugins(const RobotConfig& config) : log_level_(config.log_level) {
    for (const FilterCall& call : config.calls) {
        if (call.function != "load-modules") {
            continue;
        }
        FilterState unused;
        CallArguments arguments(call, unused);
        if (call.phase > FilterPhase::setup) {
            arguments.reject("it belongs in an Init line");
        }
        const Path library = call.folder / arguments.required("shlib");
        const std::string functions = arguments.required("funcs");
        arguments.finish();
        for (const std::string_view name : split(functions, ", \t")) {
            modules_[std::string(name)] = {library.lexically_normal(), call.where};
        }
    }
}

void Plugins::load() {
    plugin_log_file = log_file_;
    plugin_log_level = log_level_;
    for (auto& [name, module] : modules_) {
        auto* library = dlopen(module.library.c_str(), RTLD_NOW);
        if (library == nullptr) {
            module.where.reject("cannot load {}", dlerror());
        }
        module.function =
            reinterpret_cast<RobotAPIFn>(dlsym(library, replaced(name, "-", "_").c_str()));
        if (module.function == nullptr) {
            module.where.reject("{} has no function {} (in C++ it needs extern \"C\")",
                                module.library.string(), name);
        }
    }
}

// The parameter block lives as long as the function, so a plug-in can keep state in it between
// calls.
Function Plugins::function_for(const FilterCall& call, const std::string& filter) const {
    const std::shared_ptr<libcs_pblock> parameters = OwnedPblock(libcs_pblock_create(1));
    libcs_pblock_nvinsert("fn", call.function.c_str(), parameters.get());
    for (const auto& [name, value] : call.parameters) {
        libcs_pblock_nvinsert(name.c_str(), value.c_str(), parameters.get());
    }
    return [&module = modules_.at(call.function), parameters, filter](Resource* resource) {
        CSFilter given{filter.c_str()};
        return answer_for(resource == nullptr
                              ? module.function(parameters.get(), &given, nullptr)
                              : call_on(module.function, parameters.get(), &given, *resource));
    };
}

}  // namespace ds

const char* SOIF_FindvalMV(const SOIF* rd, const char* name, int index) {
    const ds::Field* field =
        rd == nullptr || name == nullptr ? nullptr : rd->resource.attribute(ds::lowered(name));
    const bool present = field != nullptr && index >= 0 && index < std::ssize(field->values);
    return present ? rd->lent.emplace_back(field->values[static_cast<size_t>(index)]).c_str()
                   : nullptr;
}

const char* SOIF_Findval(const SOIF* rd, const char* name) {
    return SOIF_FindvalMV(rd, name, 0);
}

int SOIF_Insert(SOIF* rd, const char* name, const char* value, size_t size) {
    if (rd == nullptr || name == nullptr || *name == '\0' || value == nullptr) {
        return -1;
    }
    ds::add_value(rd->resource.edit_description(), ds::valid_utf8(ds::lowered(name)),
                  ds::valid_utf8({value, size}));
    return 0;
}

int SOIF_InsertStr(SOIF* rd, const char* name, const char* value) {
    return SOIF_Insert(rd, name, value, value == nullptr ? 0 : std::strlen(value));
}

int SOIF_Replace(SOIF* rd, const char* name, const char* value, size_t size) {
    if (value != nullptr) {
        SOIF_Remove(rd, name);
    }
    return SOIF_Insert(rd, name, value, size);
}

int SOIF_ReplaceStr(SOIF* rd, const char* name, const char* value) {
    return SOIF_Replace(rd, name, value, value == nullptr ? 0 : std::strlen(value));
}

int SOIF_Remove(SOIF* rd, const char* name) {
    const ds::Field* field =
        rd == nullptr || name == nullptr ? nullptr : rd->resource.attribute(ds::lowered(name));
    if (field == nullptr) {
        return -1;
    }
    rd->resource.set_attribute(std::string(field->name), {});
    return 0;
}

char* cslog_linestr(const char* text) {
    std::string line;
    for (const std::string_view part : ds::split(text == nullptr ? "" : text, "\r\n")) {
        line.append(line.empty() ? "" : " ").append(part);
    }
    return strdup(line.c_str());
}

int cslog_wants(int level) {
    return level <= static_cast<int>(ds::plugin_log_level) ? 1 : 0;
}

void cslog_printf(const char* format, ...) {
    std::array<char, 4096> text{};
    va_list arguments;
    va_start(arguments, format);
    std::ignore = std::vsnprintf(text.data(), text.size(), format, arguments);
    va_end(arguments);
    const std::string message = fmt::format("ERROR: {}", ds::trim(text.data()));
    ds::log_error(fmt::format("[{}] {}", ds::format_rfc3339(ds::now()), message));
    if (!ds::plugin_log_file.empty()) {
        ds::append_to_log(ds::plugin_log_file, message);
    }
}
