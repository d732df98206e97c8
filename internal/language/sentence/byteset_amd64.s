#include "textflag.h"

// func maskAVX2(set *byteSet, masks *uint64, text *byte, length int)
TEXT ·maskAVX2(SB), NOSPLIT, $0-32
	MOVQ           set+0(FP), AX
	MOVQ           masks+8(FP), DI
	MOVQ           text+16(FP), SI
	MOVQ           length+24(FP), CX
	VBROADCASTI128 (AX), Y4   // The set's bytes under 0x80.
	VBROADCASTI128 16(AX), Y5 // The others.
	MOVQ           $0x8040201008040201, AX
	VMOVQ          AX, X6
	VPBROADCASTQ   X6, Y6     // The bit that stands for each value of a byte's high half.
	MOVL           $0x80, AX
	VMOVD          AX, X7
	VPBROADCASTB   X7, Y7
	MOVL           $0x0F, AX
	VMOVD          AX, X8
	VPBROADCASTB   X8, Y8

loop:
	VMOVDQU   (SI), Y0
	VPSHUFB   Y0, Y4, Y1 // A shuffle gives zero for a byte whose top bit is set, so each table answers for its own bytes.
	VPXOR     Y7, Y0, Y2
	VPSHUFB   Y2, Y5, Y2
	VPOR      Y1, Y2, Y1
	VPSRLW    $4, Y0, Y0
	VPAND     Y8, Y0, Y0
	VPSHUFB   Y0, Y6, Y0
	VPAND     Y0, Y1, Y1
	VPCMPEQB  Y0, Y1, Y1
	VPMOVMSKB Y1, AX
	MOVL      AX, (DI)
	ADDQ      $32, SI
	ADDQ      $4, DI
	SUBQ      $32, CX
	JG        loop
	VZEROUPPER
	RET
