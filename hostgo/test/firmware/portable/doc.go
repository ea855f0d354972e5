// Package portable holds only tests: those that need the portable C compiled in a way of their own. They build it with
// sanitizers, with planted faults, and with the strictest warnings, and drive it through testdata/driver.c.
//
// Every component is portable, and so is covered, unless its name starts with board_, port_ or render_.
//
// The fuzz targets' seeds run with the other tests. To go on from there:
//
//	go test ./hostgo/test/firmware/portable -run '^$' -fuzz FuzzJSONReader
package portable
