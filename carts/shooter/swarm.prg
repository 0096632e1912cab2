'The swarm of spinning discs that makes up stage 1. Start reading here:
'this is the simplest enemy, and SPANIM does all of its moving.

VAR SWARM_DELAY 'frames between discs; 0 for no swarm
VAR DESCENDING=_S_ACTIVE,CHARGING=_S_ACTIVE+1

'The class object makes the discs.
DEF UPDATE_ENEMY_C C
 IF SWARM_DELAY==0 || CLOCK MOD SWARM_DELAY THEN RETURN
 VAR S=NEW_FOE(C,3251,50+RND(300),-8,1,100)
 IF S==_S_NULL THEN RETURN
 SPANIM S,"XY+",-180,0,256     'slide 256 pixels down in 180 frames
 SPANIM S,"I+",5,0,5,1,5,2,0   'three pictures, 5 frames each, for ever
END

DEF UPDATE_ENEMY S
 VAR X,Y
 SPOFS S OUT X,Y
 IF Y>_SCH || X<0 || X>_SCW THEN SP_FREE S:RETURN
 IF SP_GETSTATE(S)!=DESCENDING THEN RETURN
 IF Y>=SHIP_Y THEN
  'Level with the ship: turn toward it.
  SP_SETSTATE S,CHARGING
  IF SHIP_X<X THEN SPANIM S,"XY+",-150,-400,0 ELSE SPANIM S,"XY+",-150,400,0
 ELSEIF RND(100)==0 THEN
  FIRE_ESHOT X,Y
 ENDIF
END

DEF FIRE_ESHOT X,Y
 VAR S=SPAWN(ESHOT,3372,X,Y,Z_BULLET)
 IF S==_S_NULL THEN RETURN
 SPCOL S,-2,-2,4,4
 SPCOLOR S,PINK
 SPANIM S,"I+",5,0,5,1,5,2,5,3,0
 FLY S,ANGLE_TO_SHIP(X,Y),500,150
END

DEF UPDATE_ESHOT S
 VAR X,Y
 SPOFS S OUT X,Y
 IF IS_OUTSIDE(X,Y,0) THEN SP_FREE S
END
