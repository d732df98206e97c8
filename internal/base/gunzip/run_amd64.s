#include "go_asm.h"
#include "textflag.h"

#define TABLES   R8
#define IN       SI  // The first byte that is not yet in BITS.
#define OUT      DI
#define BITS     AX  // The next bits of the input,
#define COUNT    CX  // of which so many are before IN.
#define STEP     BX  // The entry of tables.steps.
#define FAR      R9  // The entry of tables.distances.
#define AFTER    R10 // BITS after the step's literal and length.
#define LENGTH   R11
#define DISTANCE R12
#define TO       R13 // Where the match goes,
#define FROM     R14 // and where it comes from.
#define NO_MATCH R15

// EXTRA gives the extra bits that an entry takes from the front of some bits.
#define EXTRA(entry, bits, result) \
	BZHIL entry, bits, result;        \
	RORXL $const_extraAt, entry, DX;  \
	SHRXL DX, result, result

#define LOOK_UP_STEP \
	MOVL BITS, STEP;                      \
	ANDL $((1<<const_stepBits)-1), STEP;  \
	MOVL tables_steps(TABLES)(STEP*4), STEP

// func run(t *tables, in []byte, bit int, out []byte, written int) (newBit, newWritten int)
TEXT ·run(SB), NOSPLIT, $16-88
	MOVQ t+0(FP), TABLES
	MOVL $const_noMatch, NO_MATCH
	MOVQ out_base+40(FP), OUT
	MOVQ out_len+48(FP), DX
	ADDQ OUT, DX
	MOVQ DX, outEnd-16(SP)
	ADDQ written+64(FP), OUT
	MOVQ in_base+8(FP), IN
	MOVQ in_len+16(FP), DX
	LEAQ -const_peekBytes(IN)(DX*1), DX
	MOVQ DX, lastLoad-8(SP)

	// Start with the rest of seven bytes.
	MOVQ  bit+32(FP), FAR
	MOVQ  FAR, COUNT
	SHRQ  $3, COUNT
	ADDQ  COUNT, IN
	ANDL  $7, FAR
	MOVL  $56, COUNT
	SUBL  FAR, COUNT
	ADDQ  $7, IN
	CMPQ  IN, DX
	JA    done
	SHRXQ FAR, -7(IN), BITS
	LOOK_UP_STEP

step:
	CMPQ  IN, lastLoad-8(SP)
	JA    done
	CMPQ  OUT, outEnd-16(SP)
	JAE   done
	TESTL STEP, STEP
	JZ    done

	// Fill BITS up to at least 56. A step takes at most 38, so the next can be looked up before they are filled again.
	SHLXQ COUNT, (IN), DX
	ORQ   DX, BITS
	MOVL  COUNT, DX
	XORL  $63, DX
	SHRL  $3, DX
	ADDQ  DX, IN
	ORL   $56, COUNT

	SHRXQ   STEP, BITS, AFTER
	MOVL    AFTER, FAR
	ANDL    $(const_noMatch-1), FAR
	CMPL    STEP, $(1<<const_lengthBaseAt)
	CMOVLCS NO_MATCH, FAR
	MOVL    tables_distances(TABLES)(FAR*4), FAR
	TESTL   FAR, FAR
	JZ      done

	// The literal is always written, and stays only if the step has one.
	RORXL $const_literalAt, STEP, DX
	MOVB  DX, (OUT)
	MOVQ  OUT, TO
	BTL   $const_hasLiteralAt, STEP
	ADCQ  $0, TO

	EXTRA(STEP, BITS, LENGTH)
	MOVL STEP, DX
	SHRL $const_lengthBaseAt, DX
	ADDL DX, LENGTH
	EXTRA(FAR, AFTER, DISTANCE)
	MOVL FAR, DX
	SHRL $const_distanceBaseAt, DX
	ADDL DX, DISTANCE
	MOVQ TO, FROM
	SUBQ DISTANCE, FROM
	CMPQ FROM, out_base+40(FP)
	JB   done

	// The step is sound, so take its bits.
	SHRXQ   FAR, AFTER, BITS
	ADDL    STEP, FAR
	MOVBLZX FAR, FAR
	SUBL    FAR, COUNT
	LOOK_UP_STEP
	LEAQ    (TO)(LENGTH*1), OUT

	CMPL LENGTH, DISTANCE
	JA   repeat

copy:
	VMOVDQU (FROM), Y0
	VMOVDQU Y0, (TO)
	CMPL    LENGTH, $const_copySize
	JBE     step
	ADDQ    $const_copySize, FROM
	ADDQ    $const_copySize, TO
	SUBL    $const_copySize, LENGTH
	JMP     copy

	// The match reaches into its own bytes.
repeat:
	MOVBLZX (FROM), DX
	MOVB    DX, (TO)
	INCQ    FROM
	INCQ    TO
	CMPQ    TO, OUT
	JB      repeat
	JMP     step

done:
	SUBQ in_base+8(FP), IN
	SHLQ $3, IN
	SUBQ COUNT, IN
	MOVQ IN, newBit+72(FP)
	SUBQ out_base+40(FP), OUT
	MOVQ OUT, newWritten+80(FP)
	VZEROUPPER
	RET
