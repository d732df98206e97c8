#include "go_asm.h"
#include "textflag.h"

#define SPLAT(value, X, Y) \
	MOVL         $value, AX; \
	VMOVD        AX, X;      \
	VPBROADCASTB X, Y

// SIXTEEN looks the indexes in Y2 up in one sixteen of a table, adds the result to Y1, and moves
// on to the next sixteen. An index that has gone negative stays so, and looks up zero.
#define SIXTEEN(offset) \
	VMOVDQU (offset)(DX), Y3; \
	VPSHUFB Y2, Y3, Y3;       \
	VPXOR   Y3, Y1, Y1;       \
	VPSUBSB Y8, Y2, Y2

#define LOOKUP(table) \
	SIXTEEN(table); SIXTEEN(table+32); SIXTEEN(table+64); SIXTEEN(table+96); \
	SIXTEEN(table+128); SIXTEEN(table+160); SIXTEEN(table+192); SIXTEEN(table+224)

// SQUEEZE writes those of the low eight bytes of X whose bits are set in the low byte of BX.
#define SQUEEZE(X) \
	MOVBLZX BX, AX;         \
	SHRL    $8, BX;         \
	VMOVQ   (R8)(AX*8), X3; \
	VPSHUFB X3, X, X3;      \
	VMOVQ   X3, (DI);       \
	POPCNTL AX, AX;         \
	ADDQ    AX, DI

// func decodeAVX2(tables *vectorTables, symbols, text *byte, length int) (read, written int)
TEXT ·decodeAVX2(SB), NOSPLIT, $0-48
	MOVQ tables+0(FP), DX
	MOVQ symbols+8(FP), DI
	MOVQ text+16(FP), SI
	MOVQ length+24(FP), CX
	LEAQ -const_vectorSize(SI)(CX*1), CX // Where the last whole vector starts.
	LEAQ ·squeeze(SB), R8
	SPLAT(16, X8, Y8)
	SPLAT(0x80, X9, Y9)
	SPLAT(0xC0, X10, Y10)
	SPLAT(const_vectorDropped, X11, Y11)
	SPLAT(const_vectorStop, X12, Y12)
	VPBROADCASTB (vectorTables_leads)(DX), Y13
	VPBROADCASTB (vectorTables_leads+1)(DX), Y14
	MOVL $3, R10 // The marks in the two bytes before a vector, as bits. At the start there may be one.

loop:
	CMPQ      SI, CX
	JA        done
	PREFETCHT1 const_pieceSize(SI) // The next piece then arrives while this one is walked.
	VMOVDQU   (SI), Y0   // The bytes.
	VMOVDQU   -1(SI), Y4 // The byte before each.
	VMOVDQU   Y0, Y2
	VPXOR     Y1, Y1, Y1 // Their symbols.
	LOOKUP(vectorTables_ascii)
	VPOR      Y0, Y4, Y2
	VPMOVMSKB Y2, AX
	TESTL     AX, AX
	JNZ       mixed

	// Fast path: all ASCII, so a symbol a byte.
	VPCMPEQB  Y12, Y1, Y2
	VPMOVMSKB Y2, AX
	TESTL     AX, AX
	JNZ       mixed
	VMOVDQU   Y1, (DI)
	ADDQ      $const_vectorSize, DI
	ADDQ      $const_vectorSize, SI
	JMP       loop

mixed:
	// A two-byte character's symbol goes where its second byte is.
	VPCMPGTB Y0, Y10, Y5  // Continuation bytes.
	VPCMPEQB Y13, Y4, Y6
	VPCMPEQB Y14, Y4, Y4  // After the second lead.
	VPOR     Y4, Y6, Y6   // After either.
	VPXOR    Y5, Y6, Y7   // Wrong: one without the other.
	VPANDN   Y10, Y9, Y2
	VPAND    Y2, Y4, Y4   // 64 for the second block.
	VPANDN   Y0, Y10, Y2
	VPOR     Y4, Y2, Y2
	VPANDN   Y9, Y6, Y3   // Negative for any other byte.
	VPOR     Y3, Y2, Y2

	VMOVDQU   vectorTables_marks(DX), Y4
	VPSHUFB   Y2, Y4, Y4
	VPSRLW    $4, Y2, Y6
	VPANDN    Y6, Y9, Y6
	VMOVDQU   vectorTables_markBits(DX), Y3
	VPSHUFB   Y6, Y3, Y6
	VPAND     Y6, Y4, Y4
	VPCMPEQB  Y6, Y4, Y4
	VPMOVMSKB Y4, R11     // Marks.
	LEAQ      (R10)(R11*4), R10
	ANDL      R10, R11    // Those that follow another.
	SHRQ      $32, R10

	LOOKUP(vectorTables_blocks)
	VPCMPEQB Y13, Y0, Y4
	VPCMPEQB Y14, Y0, Y6
	VPOR     Y6, Y4, Y4   // Leads.
	VPOR     Y5, Y4, Y5
	VPANDN   Y0, Y5, Y5   // Wrong: a high byte that is neither.
	VPCMPEQB Y12, Y1, Y6
	VPOR     Y5, Y7, Y7
	VPOR     Y6, Y7, Y7
	VPMOVMSKB Y7, R9
	ORL      R11, R9      // The bytes that stop it.

	// Keep the symbols before the first of those, or all if there is none.
	VPCMPEQB     Y11, Y1, Y6
	VPOR         Y6, Y4, Y4
	VPMOVMSKB    Y4, BX
	ORL          R9, BX
	NOTL         BX
	LEAL         -1(R9), AX
	XORL         R9, AX
	ANDL         AX, BX
	VEXTRACTI128 $1, Y1, X2
	SQUEEZE(X1)
	VPSRLDQ      $8, X1, X1
	SQUEEZE(X1)
	SQUEEZE(X2)
	VPSRLDQ      $8, X2, X2
	SQUEEZE(X2)
	TESTL        R9, R9
	JNZ          stopped
	ADDQ         $const_vectorSize, SI
	JMP          loop

stopped:
	BSFL R9, R9
	ADDQ R9, SI

done:
	SUBQ text+16(FP), SI
	SUBQ symbols+8(FP), DI
	MOVQ SI, read+32(FP)
	MOVQ DI, written+40(FP)
	VZEROUPPER
	RET
