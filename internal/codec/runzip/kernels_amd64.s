#include "textflag.h"

// 32 down to 1.
DATA weights<>+0(SB)/8, $0x191a1b1c1d1e1f20
DATA weights<>+8(SB)/8, $0x1112131415161718
DATA weights<>+16(SB)/8, $0x090a0b0c0d0e0f10
DATA weights<>+24(SB)/8, $0x0102030405060708
GLOBL weights<>(SB), RODATA|NOPTR, $32

// TOTAL adds up the four 64-bit lanes of y, whose low half is x.
#define TOTAL(y, x, to) \
	VEXTRACTI128 $1, y, X0; \
	VPADDQ       X0, x, x;  \
	VPSRLDQ      $8, x, X0; \
	VPADDQ       X0, x, x;  \
	VMOVQ        x, to

// func markAVX2(marks, p []byte) (sum, weighted uint64)
TEXT ·markAVX2(SB), NOSPLIT, $0-64
	MOVQ     marks_base+0(FP), DI
	MOVQ     marks_len+8(FP), CX
	MOVQ     p_base+24(FP), SI
	VPXOR    Y2, Y2, Y2           // the sum so far
	VPXOR    Y3, Y3, Y3           // the sum of Y2 before each group
	VPXOR    Y4, Y4, Y4           // the sums weighted within a group, in 32-bit lanes
	VPXOR    Y5, Y5, Y5
	VMOVDQU  weights<>(SB), Y6
	VPCMPEQW Y7, Y7, Y7
	VPSRLW   $15, Y7, Y7          // 1 in each 16-bit lane

group:
	VMOVDQU    4(SI), Y0
	VPCMPEQD   (SI), Y0, Y1
	VMOVMSKPS  Y1, AX
	MOVB       AX, (DI)
	VPADDQ     Y2, Y3, Y3
	VPSADBW    Y5, Y0, Y1
	VPADDQ     Y1, Y2, Y2
	VPMADDUBSW Y6, Y0, Y1
	VPMADDWD   Y7, Y1, Y1
	VPADDD     Y1, Y4, Y4
	ADDQ       $32, SI
	INCQ       DI
	DECQ       CX
	JNZ        group

	VPSLLQ     $5, Y3, Y3
	VPUNPCKLDQ Y5, Y4, Y0
	VPUNPCKHDQ Y5, Y4, Y1
	VPADDQ     Y0, Y3, Y3
	VPADDQ     Y1, Y3, Y3
	TOTAL(Y2, X2, AX)
	TOTAL(Y3, X3, BX)
	MOVQ       AX, sum+48(FP)
	MOVQ       BX, weighted+56(FP)
	VZEROUPPER
	RET

#define SUBTRACT(at) \
	VMOVDQU (SI)(at*1), Y0;     \
	VPSUBB  (DX)(at*1), Y0, Y0; \
	VPADDB  Y1, Y0, Y0;         \
	VMOVDQU Y0, (DI)(at*1)

// func subtractAVX2(dst, a, b []byte, bias byte)
TEXT ·subtractAVX2(SB), NOSPLIT, $0-73
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         a_base+24(FP), SI
	MOVQ         b_base+48(FP), DX
	MOVBLZX      bias+72(FP), AX
	VMOVD        AX, X1
	VPBROADCASTB X1, Y1
	SUBQ         $32, CX
	XORQ         AX, AX

vector:
	SUBTRACT(AX)
	ADDQ $32, AX
	CMPQ AX, CX
	JLT  vector

	SUBTRACT(CX) // the last 32 bytes, of which some may be done already
	VZEROUPPER
	RET

// LITERAL adds the code of byte i to the DX bits pending in AX.
#define LITERAL(i) \
	MOVBLZX i(SI), R8;       \
	MOVWLZX 2(BX)(R8*4), R9; \
	MOVBLZX (BX)(R8*4), R8;  \
	SHLXQ   DX, R9, R9;      \
	ORQ     R9, AX;          \
	ADDQ    R8, DX

// func putLiteralsBMI2(dst, p []byte, codes *[symbols]code, pending uint64, count uint) (n int, newPending uint64, newCount uint)
TEXT ·putLiteralsBMI2(SB), NOSPLIT, $0-96
	MOVQ dst_base+0(FP), DI
	MOVQ p_base+24(FP), SI
	MOVQ p_len+32(FP), CX
	MOVQ codes+48(FP), BX
	MOVQ pending+56(FP), AX
	MOVQ count+64(FP), DX
	ADDQ SI, CX

four:
	LITERAL(0)
	LITERAL(1)
	LITERAL(2)
	LITERAL(3)
	MOVQ  AX, (DI)
	MOVQ  DX, R8
	ANDQ  $56, R8
	ANDQ  $7, DX
	SHRXQ R8, AX, AX
	SHRQ  $3, R8
	ADDQ  R8, DI
	ADDQ  $4, SI
	CMPQ  SI, CX
	JCS   four

	SUBQ dst_base+0(FP), DI
	MOVQ DI, n+72(FP)
	MOVQ AX, newPending+80(FP)
	MOVQ DX, newCount+88(FP)
	RET
