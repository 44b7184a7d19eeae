/* Generate fn=copy_mv src=A dst=B: adds each value of the attribute or META name A to those of B.
 */
#include <robotapi.h>

int copy_mv(libcs_pblock* pb, CSFilter* csf, CSResource* csr) {
    const char* src = libcs_pblock_findval("src", pb);
    const char* dst = libcs_pblock_findval("dst", pb);
    int count = 0;
    int i;
    (void)csf;

    if (src == NULL || dst == NULL || csr == NULL) {
        cslog_error(1, 1, ("fn=copy_mv needs src=, dst= and a resource\n"));
        return REQ_ABORTED;
    }
    while (SOIF_FindvalMV(csr->rd, src, count) != NULL) {
        ++count;
    }
    for (i = 0; i < count; ++i) {
        SOIF_InsertStr(csr->rd, dst, SOIF_FindvalMV(csr->rd, src, i));
    }
    return count > 0 ? REQ_PROCEED : REQ_NOACTION;
}
