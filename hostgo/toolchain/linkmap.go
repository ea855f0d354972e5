package toolchain

import (
	"errors"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// footprint is what something takes of a chip, in bytes. Initialised data and code that runs from RAM take both.
type footprint struct{ flash, ram int64 }

// These own the bytes that are no one component's.
const (
	padding      = "(padding)"
	mergedString = "(strings)" // The linker pools string literals, and lists the pool under whichever came first.
)

// outputSections says where ESP-IDF's linker script puts each section that takes room. RTC memory is apart from the
// internal RAM that the heap comes from, and the dummy sections only mirror others.
var outputSections = []struct {
	name       *regexp.Regexp
	flash, ram bool
}{
	{regexp.MustCompile(`dummy$|_noload$`), false, false},
	{regexp.MustCompile(`^\.(dram0\.bss|iram0\.bss|iram0\.text_end|noinit)$`), false, true},
	{regexp.MustCompile(`^\.(dram0|iram0)\.`), true, true},
	{regexp.MustCompile(`^\.(flash\.|eh_frame|rtc\.(text|data|force_))`), true, false},
}

var (
	// A long name pushes the rest of its entry onto the next line.
	mapEntry = regexp.MustCompile(`(?m)^( ?)(\.\S+|COMMON)\s+0x([0-9a-f]+) +0x([0-9a-f]+)(.*)$`)
	archive  = regexp.MustCompile(`^lib(.+)\.a\(`)
)

// span is a run of addresses.
type span struct{ start, end int64 }

type inputSection struct {
	span
	owner string
}

type outputSection struct {
	span
	name   string
	inputs []inputSection
}

// measureMap sums a GNU linker map by component.
func measureMap(text string) (map[string]footprint, error) {
	usage := map[string]footprint{}
	for _, section := range parseMap(text) {
		for _, kind := range outputSections {
			if kind.name.MatchString(section.name) {
				section.charge(usage, kind.flash, kind.ram)
				break
			}
		}
	}
	if total := sum(usage); total.flash == 0 || total.ram == 0 {
		return nil, errors.New("the linker map has none of an ESP32-S3 image's sections")
	}
	return usage, nil
}

func parseMap(text string) []outputSection {
	_, layout, _ := strings.Cut(text, "Linker script and memory map") // What comes before was discarded.
	var sections []outputSection
	for _, entry := range mapEntry.FindAllStringSubmatch(layout, -1) {
		start, _ := strconv.ParseInt(entry[3], 16, 64) // The pattern admits only hex.
		size, _ := strconv.ParseInt(entry[4], 16, 64)
		if at := (span{start, start + size}); entry[1] == "" {
			sections = append(sections, outputSection{span: at, name: entry[2]})
		} else if size > 0 && len(sections) > 0 {
			last := &sections[len(sections)-1]
			last.inputs = append(last.inputs, inputSection{at, ownerOf(entry[2], entry[5])})
		}
	}
	return sections
}

// ownerOf names the component in a path such as esp-idf/lvgl__lvgl/liblvgl__lvgl.a(lv_obj.c.obj).
func ownerOf(section, file string) string {
	if strings.Contains(section, ".str1.") {
		return mergedString
	}
	match := archive.FindStringSubmatch(path.Base(strings.TrimSpace(file)))
	if match == nil {
		return "(other)"
	}
	if _, name, managed := strings.Cut(match[1], "__"); managed {
		return name
	}
	return match[1]
}

// charge gives each byte of the section to one owner. Merged strings are listed at their size before merging, so an
// input ends no later than the next begins.
func (s outputSection) charge(usage map[string]footprint, flash, ram bool) {
	add := func(owner string, bytes int64) {
		used := usage[owner]
		if flash {
			used.flash += bytes
		}
		if ram {
			used.ram += bytes
		}
		if used != (footprint{}) {
			usage[owner] = used
		}
	}
	limit, unowned := s.end, s.end-s.start
	for i := len(s.inputs) - 1; i >= 0; i-- {
		input := s.inputs[i]
		if bytes := min(input.end, limit) - input.start; bytes > 0 && input.start >= s.start {
			add(input.owner, bytes)
			unowned -= bytes
			limit = input.start
		}
	}
	add(padding, unowned)
}

func sum(usage map[string]footprint) footprint {
	var total footprint
	for _, used := range usage {
		total.flash += used.flash
		total.ram += used.ram
	}
	return total
}
