'The land: two BG maps that leapfrog each other for ever,
'with woods and hills behind them.

DIM COURSE$[6] 'its rows, from the one below the gauges
DIM ARENA$[6]  'flat land, which repeats after the course
VAR COURSE_MAPS

DEF LOAD_COURSE
  RESTORE @COURSE:READ_ROWS COURSE$
  RESTORE @ARENA:READ_ROWS ARENA$
  COURSE_MAPS=LEN(COURSE$[0]) DIV MAP_COLUMNS
END

'Joins stretches of six rows end to end, up to a "".
DEF READ_ROWS ROWS$
  VAR I,ROW$
  REPEAT
    READ ROW$
    INC ROWS$[I MOD 6],ROW$
    INC I
  UNTIL ROW$==""
END

'Clears the screen and lays the field out from one map on.
DEF START_FIELD MAP
  VAR I
  SPCLR
  WHILE LEN(SPARKS):I=POP(SPARKS):WEND
  FOR I=0 TO 1
    BGSCREEN I,MAP_COLUMNS,MAP_ROWS
    BGSCALE I,2,2
    BGOFS I,0,0,Z_GROUND
  NEXT
  BUILD_SCENERY
  START_BACKDROP
  GAME[CAMERA]=MAP*MAP_WIDTH
  LEFT_MAP=MAP
  FILL_MAP MAP:FILL_MAP MAP+1
  SCROLL_FIELD 0
END

DEF SCROLL_FIELD PIXELS
  INC GAME[CAMERA],PIXELS
  VAR X=FLOOR(GAME[CAMERA]),MAP
  IF X>=(LEFT_MAP+1)*MAP_WIDTH THEN
    'The left map is off the screen: reuse it on the right.
    INC LEFT_MAP
    FILL_MAP LEFT_MAP+1
  ENDIF
  FOR MAP=LEFT_MAP TO LEFT_MAP+1
    BGHOME MAP MOD 2,MAP*MAP_WIDTH-X,0
  NEXT
  'Far things move more slowly, and repeat.
  BGHOME 2,-(X DIV 3 MOD 384),0
  BGHOME 3,-(X DIV 8 MOD 768),0
END

DEF IS_IN_ARENA()
  RETURN LEFT_MAP>=COURSE_MAPS
END

DEF PLAN$(COLUMN,ROW)
  IF ROW<1 THEN RETURN " "
  VAR R=MIN(ROW-1,5),PAST=COLUMN-LEN(COURSE$[0])
  IF PAST<0 THEN RETURN COURSE$[R][MAX(COLUMN,0)]
  RETURN ARENA$[R][PAST MOD LEN(ARENA$[0])]
END

DEF FILL_MAP MAP
  VAR X,ROW
  FOR X=0 TO MAP_COLUMNS-1
    VAR COLUMN=MAP*MAP_COLUMNS+X
    FOR ROW=0 TO MAP_ROWS-1
      BGPUT MAP MOD 2,X,ROW,TILE_FOR(COLUMN,ROW)
      SPAWN PLAN$(COLUMN,ROW),(COLUMN+.5)*TILE,(ROW+1)*TILE
    NEXT
  NEXT
END

DEF TILE_FOR(COLUMN,ROW)
  VAR MARK$=PLAN$(COLUMN,ROW)
  IF MARK$=="#" THEN RETURN EARTH_TILE(COLUMN,ROW)
  IF MARK$=="=" THEN RETURN 676
  IF MARK$=="X" THEN RETURN CRATE_TILE
  IF PLAN$(COLUMN,ROW+1)!="#" THEN RETURN 0
  'Flowers grow here and there.
  IF COLUMN MOD 9==6 THEN RETURN 862
  RETURN 0
END

'Earth has grass on top, and an edge where it ends.
DEF EARTH_TILE(COLUMN,ROW)
  VAR FOUND=610
  IF PLAN$(COLUMN,ROW-1)=="#" THEN INC FOUND,32
  IF PLAN$(COLUMN-1,ROW)!="#" THEN DEC FOUND
  IF PLAN$(COLUMN+1,ROW)!="#" THEN INC FOUND
  RETURN FOUND
END

