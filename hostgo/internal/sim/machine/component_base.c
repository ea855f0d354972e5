// Compiles the base component as one unit. `go test ./firmware -update` writes this file.
#include "base/crc.c"
#include "base/frame.c"
#include "base/json_reader.c"
#include "base/json_writer.c"
#include "base/print.c"
#include "base/span.c"
#include "base/utf8.c"
