package program

import (
	"math"
	"strconv"
	"strings"
)

// A speller words one 32-bit value of a pipeline's state.
type speller func(uint32) string

func integer(v uint32) string { return strconv.Itoa(int(int32(v))) }
func bits(v uint32) string    { return "0x" + strconv.FormatUint(uint64(v), 16) }
func boolean(v uint32) string { return strconv.FormatBool(v != 0) }
func float(v uint32) string {
	return strconv.FormatFloat(float64(math.Float32frombits(v)), 'g', -1, 32)
}

// enum names the values from 0 up, and gives any other as a number.
func enum(list string) speller {
	names := strings.Fields(list)
	return func(v uint32) string {
		if uint64(v) < uint64(len(names)) {
			return names[v]
		}
		return integer(v)
	}
}

var (
	compareOp   = enum("never less equal less_or_equal greater not_equal greater_or_equal always")
	stencilOp   = enum("keep zero replace increment_and_clamp decrement_and_clamp invert increment_and_wrap decrement_and_wrap")
	blendOp     = enum("add subtract reverse_subtract min max")
	blendFactor = enum(`zero one src_color one_minus_src_color dst_color one_minus_dst_color src_alpha one_minus_src_alpha
		dst_alpha one_minus_dst_alpha constant_color one_minus_constant_color constant_alpha one_minus_constant_alpha
		src_alpha_saturate src1_color one_minus_src1_color src1_alpha one_minus_src1_alpha`)
)

// spellers has those of each field's values, in order. The last serves for the
// rest, and a field that is not listed is true or false.
var spellers = map[string][]speller{
	"blend.constants":  {float},
	"blend.equation":   {blendFactor, blendFactor, blendOp, blendFactor, blendFactor, blendOp},
	"blend.logic_op":   {enum("clear and and_reverse copy and_inverted no_op xor or nor equivalent invert or_reverse copy_inverted or_inverted nand set")},
	"blend.write_mask": {enum("none r g rg b rb gb rgb a ra ga rga ba rba gba rgba")},
	"depth.bias":       {float},
	"depth.bounds":     {float},
	"depth.compare":    {compareOp},
	"input.attribute":  {integer},
	"input.rate":       {enum("vertex instance")},
	"input.stride":     {integer},
	"input.topology": {enum(`point_list line_list line_strip triangle_list triangle_strip triangle_fan line_list_with_adjacency
		line_strip_with_adjacency triangle_list_with_adjacency triangle_strip_with_adjacency patch_list`)},
	"multisample.mask":     {bits},
	"multisample.samples":  {integer},
	"multisample.shading":  {float},
	"raster.cull":          {enum("none front back front_and_back")},
	"raster.front_face":    {enum("counter_clockwise clockwise")},
	"raster.line_width":    {float},
	"raster.polygon":       {enum("fill line point")},
	"stencil.compare_mask": {bits},
	"stencil.ops":          {stencilOp, stencilOp, stencilOp, compareOp},
	"stencil.reference":    {integer},
	"stencil.write_mask":   {bits},
	"target.color":         {integer},
	"target.depth":         {integer},
	"tessellation.points":  {integer},
	"viewport.area":        {float},
	"viewport.scissor":     {integer},
}

var eitherFace = strings.NewReplacer("stencil.front_", "stencil.", "stencil.back_", "stencil.")

func spell(field string, values payload) string {
	list := spellers[eitherFace.Replace(field)]
	if list == nil {
		list = []speller{boolean}
	}
	var words []string
	for i := 0; len(values) > 0; i++ {
		words = append(words, list[min(i, len(list)-1)](values.u32()))
	}
	return strings.Join(words, " ")
}
