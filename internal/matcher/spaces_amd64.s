#include "go_asm.h"
#include "textflag.h"

// Each of these sets a vector of symbols against the symbols that follow them.

// func countWordsAVX2(symbols *byte, length int) int
TEXT ·countWordsAVX2(SB), NOSPLIT, $0-24
	MOVQ symbols+0(FP), SI
	MOVQ length+8(FP), DX
	XORL CX, CX
	XORL BX, BX

loop:
	CMPQ      CX, DX
	JGE       done
	VMOVDQU   (SI)(CX*1), Y0
	VPANDN    1(SI)(CX*1), Y0, Y0
	VPMOVMSKB Y0, AX // The top bit of a symbol says that it is of a word.
	POPCNTL   AX, AX
	ADDQ      AX, BX
	ADDQ      $const_vectorSize, CX
	JMP       loop

done:
	MOVQ BX, ret+16(FP)
	VZEROUPPER
	RET

// func skipSingleSpacesAVX2(symbols *byte, length int, space byte) int
TEXT ·skipSingleSpacesAVX2(SB), NOSPLIT, $0-32
	MOVQ         symbols+0(FP), SI
	MOVQ         length+8(FP), DX
	MOVBLZX      space+16(FP), AX
	VMOVD        AX, X2
	VPBROADCASTB X2, Y2
	XORL         CX, CX

loop:
	CMPQ      CX, DX
	JGE       done
	VPCMPEQB  (SI)(CX*1), Y2, Y0
	VPCMPEQB  1(SI)(CX*1), Y2, Y1
	VPAND     Y0, Y1, Y0
	VPMOVMSKB Y0, AX
	TESTL     AX, AX
	JNZ       found
	ADDQ      $const_vectorSize, CX
	JMP       loop

found:
	BSFL AX, AX
	ADDQ AX, CX

done:
	MOVQ CX, ret+24(FP)
	VZEROUPPER
	RET
