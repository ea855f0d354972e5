// Compiles the wire component as one unit. `go test ./firmware -update` writes this file.
#include "wire/crc.c"
#include "wire/frame.c"
#include "wire/json_reader.c"
#include "wire/json_writer.c"
#include "wire/utf8.c"
