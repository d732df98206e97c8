#include "go_asm.h"
#include "textflag.h"

// AIM works out which entry a lane reads next, starts fetching it, and parks its
// index in the frame. The other lanes run while it arrives.
#define AIM(lane, offset) \
	MOVBLZX    (lane*const_laneSize+offset)(SI), BX; \
	ANDL       $const_columnMask, BX;                \
	ADDL       BX, AX;                               \
	PREFETCHT0 (DX)(AX*4);                           \
	MOVL       AX, (lane*4)(SP)

#define START(lane) \
	XORL AX, AX; \
	AIM(lane, 0)

#define LAND(lane) \
	MOVL (lane*4)(SP), AX; \
	MOVL (DX)(AX*4), AX;   \
	MOVL AX, (lane*const_laneSize*4)(DI)

#define STEP(lane) \
	LAND(lane); \
	AIM(lane, 1)

#define X4(OP, lane) OP((lane)); OP((lane+1)); OP((lane+2)); OP((lane+3))
#define X16(OP, lane) X4(OP, lane); X4(OP, lane+4); X4(OP, lane+8); X4(OP, lane+12)
#define X64(OP, lane) X16(OP, lane); X16(OP, lane+16); X16(OP, lane+32); X16(OP, lane+48)
#define FEW(OP) X16(OP, 0); X16(OP, 16)
#define MANY(OP) X64(OP, 0); X64(OP, 64)

#define WALK(ALL) \
	MOVQ $(const_laneSize-1), CX; \
	ALL(START);                   \
loop:                             \
	ALL(STEP);                    \
	INCQ SI;                      \
	ADDQ $4, DI;                  \
	DECQ CX;                      \
	JNZ  loop;                    \
	ALL(LAND)

// func walkFewAMD64(table *uint32, symbols *[chunkSize]byte, states *[chunkSize]uint32)
TEXT ·walkFewAMD64(SB), NOSPLIT, $128-24
	MOVQ table+0(FP), DX
	MOVQ symbols+8(FP), SI
	MOVQ states+16(FP), DI
	WALK(FEW)
	RET

// func walkManyAMD64(table *uint32, symbols *[chunkSize]byte, states *[chunkSize]uint32)
TEXT ·walkManyAMD64(SB), 0, $512-24
	MOVQ table+0(FP), DX
	MOVQ symbols+8(FP), SI
	MOVQ states+16(FP), DI
	WALK(MANY)
	RET

// EIGHT appends the positions of the odd states among eight. X1 holds the position of the first.
#define EIGHT(offset) \
	VMOVDQU   offset(SI), Y0;     \
	VPSLLD    $31, Y0, Y0;        \
	VMOVMSKPS Y0, BX;             \
	POPCNTL   BX, R8;             \
	SHLL      $4, BX;             \
	VPADDW    (DX)(BX*1), X1, X0; \
	VMOVDQU   X0, (DI)(AX*2);     \
	VPADDW    X2, X1, X1;         \
	ADDQ      R8, AX

// func findHitsAVX2(states *[chunkSize]uint32, size int, hits *[chunkSize + 64]uint16) int
TEXT ·findHitsAVX2(SB), NOSPLIT, $0-32
	MOVQ         states+0(FP), SI
	MOVQ         hits+16(FP), DI
	LEAQ         ·setBits(SB), DX
	MOVQ         size+8(FP), CX
	SHRQ         $5, CX
	MOVL         $8, AX
	VMOVD        AX, X2
	VPBROADCASTW X2, X2
	VPXOR        X1, X1, X1
	XORL         AX, AX

loop:
	EIGHT(0)
	EIGHT(32)
	EIGHT(64)
	EIGHT(96)
	SUBQ $-128, SI
	DECQ CX
	JNZ  loop
	VZEROUPPER
	MOVQ AX, ret+24(FP)
	RET

// func findHitsAVX512(states *[chunkSize]uint32, size int, hits *[chunkSize + 64]uint16) int
TEXT ·findHitsAVX512(SB), NOSPLIT, $0-32
	MOVQ         states+0(FP), SI
	MOVQ         size+8(FP), CX
	MOVQ         hits+16(FP), DI
	MOVL         $1, AX
	VPBROADCASTD AX, Z3
	MOVL         $32, AX
	VPBROADCASTW AX, Z2
	VMOVDQU16    ·ascending(SB), Z1 // The positions of 32 states.
	XORL         AX, AX

loop:
	VPTESTMD      (SI), Z3, K1
	VPTESTMD      64(SI), Z3, K2
	KUNPCKWD      K1, K2, K1
	VPCOMPRESSW.Z Z1, K1, Z0
	VMOVDQU16     Z0, (DI)(AX*2)
	KMOVD         K1, BX
	POPCNTL       BX, BX
	ADDQ          BX, AX
	VPADDW        Z2, Z1, Z1
	SUBQ          $-128, SI
	SUBQ          $32, CX
	JNZ           loop
	VZEROUPPER
	MOVQ          AX, ret+24(FP)
	RET
