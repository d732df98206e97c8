#include "go_asm.h"
#include "textflag.h"

#define BYTES(value, X, Y) MOVL $value, AX; VMOVD AX, X; VPBROADCASTB X, Y
#define DWORDS(value, X, Y) MOVL $value, AX; VMOVD AX, X; VPBROADCASTD X, Y

// STARTS appends the offsets of those of eight bytes whose bits are set in the low byte of BX. Y7 holds the offset of the first.
#define STARTS \
	MOVBLZX   BX, AX;         \
	SHRL      $8, BX;         \
	VPMOVZXBD (R8)(AX*8), Y0; \
	VPADDD    Y7, Y0, Y0;     \
	VMOVDQU   Y0, (R9)(DI*4); \
	VPADDD    Y8, Y7, Y7;     \
	POPCNTL   AX, AX;         \
	ADDQ      AX, DI

// func decodeWideAVX2(plane *widePlane, symbols *byte, starts *uint32, text *byte, from, to int) (read, written int)
TEXT ·decodeWideAVX2(SB), NOSPLIT, $0-64
	MOVQ starts+16(FP), R9
	MOVQ text+24(FP), SI
	MOVQ from+32(FP), CX
	MOVQ to+40(FP), R10
	SUBQ $const_vectorSize, R10
	LEAQ ·squeeze(SB), R8
	XORL DI, DI   // The characters so far.
	XORL R11, R11 // The continuation bytes that the next vector owes, as bits.
	VMOVD        CX, X7
	VPBROADCASTD X7, Y7
	DWORDS(8, X8, Y8)
	BYTES(0xC0, X9, Y9)
	BYTES(0xC1, X10, Y10)
	BYTES(0xDF, X11, Y11)
	BYTES(0xEF, X12, Y12)
	BYTES(0xA0, X13, Y13)
	BYTES(0xE0, X14, Y14)
	BYTES(0xED, X6, Y6)

	// First, check the text and note where each character starts. Bytes compare as signed.
scan:
	CMPQ      CX, R10
	JG        scanned
	VMOVDQU   (SI)(CX*1), Y0
	VPMOVMSKB Y0, R12            // Not ASCII.
	VPCMPGTB  Y0, Y9, Y1
	VPMOVMSKB Y1, BX             // Continuation bytes.
	VPCMPGTB  Y10, Y0, Y1
	VPCMPGTB  Y12, Y0, Y2
	VPANDN    Y1, Y2, Y1
	VPMOVMSKB Y1, DX             // Leads of two or three bytes.
	VPCMPGTB  Y11, Y0, Y1
	VPMOVMSKB Y1, R13
	ANDL      DX, R13            // Of three.
	VPCMPGTB  1(SI)(CX*1), Y13, Y1
	VPCMPEQB  Y14, Y0, Y2
	VPAND     Y1, Y2, Y2         // Wrong: too long for its value.
	VPCMPEQB  Y6, Y0, Y3
	VPANDN    Y3, Y1, Y3         // Wrong: a surrogate.
	VPOR      Y2, Y3, Y3
	VPMOVMSKB Y3, AX
	XORL      DX, R12
	XORL      BX, R12            // Wrong: a high byte that is neither.
	ORL       R12, AX
	SHLQ      $1, DX
	SHLQ      $2, R13
	ORQ       R11, DX
	ORQ       R13, DX            // Where continuation bytes belong.
	MOVL      DX, R12
	XORL      BX, R12
	ORL       R12, AX
	JNZ       scanned
	SHRQ      $32, DX
	MOVQ      DX, R11
	NOTL      BX
	STARTS
	STARTS
	STARTS
	STARTS
	ADDQ      $const_vectorSize, CX
	JMP       scan

scanned:
	TESTQ R11, R11
	JZ    whole
	DECQ  DI // The last character is not all checked.
	MOVL  (R9)(DI*4), CX

whole:
	MOVQ    CX, read+48(FP)
	MOVQ    DI, written+56(FP)
	VPXOR   Y0, Y0, Y0
	VMOVDQU Y0, (R9)(DI*4) // So that the last eight read nothing outside the text.
	MOVQ    plane+0(FP), DX
	MOVQ    symbols+8(FP), R10
	XORL    CX, CX
	DWORDS(0xFF, X8, Y8)
	DWORDS(0x3F, X9, Y9)
	DWORDS(0x1F, X10, Y10)
	DWORDS(0x7F, X11, Y11)
	DWORDS(0xDF, X12, Y12)

	// Then look them up, eight at a time.
lookup:
	CMPQ         CX, DI
	JGE          done
	VMOVDQU      (R9)(CX*4), Y1
	VPCMPEQD     Y2, Y2, Y2
	VPXOR        Y0, Y0, Y0
	VPGATHERDD   Y2, (SI)(Y1*1), Y0
	VPAND        Y8, Y0, Y1 // The character, if it has one byte.
	VPAND        Y10, Y0, Y3
	VPSLLD       $6, Y3, Y3
	VPSRLD       $8, Y0, Y4
	VPAND        Y9, Y4, Y4
	VPOR         Y4, Y3, Y3 // If two.
	VPSLLD       $6, Y3, Y5
	VPSRLD       $16, Y0, Y4
	VPAND        Y9, Y4, Y4
	VPOR         Y4, Y5, Y5 // If three.
	VPCMPGTD     Y11, Y1, Y4
	VPCMPGTD     Y12, Y1, Y6
	VPBLENDVB    Y4, Y3, Y1, Y1
	VPBLENDVB    Y6, Y5, Y1, Y1
	VPCMPEQD     Y2, Y2, Y2
	VPXOR        Y0, Y0, Y0
	VPGATHERDD   Y2, (DX)(Y1*1), Y0
	VPAND        Y8, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPACKUSDW    X1, X0, X0
	VPACKUSWB    X0, X0, X0
	VMOVQ        X0, (R10)(CX*1)
	ADDQ         $8, CX
	JMP          lookup

done:
	VZEROUPPER
	RET
