// Feeds the readers of what ds has stored, apart from segments.
#include <fcntl.h>

#include "base/bytes.hpp"
#include "base/hash.hpp"
#include "config/load.hpp"
#include "dump/restore.hpp"
#include "erasure/erasures.hpp"
#include "index/format/manifest.hpp"
#include "ledger/page_columns.hpp"
#include "ledger/page_details.hpp"
#include "record/document.hpp"
#include "source/web/cookies.hpp"
#include "targets.hpp"
#include "tuning/tuning.hpp"
#include "vectors/vectors.hpp"

namespace ds::fuzz {

void read_stored_settings(std::string_view bytes) {
    PackedVectors::of(bytes);
    const Tuning tuning = unpack_tuning(bytes);
    require(unpack_tuning(pack_tuning(tuning)).pins == tuning.pins, "pins are stored without loss");
}

void read_stored_value(std::string_view bytes) {
    const auto [kind, value] = cut(bytes, '\n');
    if (kind == "manifest") {
        const std::string packed = pack_manifest(unpack_manifest(value));
        require(pack_manifest(unpack_manifest(packed)) == packed,
                "a manifest is stored without loss");
    } else if (kind == "details") {
        Page page;
        unpack_details(value, page);
    } else if (kind == "links") {
        unpack_links(value);
    } else if (kind == "document") {
        Record record;
        unpack_document(value).copy_to(record);
        content_hash(value);
    }
}

void read_erasure_list(std::string_view bytes) {
    const ScratchFolder scratch;
    const Store store{.root = scratch.path()};
    std::filesystem::create_directory(store.folder());
    std::string list = "ds erasures, format 1\n";
    put_fixed(list, hash64(bytes));
    replace_file(store.erasures(), list.append(bytes), Durability::cached);

    const Erasures erasures = Erasures::of(store);
    for (const Erasure& erasure : erasures.all()) {
        require(erasures.covers(erasure.url + "#part"), "an erased file's parts stay out too");
    }
    erasures.covers("http://h/private/a.zip#b.txt");
}

void read_saved_cookies(std::string_view bytes) {
    const ScratchFolder scratch;
    const Path file = scratch.path() / "cookies";
    replace_file(file, bytes, Durability::cached);
    CookieJars jars;
    jars.load(file);

    const SourceSettings settings;
    const Request request{.url = "http://h/", .settings = &settings, .is_start = false};
    CookieJar* jar = jars.jar_for(request, Access(settings));
    require(jar != nullptr, "a site has a jar by default");
    jar->review(request, "lang");
    jars.save(file);
}

void restore_dump(std::string_view bytes) {
    const ScratchFolder scratch;
    const Path dump = scratch.path() / "dump";
    replace_file(dump, bytes, Durability::cached);
    restore(open_file(dump, O_RDONLY).get(),
            {.root = scratch.path() / "store",
             .config_for = [](const Store& /*store*/) { return load_config({}, {}, read_file); }});
}

}  // namespace ds::fuzz
