#include "go_asm.h"
#include "textflag.h"

#define BYTES(value, X, Y) MOVL $value, AX; VMOVD AX, X; VPBROADCASTB X, Y
#define LANES(value, X, Y) MOVL $value, AX; VMOVD AX, X; VPBROADCASTD X, Y

// EIGHT appends the characters that end in eight bytes. The low ten bits of BX say which of those, and of the two before them, end one.
// Each character's bytes go to a lane, lose their marks, and are multiplied together.
#define EIGHT(offset) \
	MOVL           BX, AX;                  \
	ANDL           $0x3FF, AX;              \
	SHLL           $5, AX;                  \
	VBROADCASTI128 (offset-2)(SI), Y1;      \
	VPSHUFB        (R8)(AX*1), Y1, Y1;      \
	VPAND          Y4, Y1, Y1;              \
	VPMADDUBSW     Y5, Y1, Y1;              \
	VPMADDWD       Y7, Y1, Y1;              \
	VMOVDQU        Y1, (DI);                \
	SHRL           $7, AX;                  \
	POPCNTL        AX, AX;                  \
	LEAQ           (DI)(AX*4), DI;          \
	SHRQ           $8, BX

// LOOKUP reads only the low half of a lane, since those past the last character may hold anything.
#define LOOKUP(i) \
	MOVWLZX (4*(i))(SI), AX; \
	MOVBLZX (DX)(AX*1), AX;  \
	MOVB    AX, (i)(R8)

#define LOOKUP4(i) LOOKUP(i); LOOKUP(i+1); LOOKUP(i+2); LOOKUP(i+3)

// func decodeWideAVX2(plane *widePlane, symbols *byte, characters *rune, text *byte, length int) (read, written int)
TEXT ·decodeWideAVX2(SB), NOSPLIT, $0-56
	MOVQ characters+16(FP), DI
	MOVQ text+24(FP), SI
	MOVQ length+32(FP), R10
	LEAQ -(const_vectorSize+6)(SI)(R10*1), R10 // The last start of a vector. EIGHT reads six bytes past one.
	LEAQ ·gather(SB), R8
	XORL R11, R11 // The continuation bytes that the next vector owes, as bits.
	MOVL $3, R9   // Which of the two bytes before it end a character.
	LANES(0x000F3F7F, X4, Y4)
	LANES(0x00014001, X5, Y5)
	LANES(0x10000001, X7, Y7)
	BYTES(0xC0, X9, Y9)
	BYTES(0xC1, X10, Y10)
	BYTES(0xDF, X11, Y11)
	BYTES(0xEF, X12, Y12)
	BYTES(0xA0, X13, Y13)
	BYTES(0xE0, X14, Y14)
	BYTES(0xED, X6, Y6)

	// First, check the text and note each character. Bytes compare as signed.
scan:
	CMPQ       SI, R10
	JA         scanned
	PREFETCHT1 const_pieceSize(SI) // The next piece then arrives while this one is walked.
	VMOVDQU    (SI), Y0
	VMOVDQU    -1(SI), Y8          // The byte before each.
	VPMOVMSKB  Y0, R12             // Not ASCII.
	VPCMPGTB   Y0, Y9, Y1
	VPMOVMSKB  Y1, BX              // Continuation bytes.
	VPCMPGTB   Y10, Y0, Y1
	VPCMPGTB   Y12, Y0, Y2
	VPANDN     Y1, Y2, Y1
	VPMOVMSKB  Y1, DX              // Leads of two or three bytes.
	VPCMPGTB   Y11, Y0, Y1
	VPMOVMSKB  Y1, R13
	ANDL       DX, R13             // Of three.
	VPCMPGTB   Y0, Y13, Y1
	VPCMPEQB   Y14, Y8, Y2
	VPAND      Y1, Y2, Y2          // Wrong: too long for its value.
	VPCMPEQB   Y6, Y8, Y3
	VPANDN     Y3, Y1, Y3          // Wrong: a surrogate.
	VPOR       Y2, Y3, Y3
	VPMOVMSKB  Y3, AX
	XORL       DX, R12
	XORL       BX, R12             // Wrong: a high byte that is neither.
	ORL        R12, AX
	SHLQ       $1, DX
	SHLQ       $2, R13
	ORQ        R11, DX
	ORQ        R13, DX             // Where continuation bytes belong.
	XORL       DX, BX
	ORL        BX, AX
	JNZ        scanned
	MOVQ       DX, R11
	SHRQ       $32, R11

	// A byte ends a character if no continuation byte belongs after it.
	SHRQ $1, DX
	NOTL DX
	LEAQ (R9)(DX*4), BX
	EIGHT(0); EIGHT(8); EIGHT(16); EIGHT(24)
	MOVQ BX, R9
	ADDQ $const_vectorSize, SI
	JMP  scan

scanned:
	TESTQ R11, R11
	JZ    decoded

	// Go back to the start of the character that the last vector ended in.
back:
	DECQ SI
	CMPB (SI), $-64
	JLT  back

decoded:
	SUBQ text+24(FP), SI
	MOVQ SI, read+40(FP)
	MOVQ characters+16(FP), SI
	SUBQ SI, DI
	SHRQ $2, DI
	MOVQ DI, written+48(FP)
	MOVQ plane+0(FP), DX
	MOVQ symbols+8(FP), R8
	ADDQ R8, DI

	// Then look up each one's symbol.
lookup:
	CMPQ R8, DI
	JAE  done
	LOOKUP4(0); LOOKUP4(4); LOOKUP4(8); LOOKUP4(12)
	ADDQ $64, SI
	ADDQ $16, R8
	JMP  lookup

done:
	VZEROUPPER
	RET

#define COPY(offset) VMOVDQU offset(SI), Y1; VMOVDQU Y1, offset(DI)

// func copySettledAVX2(symbols *byte, characters *rune, from *piece, start int) int
TEXT ·copySettledAVX2(SB), NOSPLIT, $0-40
	MOVQ symbols+0(FP), R8
	MOVQ characters+8(FP), DI
	MOVQ from+16(FP), DX
	MOVQ start+24(FP), CX
	LEAQ piece_characters(DX)(CX*4), SI
	BYTES(const_unsettled, X2, Y2)

loop:
	VMOVDQU   piece_symbols(DX)(CX*1), Y0
	VMOVDQU   Y0, (R8)
	COPY(0); COPY(32); COPY(64); COPY(96)
	VPCMPEQB  Y0, Y2, Y0
	VPMOVMSKB Y0, AX
	TESTL     AX, AX
	JNZ       found
	ADDQ      $const_vectorSize, CX
	ADDQ      $const_vectorSize, R8
	SUBQ      $-128, SI
	SUBQ      $-128, DI
	JMP       loop

found:
	BSFL AX, AX
	ADDQ AX, CX
	MOVQ CX, ret+32(FP)
	VZEROUPPER
	RET
