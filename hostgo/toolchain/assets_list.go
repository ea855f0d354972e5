package toolchain

import (
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
)

// This file is the one list of what the dial can draw. Every renderer's fonts and icons are made from it.

// A typeface is a font file from the geist package, with the Noto font that adds Greek to it.
type typeface struct {
	Path   string // under geist/dist/fonts
	Family string // in CSS
	Weight int
	Greek  notoFont
}

var (
	geistRegular = typeface{"geist-sans/Geist-Regular.ttf", "Geist", 400, notoFont{"noto-sans", "greek-400"}}
	geistMedium  = typeface{"geist-sans/Geist-Medium.ttf", "Geist", 500, notoFont{"noto-sans", "greek-500"}}
	geistMono    = typeface{"geist-mono/GeistMono-Regular.ttf", "Geist Mono", 400, notoFont{"noto-sans-mono", "greek-400"}}
	typefaces    = []typeface{geistRegular, geistMedium, geistMono}
)

// A notoFont is a font file from a Fontsource package.
type notoFont struct{ Package, Subset string }

// A codeRange holds the code points from First to Last. A typeface may lack some of them.
type codeRange struct{ First, Last rune }

var textRanges = []codeRange{
	{0x0020, 0x007E}, // ASCII
	{0x00A0, 0x017F}, // Latin-1 and Latin Extended-A
	{0x018F, 0x021B}, // Latin Extended-B, for Azerbaijani, Romanian and Vietnamese
	{0x0259, 0x0259}, // Azerbaijani's small schwa
	{0x0300, 0x0328}, // combining accents, as in file names from macOS
	{0x0400, 0x04FF}, // Cyrillic
	{0x1E80, 0x1EF9}, // Welsh and Vietnamese
	{0x2013, 0x2026}, // dashes, quotes, bullet and ellipsis
	{0x2039, 0x203A}, // the brackets around a code point
	{0x20AC, 0x20AC}, // euro
	{0x2116, 0x2116}, // numero
	{0x2190, 0x2193}, // arrows
	{0x21E5, 0x21E5}, // the sign for a tab
}

var greekRanges = []codeRange{{0x0386, 0x0386}, {0x0388, 0x03CE}}

// squareSymbols and the common characters of four national standards are drawn in square cells, from the first of
// squareFonts that has them. The fonts lack about 150 of Big5's. None of them is invisible.
const squareSymbols = "↔↕↖↗↘↙↩↪↳↵↺↻⇄⇆⇐⇑⇒⇓⇔⇧⟵⟶⟹➔➜➡➤⬅⬆⬇" + "✓✗☐☑☒⚠⚡⏎⌘⌥⌫⏱⏳★☆♥✦✱™" +
	"●○◉◐◆◇■□▪▫▲△▶▷▸►▼▽▾◀◁◂◦" + "−∓≈≠≡≤≥≪≫∞√∑∏∫∂∆∇∈∉∩∪⊂⊃⊆⊇∧∨∀∃∅∴′″" +
	"─━│┃┌┐└┘├┤┬┴┼█░▒▓"

var squareRanges = []codeRange{
	{0x3001, 0x3003}, {0x3005, 0x3017}, {0x301C, 0x301C}, // punctuation
	{0x3041, 0x3096}, {0x309B, 0x309E}, {0x30A0, 0x30FE}, // kana
	{0x3131, 0x3163},                   // Hangul's letters on their own
	{0xFF01, 0xFF5E}, {0xFFE5, 0xFFE5}, // full-width forms
}

// A national standard's common characters are the two-byte codes from First to Last.
var commonCharacters = []struct {
	encoding.Encoding
	First, Last int
	LeastTrail  byte
}{
	{simplifiedchinese.GBK, 0xB0A1, 0xD7F9, 0xA1},   // GB 2312, level 1
	{japanese.EUCJP, 0xB0A1, 0xCFD3, 0xA1},          // JIS X 0208, level 1
	{traditionalchinese.Big5, 0xA440, 0xC67E, 0x40}, // Big5, frequently used
	{korean.EUCKR, 0xB0A1, 0xC8FE, 0xA1},            // KS X 1001, Hangul
}

