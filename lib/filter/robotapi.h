/* Declares the types and functions that a plug-in of ds-filter can use. See ds-plugin(3).
 *
 * This is ANSI C, and C++ may include it too. Later releases only add to it, and add members only
 * at the ends of structures. */
#ifndef DS_ROBOTAPI_H
#define DS_ROBOTAPI_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A plug-in function returns one of these codes. */
#define REQ_PROCEED 0     /* it did its work */
#define REQ_ABORTED (-1)  /* it failed: the stored document stays as it is */
#define REQ_NOACTION (-2) /* it had nothing to do */
#define REQ_EXIT (-3)     /* end the session */
#define REQ_RESTART (-4)  /* take this resource through the filter again */
#define REQ_DENY (-5)     /* this filter denies the resource */

typedef struct {
    char *name, *value;
} libcs_pb_param;

struct libcs_pb_entry {
    libcs_pb_param* param;
    struct libcs_pb_entry* next;
};

/* A parameter block holds names and their values. Names are compared without regard to case. */
typedef struct {
    int hsize;
    struct libcs_pb_entry** ht;
} libcs_pblock;

typedef libcs_pblock pblock;

/* A resource description: the sections that will be indexed. */
typedef struct SOIF SOIF;

typedef struct {
    const char* name; /* of the <Filter> block; empty for directives outside any block */
} CSFilter;

typedef struct {
    char* url;
    SOIF* rd;
    libcs_pblock* sources;
} CSResource;

/* In Setup and Shutdown, csr is NULL. */
typedef int (*RobotAPIFn)(libcs_pblock* pb, CSFilter* csf, CSResource* csr);

libcs_pb_param* libcs_param_create(const char* name, const char* value);
int libcs_param_free(libcs_pb_param* param);

libcs_pblock* libcs_pblock_create(int size);
void libcs_pblock_free(libcs_pblock* pb);
libcs_pb_param* libcs_pblock_find(const char* name, const libcs_pblock* pb);
char* libcs_pblock_findval(const char* name, const libcs_pblock* pb);
libcs_pb_param* libcs_pblock_remove(const char* name, libcs_pblock* pb);
void libcs_pblock_pinsert(libcs_pb_param* param, libcs_pblock* pb);
libcs_pb_param* libcs_pblock_nvinsert(const char* name, const char* value, libcs_pblock* pb);
libcs_pb_param* libcs_pblock_nninsert(const char* name, int value, libcs_pblock* pb);
int libcs_pblock_str2pblock(const char* text, libcs_pblock* pb);
char* libcs_pblock_pblock2str(const libcs_pblock* pb, char* text);

const char* SOIF_Findval(const SOIF* rd, const char* name);
const char* SOIF_FindvalMV(const SOIF* rd, const char* name, int index);
int SOIF_Insert(SOIF* rd, const char* name, const char* value, size_t size);
int SOIF_InsertStr(SOIF* rd, const char* name, const char* value);
int SOIF_Replace(SOIF* rd, const char* name, const char* value, size_t size);
int SOIF_ReplaceStr(SOIF* rd, const char* name, const char* value);
int SOIF_Remove(SOIF* rd, const char* name);

/* Put the format and its arguments in parentheses: cslog_error(1, 1, ("bad %s\n", name)). */
#define cslog_error(unused, level, message) (cslog_wants(level) ? cslog_printf message : (void)0)

/* Returns a copy of the text as a single line. The caller must free() the copy. */
char* cslog_linestr(const char* text);

int cslog_wants(int level);
void cslog_printf(const char* format, ...);

#ifdef __cplusplus
}
#endif

#endif