'Is there earth all the way under the next few steps?
DEF IS_SAFE_BELOW(X)
  VAR I
  FOR I=0 TO 4
    IF PLAN$(X DIV TILE+I,6)!="#" THEN RETURN FALSE
  NEXT
  RETURN TRUE
END

DEF BREAK_CRATE X,Y
  IF TILE_AT(X,Y)!=CRATE_TILE THEN RETURN
  VAR LAYER,COLUMN,ROW
  FIND_CELL X,Y OUT LAYER,COLUMN,ROW
  BGPUT LAYER,COLUMN,ROW,0
  BURST SMOKE,TILE_START(X)+16,TILE_START(Y)+16,2
  REWARD 50,X,Y
  BEEP SND_SMASH
END

'Layer 2 is woods and the river; 3 is hills and clouds.
DEF BUILD_SCENERY
  VAR X
  BGSCREEN 2,50,15:BGOFS 2,0,0,Z_HILLS
  BGSCREEN 3,48,8:BGOFS 3,0,0,Z_HILLS+2
  BGSCALE 3,2,2
  BGFILL 2,0,13,49,14,158
  BGFILL 2,0,12,49,12,"037A037E" 'two halves of a bush
  FOR X=0 TO 24 STEP 24
    PINE X+3,6:PINE X+14,6:PINE X+18,6
    STAMP 3,X+2,2,816,3,2:STAMP 3,X+12,1,816,4,2
    BGPUT 3,X+8,2,819:BGPUT 3,X+20,3,819
  NEXT
  FOR X=0 TO 42 STEP 6:STAMP 3,X,4,820,6,2:NEXT
  BGFILL 3,0,6,47,6,97
END

DEF PINE X,Y
  BGPUT 2,X+1,Y,596
  STAMP 2,X,Y+1,627,3,6
END

'Copies a block of tiles from the sheet to a layer.
DEF STAMP LAYER,X,Y,FIRST,W,H
  VAR I
  FOR I=0 TO W*H-1
    BGPUT LAYER,X+I MOD W,Y+I DIV W,FIRST+I MOD W+I DIV W*32
  NEXT
END

'The course, in stretches of two maps. Make it your own!
' # earth   = brick   X crate   o coin   + heart
' s slime   b bat     N K W emblems of the three forms
@COURSE
DATA "                                "
DATA "                                "
DATA "                    oo          "
DATA "                   o  o       oo"
DATA "            ooo     XX       ###"
DATA "################################"

DATA "                                "
DATA "                     oo         "
DATA "      oo            o  o        "
DATA "     o  o                       "
DATA "##            s              N  "
DATA "######  #############  #########"

DATA "                   ooo          "
DATA "            oo     ===          "
DATA "           o  o            b    "
DATA "                                "
DATA "      s  s           s        s "
DATA "############  ##################"

DATA "       ooo                      "
DATA "       ===     oo               "
DATA "              o  o              "
DATA "   oo                    ooo    "
DATA "  ####       ##  ###        s   "
DATA "###############  ###############"

DATA "                                "
DATA "                                "
DATA "                   o o          "
DATA "                  ######        "
DATA "  K    s   X   X########        "
DATA "################################"

DATA "                                "
DATA "                                "
DATA "                  oo            "
DATA "          X      o  o        +  "
DATA "   s     XX               b     "
DATA "##################  ############"

DATA "                 ooo       oo   "
DATA "            oo       b    o  o  "
DATA "           o                    "
DATA "                                "
DATA "    W             s             "
DATA "###########  #########  ########"

DATA "  ooo         ooooo             "
DATA "              b                 "
DATA "        ooo               oo    "
DATA "       =====             o  o   "
DATA "  ####          ooo  s          "
DATA "#######   ################  ####"

DATA "                                "
DATA "                     oo         "
DATA "     b        oo    o  o        "
DATA "             #####              "
DATA "    ooo   ###########  ####   + "
DATA "#####################  #########"

DATA "                                "
DATA "                                "
DATA "   oo            oo             "
DATA "  o  o          o  o            "
DATA "          s            ooooo  b "
DATA "###  ############  #############"
DATA ""

@ARENA
DATA "                                "
DATA "                                "
DATA "                                "
DATA "                                "
DATA "                                "
DATA "################################"
DATA ""
