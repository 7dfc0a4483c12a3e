package vulkan

import (
	"encoding/binary"
	"slices"
)

// The little of SPIR-V that prune reads.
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
	storageInput       = 1
	storageOutput      = 3
)

// locations is a set of shader interface locations: bit n is location n.
type locations uint32

func (l locations) has(n int) bool { return l>>n&1 != 0 }

// prune takes the inputs and outputs that a pipeline does not use out of one of
// our shaders: stores to them vanish, and loads from them are undefined.
//
// Specialization constants cannot do this. Without it, every set of vertex
// attributes and attachments would need its own build of each shader, or else
// pay for unused varyings and draw validation warnings.
func prune(code []byte, inputs, outputs locations) []byte {
	words := make([]uint32, len(code)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(code[4*i:])
	}
	var instructions [][]uint32
	for rest := words[spirvHeaderWords:]; len(rest) > 0; rest = rest[rest[0]>>16:] {
		instructions = append(instructions, rest[:rest[0]>>16])
	}

	location, gone := map[uint32]int{}, map[uint32]bool{}
	for _, in := range instructions {
		switch in[0] & 0xffff {
		case opDecorate:
			if in[2] == decorationLocation {
				location[in[1]] = int(in[3])
			}
		case opVariable:
			n, placed := location[in[2]]
			gone[in[2]] = placed && (in[3] == storageInput && !inputs.has(n) || in[3] == storageOutput && !outputs.has(n))
		case opAccessChain:
			gone[in[2]] = gone[in[3]]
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
