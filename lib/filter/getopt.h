/* The Sun ONE robot declares its own getopt() in a header of this name. ds uses the C library's. */
#ifndef DS_LIBCS_GETOPT_H
#define DS_LIBCS_GETOPT_H

#include <getopt.h>
#include <robotapi.h>

#endif
