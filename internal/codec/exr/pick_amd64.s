#include "textflag.h"

// func pickSSSE3(low, high []byte, step int, src []byte, masks *[pickBytes]byte)
TEXT ·pickSSSE3(SB), NOSPLIT, $0-88
	MOVQ  low_base+0(FP), DI
	MOVQ  high_base+24(FP), DX
	MOVQ  step+48(FP), BX
	MOVQ  src_base+56(FP), SI
	MOVQ  src_len+64(FP), CX
	MOVQ  masks+80(FP), AX
	MOVOU (AX), X4
	MOVOU 16(AX), X5
	MOVOU 32(AX), X6
	MOVOU 48(AX), X7

group:
	PREFETCHT0 2048(SI) // the processor's own prefetch stops at each page
	MOVOU      (SI), X0
	MOVOU      16(SI), X1
	MOVOU      32(SI), X2
	MOVOU      48(SI), X3
	PSHUFB     X4, X0
	PSHUFB     X5, X1
	PSHUFB     X6, X2
	PSHUFB     X7, X3
	POR        X1, X0
	POR        X3, X2
	POR        X2, X0
	MOVQ       X0, (DI)
	MOVHPS     X0, (DX)
	ADDQ       BX, DI
	ADDQ       BX, DX
	ADDQ       $64, SI
	SUBQ       $64, CX
	JNZ        group
	RET
