'What maps.prg and sounds.prg both need for names, which may be in any letter case.

DEF __UPPER$(TEXT$)
 VAR UPPER$="",I%,CODE%
 FOR I%=0 TO LEN(TEXT$)-1
  CODE%=ASC(TEXT$[I%])
  UPPER$=UPPER$+CHR$(CODE%-32*(CODE%>=97 && CODE%<=122))
 NEXT
 RETURN UPPER$
END

'A name without an ending, which is given in upper case.
DEF __WITHOUT$(NAME$,ENDING$)
 IF __UPPER$(RIGHT$(NAME$,LEN(ENDING$)))!=ENDING$ THEN RETURN NAME$
 RETURN LEFT$(NAME$,LEN(NAME$)-LEN(ENDING$))
END
