# Builds the example plug-ins against an installed ds. Copy this folder to write your own.
CFLAGS ?= -O2 -ansi -pedantic -Wall -Wextra

all: wordcount.so copy_mv.so

%.so: %.c
	$(CC) $(CFLAGS) -o $@ $< $$(pkg-config --cflags --libs ds-robotapi)

clean:
	rm -f *.so

.PHONY: all clean