var squareFonts = []notoFont{
	{"noto-sans-sc", "chinese-simplified-400"}, {"noto-sans-jp", "japanese-400"},
	{"noto-sans-tc", "chinese-traditional-400"}, {"noto-sans-kr", "korean-400"},
	{"noto-sans-symbols-2", "symbols-400"}, {"noto-sans-math", "latin-400"},
	{"noto-sans-sc", "89-400"}, // box drawing
}

var numeralRanges = []codeRange{{'%', '%'}, {'0', '9'}}

// A face is a typeface at one size. Each costs the board flash, so there are few.
type face struct {
	Name string
	typeface
	Size   int
	Height int // of a line
	Ranges []codeRange
}

var faces = []face{
	{"small", geistRegular, 20, 26, textRanges},
	{"body", geistRegular, 25, 31, textRanges},
	{"strong", geistMedium, 28, 36, textRanges},
	{"title", geistMedium, 38, 48, textRanges},
	{"numerals", geistMedium, 64, 72, numeralRanges},
	{"mono", geistMono, 22, 27, textRanges},
	{"prose", geistRegular, 18, 21, textRanges},
	{"dense", geistMono, 17, 21, textRanges},
	// The compact layout's.
	{"label", geistMedium, 12, 14, textRanges},
	{"text", geistRegular, 14, 16, textRanges},
	{"bold", geistMedium, 14, 16, textRanges},
	{"name", geistMedium, 20, 24, textRanges},
	{"code", geistMono, 13, 15, textRanges},
}

// Baseline returns the distance from the top of a line that centres Geist's capitals, which are 0.71 em high.
func (f face) Baseline() int { return (f.Height*100 + f.Size*71 + 100) / 200 }

// An icon is a Lucide picture at one size, because the board does not scale images.
type icon struct {
	Name   string
	Lucide string
	Size   int
}

var icons = []icon{
	{"battery", "battery-full", 24},
	{"battery_half", "battery-medium", 24},
	{"battery_low", "battery-low", 24},
	{"bell", "bell", 30},
	{"bell_small", "bell", 20},
	{"back", "arrow-left", 20},
	{"branch", "git-branch", 18},
	{"brightness", "sun", 30},
	{"calibrate", "crosshair", 30},
	{"charging", "battery-charging", 24},
	{"close", "x", 20},
	{"folder", "folder", 18},
	{"inbox", "inbox", 56},
	{"language", "languages", 30},
	{"line_break", "corner-down-left", 13},
	{"mic", "mic", 38},
	{"muted", "volume-x", 30},
	{"next", "chevron-right", 38},
	{"overview", "layout-grid", 20},
	{"previous", "chevron-left", 38},
	{"reply", "message-square-text", 24},
	{"settings", "settings", 30},
	{"sound", "volume-2", 30},
	{"sparkle", "sparkle", 40},
	{"sparkle_large", "sparkle", 52},
	{"swipe", "arrow-left-right", 30},
	{"terminal", "square-terminal", 56},
	{"tick", "check", 24},
	{"unplugged", "unplug", 56},
	// The compact layout's.
	{"mini_battery", "battery-full", 16},
	{"mini_battery_half", "battery-medium", 16},
	{"mini_battery_low", "battery-low", 16},
	{"mini_bell", "bell", 12},
	{"mini_branch", "git-branch", 12},
	{"mini_brightness", "sun", 16},
	{"mini_charging", "battery-charging", 16},
	{"mini_close", "x", 12},
	{"mini_folder", "folder", 12},
	{"mini_inbox", "inbox", 28},
	{"mini_language", "languages", 16},
	{"mini_muted", "volume-x", 16},
	{"mini_sound", "volume-2", 16},
	{"mini_sparkle", "sparkle", 18},
	{"mini_sparkle_large", "sparkle", 24},
	{"mini_terminal", "square-terminal", 24},
	{"mini_tick", "check", 14},
	{"mini_unplugged", "unplug", 24},
}
