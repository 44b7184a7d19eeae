// Declares the GMime functions that ds calls. The library is loaded when the first mail message is
// parsed.
#pragma once

#include <gmime/gmime.h>

#include "base/lazy.hpp"
#include "base/owner.hpp"

namespace ds::gmime {

#define DS_GMIME(name) DS_LAZY("libgmime-3.0.so.0", g_mime_, name)
DS_GMIME(content_type_get_media_subtype);
DS_GMIME(content_type_get_media_type);
DS_GMIME(data_wrapper_write_to_stream);
DS_GMIME(header_get_name);
DS_GMIME(header_get_raw_value);
DS_GMIME(header_list_get_count);
DS_GMIME(header_list_get_header_at);
DS_GMIME(init);
DS_GMIME(message_get_date);
DS_GMIME(message_get_mime_part);
DS_GMIME(message_part_get_message);
DS_GMIME(message_part_get_type);
DS_GMIME(multipart_get_count);
DS_GMIME(multipart_get_part);
DS_GMIME(multipart_get_prologue);
DS_GMIME(multipart_get_type);
DS_GMIME(object_get_content_type);
DS_GMIME(object_get_content_type_parameter);
DS_GMIME(object_get_header_list);
DS_GMIME(parser_construct_message);
DS_GMIME(parser_construct_part);
DS_GMIME(parser_new_with_stream);
DS_GMIME(part_get_content);
DS_GMIME(part_get_filename);
DS_GMIME(part_get_type);
DS_GMIME(stream_mem_get_byte_array);
DS_GMIME(stream_mem_new);
DS_GMIME(stream_mem_new_with_buffer);
#undef DS_GMIME

// These functions are in GLib and GObject, which are loaded together with GMime.
DS_LAZY("libgmime-3.0.so.0", g_, date_time_to_unix);
DS_LAZY("libgmime-3.0.so.0", g_, object_unref);
DS_LAZY("libgmime-3.0.so.0", g_, type_check_instance_is_a);

template <class Object>
using Owned = Owner<Object, object_unref>;

// Casts the object to `Derived`. Returns null if the object is not of the given type.
template <class Derived>
Derived* as(GMimeObject* object, GType type) {
    const bool fits = type_check_instance_is_a(reinterpret_cast<GTypeInstance*>(object), type) != 0;
    return fits ? reinterpret_cast<Derived*>(object) : nullptr;
}

}  // namespace ds::gmime
