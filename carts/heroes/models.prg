'What the game knows: the game record, the hero's forms
'and the best score.

'A game is an array that the scenes hand to one another.
'These name its places.
VAR SCORE=0,COINS=1,LIFE=2,ROUND_NO=3
VAR FORM=4,FORM_TIME=5
VAR CAMERA=6 'how far the field has scrolled
DIM GAME[7]  'the game being played

VAR KIT=0,NINJA=1,KNIGHT=2,WITCH=3
DIM FORM_NAME$[4],FORM_POWER$[4],FORM_FRAMES[4]
DIM FORM_WALKER[4],FORM_EMBLEM[4],FORM_COLOR[4]
DIM SKY_TOP[4],SKY_LOW[4],HILL_TINT[4]

VAR BEST

DEF NEW_GAME()
  DIM FRESH[7]
  FRESH[LIFE]=FULL_LIFE
  FRESH[ROUND_NO]=1
  RETURN FRESH
END

'Each of the first four rounds is faster than the last.
DEF SPEED()
  RETURN RUN_SPEED+MIN(GAME[ROUND_NO]-1,3)*SPEED_PER_ROUND
END

DEF ADD_SCORE POINTS
  INC GAME[SCORE],POINTS
  SAVE_IF_BEST GAME[SCORE]
END

DEF LOAD_BEST
  IF CHKFILE("TXT:BEST") THEN BEST=VAL(LOAD("TXT:BEST",0))
END

'A best score is saved at once, so that quitting in mid-game keeps it.
DEF SAVE_IF_BEST POINTS
  IF POINTS>BEST THEN SAVE "TXT:BEST",FORMAT$("%D",POINTS)
END

'Makes a result the one to beat if it is the best yet, and says if it was.
DEF KEEP_BEST(POINTS)
  IF POINTS<=BEST THEN RETURN FALSE
  SAVE_IF_BEST POINTS
  BEST=POINTS
  RETURN TRUE
END

DEF LOAD_FORMS
  VAR F
  RESTORE @FORMS
  FOR F=KIT TO WITCH
    READ FORM_NAME$[F],FORM_POWER$[F],FORM_FRAMES[F]
    READ FORM_WALKER[F],FORM_EMBLEM[F],FORM_COLOR[F]
    READ SKY_TOP[F],SKY_LOW[F],HILL_TINT[F]
  NEXT
END

'Name, power, frames that it lasts; walker and emblem
'templates, colour; top of the sky, horizon, hills.
@FORMS
DATA "KIT","",0
DATA 2784,2270,&HFF50C048
DATA &HFF3880F0,&HFFC0F0F8,&HFFD0F0FF
DATA "NINJA","Jumps twice, throws stars",600
DATA 2664,2230,&HFF58D8E8
DATA &HFF101038,&HFF5878D0,&HFF6880D8
DATA "KNIGHT","Smashes foes and crates",480
DATA 2704,2233,&HFFF8B830
DATA &HFFB02848,&HFFFFD070,&HFFF09878
DATA "WITCH","Hold to fly; attracts coins",540
DATA 2564,2204,&HFFF888D0
DATA &HFF402080,&HFFF8A0C8,&HFFC090E8
