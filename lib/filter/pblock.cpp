// Implements the parameter blocks of robotapi.h. All memory comes from malloc(), because plug-ins
// may free() the strings.
#include <cstdlib>
#include <cstring>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "config/lexer.hpp"
#include "filter/robotapi.h"

namespace {

template <class Value>
Value* allocate() {
    auto* value = static_cast<Value*>(std::malloc(sizeof(Value)));
    if (value == nullptr) {
        std::abort();
    }
    return new (value) Value{};
}

struct Bucket {
    libcs_pb_entry* first;
};

// Returns the link that points to the named entry, or the null link at the end of the list. A
// block's hash table has only one bucket.
libcs_pb_entry** link_to(const char* name, const libcs_pblock& block) {
    libcs_pb_entry** link = block.ht;
    while (*link != nullptr && !ds::equals_nocase((*link)->param->name, name)) {
        link = &(*link)->next;
    }
    return link;
}

}  // namespace

libcs_pb_param* libcs_param_create(const char* name, const char* value) {
    auto* param = allocate<libcs_pb_param>();
    param->name = strdup(name == nullptr ? "" : name);
    param->value = strdup(value == nullptr ? "" : value);
    return param;
}

int libcs_param_free(libcs_pb_param* param) {
    if (param == nullptr) {
        return 0;
    }
    std::free(param->name);
    std::free(param->value);
    std::free(param);
    return 1;
}

libcs_pblock* libcs_pblock_create(int /*size*/) {
    auto* block = allocate<libcs_pblock>();
    *block = {1, &allocate<Bucket>()->first};
    return block;
}

void libcs_pblock_free(libcs_pblock* pb) {
    if (pb == nullptr) {
        return;
    }
    while (*pb->ht != nullptr) {
        libcs_param_free(libcs_pblock_remove((*pb->ht)->param->name, pb));
    }
    std::free(pb->ht);
    std::free(pb);
}

libcs_pb_param* libcs_pblock_find(const char* name, const libcs_pblock* pb) {
    const libcs_pb_entry* entry = name == nullptr || pb == nullptr ? nullptr : *link_to(name, *pb);
    return entry == nullptr ? nullptr : entry->param;
}

char* libcs_pblock_findval(const char* name, const libcs_pblock* pb) {
    const libcs_pb_param* param = libcs_pblock_find(name, pb);
    return param == nullptr ? nullptr : param->value;
}

libcs_pb_param* libcs_pblock_remove(const char* name, libcs_pblock* pb) {
    libcs_pb_param* param = libcs_pblock_find(name, pb);
    if (param != nullptr) {
        libcs_pb_entry** link = link_to(name, *pb);
        std::free(std::exchange(*link, (*link)->next));
    }
    return param;
}

// The new entry hides an earlier one of the same name. The earlier entry is not freed, because the
// plug-in may still hold its value.
void libcs_pblock_pinsert(libcs_pb_param* param, libcs_pblock* pb) {
    auto* entry = allocate<libcs_pb_entry>();
    *entry = {param, *pb->ht};
    *pb->ht = entry;
}

libcs_pb_param* libcs_pblock_nvinsert(const char* name, const char* value, libcs_pblock* pb) {
    libcs_pb_param* param = libcs_param_create(name, value);
    libcs_pblock_pinsert(param, pb);
    return param;
}

libcs_pb_param* libcs_pblock_nninsert(const char* name, int value, libcs_pblock* pb) {
    return libcs_pblock_nvinsert(name, std::to_string(value).c_str(), pb);
}

int libcs_pblock_str2pblock(const char* text, libcs_pblock* pb) {
    try {
        int count = 0;
        for (const std::string& word : ds::split_parameters(text, {})) {
            const bool named = ds::contains(word, "=");
            const auto [name, value] = ds::cut(word, '=');
            ++count;
            libcs_pblock_nvinsert((named ? std::string(name) : std::to_string(count)).c_str(),
                                  std::string(named ? value : word).c_str(), pb);
        }
        return count;
    } catch (const ds::Error&) {
        return -1;
    }
}

char* libcs_pblock_pblock2str(const libcs_pblock* pb, char* text) {
    std::string all = text == nullptr ? "" : text;
    std::free(text);
    for (const libcs_pb_entry* entry = *pb->ht; entry != nullptr; entry = entry->next) {
        all += fmt::format("{}{}=\"{}\"", all.empty() ? "" : " ", entry->param->name,
                           ds::replaced(entry->param->value, "\"", "\\\""));
    }
    return strdup(all.c_str());
}
