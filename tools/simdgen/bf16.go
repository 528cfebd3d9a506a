package main

import (
	"fmt"
	"os"
	"regexp"
	"strconv"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// pair emits simd.Kernels.Pair.
func (set isa) pair() {
	set.function("pair", "func(to, low, high *float32, count int)")
	to, low, high := load("to"), load("low"), load("high")
	half, upperHalves, scratch := set.vector(), set.vector(), GP32()
	MOVL(U32(0x8000), scratch)
	VPBROADCASTD(scratch, half)
	MOVL(U32(0xffff0000), scratch)
	VPBROADCASTD(scratch, upperHalves)
	set.eachVector(func() {
		const secondAndThirdOrFirst = 0xf8
		lows, highs := set.vector(), set.vector()
		VPADDD(at(low, 0), half, lows)
		VPADDD(at(high, 0), half, highs)
		VPSRLD(U8(16), lows, lows)
		VPTERNLOGD(U8(secondAndThirdOrFirst), upperHalves, highs, lows)
		VMOVDQU32(lows, at(to, 0))
	}, to, low, high)
	leave()
}

// Neither avo nor Go's assembler knows VDPBF16PS. So the kernels are made with VPDPWSSD, which has
// the same operands, and encodeBF16 then puts the right instruction's bytes in its place.
var placeholder = regexp.MustCompile(`VPDPWSSD +Z(\d+), Z(\d+), Z(\d+)`)

func encodeBF16(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, placeholder.ReplaceAllFunc(text, func(instruction []byte) []byte {
		var registers [3]int
		for i, number := range placeholder.FindSubmatch(instruction)[1:] {
			registers[i], _ = strconv.Atoi(string(number)) // The pattern allows only digits.
		}
		// EVEX.512.F3.0F38.W0 52 /r, in which the prefix holds its register bits inverted.
		rm, v, reg := registers[0], registers[1], registers[2]
		p0 := ^reg>>3&1<<7 | ^rm>>3&3<<5 | ^reg>>4&1<<4 | 0b010
		p1 := ^v&15<<3 | 0b110
		p2 := 0b10<<5 | ^v>>4&1<<3
		modRM := 0b11<<6 | reg&7<<3 | rm&7
		return fmt.Appendf(nil, "LONG $0x%02x%02x%02x62; WORD $0x%02x52 // VDPBF16PS Z%d, Z%d, Z%d", p2, p1, p0, modRM, rm, v, reg)
	}), 0o666)
}
