// Declares the libcurl functions that ds calls. The library is loaded at the first call, so a
// pipeline that reads only files never loads it.
#pragma once

#include <curl/curl.h>

#include "base/lazy.hpp"

// These macros only check their arguments, and would hide the functions of the same names.
#undef curl_easy_setopt
#undef curl_easy_getinfo
#undef curl_multi_setopt
#undef curl_share_setopt

namespace ds::curl {

#define DS_CURL(name) DS_LAZY("libcurl.so.4", curl_, name)
DS_CURL(easy_cleanup);
DS_CURL(easy_getinfo);
DS_CURL(easy_init);
DS_CURL(easy_perform);
DS_CURL(easy_recv);
DS_CURL(easy_send);
DS_CURL(easy_setopt);
DS_CURL(easy_strerror);
DS_CURL(multi_add_handle);
DS_CURL(multi_cleanup);
DS_CURL(multi_info_read);
DS_CURL(multi_init);
DS_CURL(multi_perform);
DS_CURL(multi_poll);
DS_CURL(multi_remove_handle);
DS_CURL(multi_setopt);
DS_CURL(multi_strerror);
DS_CURL(share_cleanup);
DS_CURL(share_init);
DS_CURL(share_setopt);
DS_CURL(slist_append);
DS_CURL(slist_free_all);
#undef DS_CURL

}  // namespace ds::curl
