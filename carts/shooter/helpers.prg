'Small tools that every other file uses.

'A new object with a picture and a place, or _S_NULL if its pool is used up.
DEF SPAWN(C,PICTURE,X,Y,Z)
 VAR S=SP_NEWOBJECT(C)
 IF S!=_S_NULL THEN SPCHR S,PICTURE:SPOFS S,X,Y,Z
 RETURN S
END

'Shows a sprite's picture and those after it in turn, for ever.
DEF CYCLE S,PICTURES,FRAMES_EACH
 DIM KEYS[0]
 VAR I
 FOR I=0 TO PICTURES-1
  PUSH KEYS,FRAMES_EACH:PUSH KEYS,I
 NEXT
 SPANIM S,"I+",KEYS,0
END

'Angles are in degrees, clockwise: 0 is right and 90 is down.
DEF FLY S,ANGLE,DISTANCE,FRAMES
 VAR A=RAD(ANGLE)
 SPANIM S,"XY+",-MAX(1,FRAMES),COS(A)*DISTANCE,SIN(A)*DISTANCE
END

DEF ANGLE_TO_SHIP(X,Y)
 RETURN DEG(ATAN(SHIP_Y-Y,SHIP_X-X))
END

'Counts an object's frames: call it once in each.
DEF GROW_OLDER(S)
 VAR AGE%=SPVAR(S,F_AGE)+1
 SPVAR S,F_AGE,AGE%
 RETURN AGE%
END

DEF IS_OUTSIDE(X,Y,MARGIN)
 RETURN X<-MARGIN || X>_SCW+MARGIN || Y<-MARGIN || Y>_SCH+MARGIN
END

DEF CLAMP(VALUE,LOW,HIGH)
 RETURN MAX(LOW,MIN(VALUE,HIGH))
END

'From -SIZE to SIZE, for looks alone. It draws on random series 1,
'so that changing an effect does not change what the enemies do.
DEF JITTER(SIZE)
 RETURN RND(1,SIZE*2+1)-SIZE
END

'Plays a sound from the side of the screen where it happens.
DEF SOUND_AT X,NUMBER,PITCH,VOLUME
 BEEP NUMBER,PITCH,VOLUME,CLAMP(24+X/5,0,127)
END
