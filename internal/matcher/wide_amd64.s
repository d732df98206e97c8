#include "go_asm.h"
#include "textflag.h"

#define BYTES(value, X, Y) MOVL $value, AX; VMOVD AX, X; VPBROADCASTB X, Y
#define WORDS(value, X, Y) MOVL $value, AX; VMOVD AX, X; VPBROADCASTW X, Y

// KEEP takes eight bytes, of which those with bits set in the low byte of BX start a character. It appends their
// values, from X, and their offsets. Y7 holds the offset of the first byte.
#define KEEP(X) \
	MOVBLZX   BX, AX;            \
	SHRL      $8, BX;            \
	VPMOVZXBD (R8)(AX*8), Y1;    \
	VPADDD    Y7, Y1, Y1;        \
	VMOVDQU   Y1, (R9)(DI*4);    \
	VPADDD    ·eights(SB), Y7, Y7; \
	ADDL      AX, AX;            \
	VPSHUFB   (R12)(AX*8), X, X; \
	VMOVDQU   X, (R14)(DI*2);    \
	POPCNTL   AX, AX;            \
	ADDQ      AX, DI

// SIXTEEN works out the character that would start at each of sixteen bytes, and keeps those that do.
#define SIXTEEN(offset) \
	VPMOVZXBW    (offset)(SI)(CX*1), Y0;   \
	VPMOVZXBW    (offset+1)(SI)(CX*1), Y1; \
	VPMOVZXBW    (offset+2)(SI)(CX*1), Y2; \
	VPSLLW       $6, Y0, Y3;               \
	VPXOR        Y1, Y3, Y3;               \
	VPXOR        Y5, Y3, Y3;               \
	VPSLLW       $6, Y3, Y1;               \
	VPXOR        Y2, Y1, Y1;               \
	VPXOR        Y8, Y1, Y1;               \
	VPCMPGTW     Y8, Y0, Y2;               \
	VPBLENDVB    Y2, Y3, Y0, Y3;           \
	VPCMPGTW     Y4, Y0, Y2;               \
	VPBLENDVB    Y2, Y1, Y3, Y0;           \
	VEXTRACTI128 $1, Y0, X2;               \
	KEEP(X0);                              \
	KEEP(X2)

#define LOOKUP(i) \
	MOVWLZX (2*i)(R14)(CX*2), AX; \
	MOVBLZX (DX)(AX*1), AX;       \
	MOVB    AX, i(R14)(CX*1)

// func decodeWideAVX2(plane *widePlane, symbols *byte, starts *uint32, text *byte, from, to int) (read, written int)
TEXT ·decodeWideAVX2(SB), NOSPLIT, $0-64
	MOVQ starts+16(FP), R9
	MOVQ text+24(FP), SI
	MOVQ from+32(FP), CX
	MOVQ to+40(FP), R10
	SUBQ $const_vectorSize, R10
	LEAQ ·squeeze(SB), R8
	MOVQ symbols+8(FP), R14
	XORL DI, DI   // The characters so far.
	XORL R11, R11 // The continuation bytes that the next vector owes, as bits.
	VMOVD        CX, X7
	VPBROADCASTD X7, Y7
	WORDS(0xDF, X4, Y4)
	WORDS(0x3080, X5, Y5) // The marks of a lead and a continuation byte, where they end up.
	WORDS(0x80, X8, Y8)
	BYTES(0xC0, X9, Y9)
	BYTES(0xC1, X10, Y10)
	BYTES(0xDF, X11, Y11)
	BYTES(0xEF, X12, Y12)
	BYTES(0xA0, X13, Y13)
	BYTES(0xE0, X14, Y14)
	BYTES(0xED, X6, Y6)

	// First, check the text and note each character and where it starts. Bytes compare as signed.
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
	LEAQ      ·squeezeWords(SB), R12
	SIXTEEN(0)
	SIXTEEN(16)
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
	MOVQ    plane+0(FP), DX
	XORL    CX, CX

	// Then put each one's symbol in the place of the characters.
lookup:
	CMPQ CX, DI
	JGE  done
	LOOKUP(0); LOOKUP(1); LOOKUP(2); LOOKUP(3); LOOKUP(4); LOOKUP(5); LOOKUP(6); LOOKUP(7)
	ADDQ $8, CX
	JMP  lookup

done:
	VZEROUPPER
	RET
