package main

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/font/inconsolata"
	"golang.org/x/image/math/fixed"
)

const (
	sheetColumns  = 5
	sheetMargin   = 16
	bezelWidth    = 8
	captionHeight = 24
)

var (
	paper = color.RGBA{0x16, 0x16, 0x1C, 0xFF}
	bezel = color.RGBA{0x4C, 0x4C, 0x4C, 0xFF}
	ink   = color.RGBA{0xEA, 0xEA, 0xF0, 0xFF}
)

type shot struct {
	name  string
	frame *image.RGBA
}

// contactSheet lays frames out pixel for pixel, each under its name.
func contactSheet(shots []shot) image.Image {
	size := shots[0].frame.Rect.Size()
	cell := size.Add(image.Pt(2*sheetMargin, 2*sheetMargin+captionHeight))
	sheet := image.NewRGBA(image.Rect(0, 0, sheetColumns*cell.X, (len(shots)+sheetColumns-1)/sheetColumns*cell.Y))
	fill(sheet, nil, paper)
	pen := font.Drawer{Dst: sheet, Src: image.NewUniform(ink), Face: inconsolata.Bold8x16}
	for i, s := range shots {
		place := s.frame.Rect.Add(image.Pt(i%sheetColumns*cell.X+sheetMargin, i/sheetColumns*cell.Y+sheetMargin))
		fill(sheet, glass{place.Inset(-bezelWidth)}, bezel)
		draw.DrawMask(sheet, place, s.frame, image.Point{}, glass{place}, place.Min, draw.Over)
		pen.Dot = fixed.P(place.Min.X+(size.X-pen.MeasureString(s.name).Round())/2, place.Max.Y+bezelWidth+captionHeight)
		pen.DrawString(s.name)
	}
	return sheet
}

// fill paints through a mask, or everywhere if that is nil.
func fill(sheet *image.RGBA, mask image.Image, with color.Color) {
	draw.DrawMask(sheet, sheet.Rect, image.NewUniform(with), image.Point{}, mask, image.Point{}, draw.Over)
}

// glass masks what a person can see of a panel. One that is about square is round.
type glass struct{ image.Rectangle }

func (g glass) At(x, y int) color.Color {
	if g.Dx() > g.Dy()*5/4 {
		return g.Rectangle.At(x, y)
	}
	middle := g.Min.Add(g.Max)
	distance := math.Hypot(float64(2*x+1-middle.X), float64(2*y+1-middle.Y)) / 2
	return color.Alpha{A: uint8(255 * min(max(float64(g.Dy())/2-distance+0.5, 0), 1))}
}

// RGBA64At takes the place of the rectangle's own, which the draw package would prefer to At.
func (g glass) RGBA64At(x, y int) color.RGBA64 {
	return color.RGBA64Model.Convert(g.At(x, y)).(color.RGBA64)
}

func encodePNG(picture image.Image) []byte {
	var file bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, picture) // A buffer takes every write, and no picture here is empty.
	return file.Bytes()
}
