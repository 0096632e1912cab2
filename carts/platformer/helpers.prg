'Small tools that the other files share.

'Stands instance S at the bottom middle of map object O's rectangle.
DEF PLACE S,O,PICTURE,Z
 VAR X,Y,W,H
 MAP_BOX O OUT X,Y,W,H
 SPCHR S,PICTURE
 SPOFS S,X+W/2,Y+H,Z
 SPVAR S,F_OBJECT,O
END

'Gives a standing sprite a hit box of that width and height.
DEF HIT_BOX S,W,H
 SPCOL S,-W/2,-H,W,H
END

'Rafts, moths and drips travel within the rectangle that they have in the map.
'Its property "frames" is how long a round trip takes, and "delay" holds it back.
DEF START_TRIP S,O
 SPVAR S,F_FRAMES,MAX(1,MAP_NUMBER(O,"frames",240))
 SPVAR S,F_DELAY,MAP_NUMBER(O,"delay",0)
END

'How much of its round trip an object has made, from 0 to 1.
DEF TRIP_SHARE(S)
 VAR TRIPS=(CLOCK-SPVAR(S,F_DELAY))/SPVAR(S,F_FRAMES)
 RETURN TRIPS-FLOOR(TRIPS)
END

'Where an object of that size stands now, as it swings from the top left
'corner of its rectangle to the bottom right one and back.
DEF SWING S,SIZE_X,SIZE_Y OUT X,Y
 VAR LEFT,TOP,W,H
 MAP_BOX SPVAR(S,F_OBJECT) OUT LEFT,TOP,W,H
 VAR ALONG=(1-COS(TRIP_SHARE(S)*2*PI()))/2
 X=ROUND(LEFT+SIZE_X/2+(W-SIZE_X)*ALONG)
 Y=ROUND(TOP+SIZE_Y+(H-SIZE_Y)*ALONG)
END

DEF CLAMP(VALUE,LOW,HIGH)
 RETURN MAX(LOW,MIN(VALUE,HIGH))
END

'VALUE, moved towards GOAL by no more than AMOUNT.
DEF APPROACH(VALUE,GOAL,AMOUNT)
 RETURN CLAMP(GOAL,VALUE-AMOUNT,VALUE+AMOUNT)
END

'The remainder of a division, which unlike MOD is never negative.
DEF WRAP(VALUE,SIZE)
 RETURN VALUE-FLOOR(VALUE/SIZE)*SIZE
END
