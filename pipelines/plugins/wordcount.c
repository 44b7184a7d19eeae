/* Data fn=wordcount dst=NAME: puts the number of words of the text into the attribute NAME. */
#include <ctype.h>
#include <robotapi.h>
#include <stdio.h>

int wordcount(libcs_pblock* pb, CSFilter* csf, CSResource* csr) {
    const char* dst = libcs_pblock_findval("dst", pb);
    const char* text = csr == NULL ? NULL : SOIF_Findval(csr->rd, "body");
    unsigned long words = 0;
    char number[24];
    (void)csf;

    if (dst == NULL) {
        cslog_error(1, 1, ("fn=wordcount needs dst=\n"));
        return REQ_ABORTED;
    }
    if (text == NULL) {
        return REQ_NOACTION;
    }
    for (; *text != '\0'; ++text) {
        words += !isspace((unsigned char)text[0]) &&
                 (text[1] == '\0' || isspace((unsigned char)text[1]));
    }
    sprintf(number, "%lu", words);
    SOIF_ReplaceStr(csr->rd, dst, number);
    return REQ_PROCEED;
}
