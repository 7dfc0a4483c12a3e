package vulkan

import (
	"encoding/binary"
	"slices"

	"rendercap/shaders"
)

// The little of SPIR-V that link reads.
const (
	spirvHeaderWords = 5

	opUndef       = 1
	opEntryPoint  = 15
	opVariable    = 59
	opLoad        = 61
	opStore       = 62
	opAccessChain = 65
	opDecorate    = 71

	decorationLocation = 30
	decorationBinding  = 33
	decorationSet      = 34
	storageInput       = 1
	storageOutput      = 3
)

// locations is a set of shader interface locations: bit n is location n.
type locations uint32

func (l locations) has(n int) bool { return l>>n&1 != 0 }

func parse(code []byte) (instructions [][]uint32) {
	words := make([]uint32, len(code)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(code[4*i:])
	}
	for rest := words[spirvHeaderWords:]; len(rest) > 0; rest = rest[rest[0]>>16:] {
		instructions = append(instructions, rest[:rest[0]>>16])
	}
	return instructions
}

// inputsOf returns the inputs that a shader has. The compiler drops those that a user's code makes needless.
func inputsOf(code []byte) (inputs locations) {
	location := map[uint32]locations{}
	for _, in := range parse(code) {
		switch op := in[0] & 0xffff; {
		case op == opDecorate && in[2] == decorationLocation:
			location[in[1]] = 1 << in[3]
		case op == opVariable && in[3] == storageInput:
			inputs |= location[in[2]]
		}
	}
	return inputs
}

// link fits one of our shaders to a pipeline. The inputs and outputs that it does
// not use are taken out: stores to them vanish, and loads from them are undefined.
// Its bindings in shaders.SetDraw move to their places in a set that has only those
// in use. The others, which only dead code reads, become the environment's.
//
// Specialization constants cannot do this. Without it, every set of vertex
// attributes and attachments would need its own build of each shader, or else
// pay for unused varyings and draw validation warnings.
func link(code []byte, inputs, outputs locations, used bindings) []byte {
	instructions := parse(code)
	location, gone := map[uint32]int{}, map[uint32]bool{}
	sets, bound := map[uint32]*uint32{}, map[uint32]*uint32{}
	for _, in := range instructions {
		switch in[0] & 0xffff {
		case opDecorate:
			switch in[2] {
			case decorationLocation:
				location[in[1]] = int(in[3])
			case decorationSet:
				sets[in[1]] = &in[3]
			case decorationBinding:
				bound[in[1]] = &in[3]
			}
		case opVariable:
			n, placed := location[in[2]]
			gone[in[2]] = placed && (in[3] == storageInput && !inputs.has(n) || in[3] == storageOutput && !outputs.has(n))
		case opAccessChain:
			gone[in[2]] = gone[in[3]]
		}
	}

	for id, set := range sets {
		if place, ok := used.place(int(*bound[id])); *set == shaders.SetDraw && ok {
			*bound[id] = uint32(place)
		} else if *set == shaders.SetDraw {
			*set, *bound[id] = shaders.SetFrame, shaders.BindEnvironment
		}
	}

	out := slices.Clone(code[:4*spirvHeaderWords])
	for _, in := range instructions {
		switch op := in[0] & 0xffff; {
		case (op == opDecorate || op == opStore) && gone[in[1]], (op == opVariable || op == opAccessChain) && gone[in[2]]:
			continue
		case op == opLoad && gone[in[3]]:
			in = []uint32{opUndef, in[1], in[2]}
		case op == opEntryPoint:
			const variables = 5 // after the opcode, model, function and "main"
			in = in[:variables+len(slices.DeleteFunc(in[variables:], func(id uint32) bool { return gone[id] }))]
		}
		out = binary.LittleEndian.AppendUint32(out, uint32(len(in))<<16|in[0]&0xffff)
		for _, w := range in[1:] {
			out = binary.LittleEndian.AppendUint32(out, w)
		}
	}
	return out
}
