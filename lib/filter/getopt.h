/* The Sun ONE robot has a getopt() of its own under this name. Here it is the C library's. */
#ifndef DS_LIBCS_GETOPT_H
#define DS_LIBCS_GETOPT_H

#include <getopt.h>
#include <robotapi.h>

#endif
