'Uses the parts of maps.prg and sounds.prg that the platformer does not.
OPTION STRICT
'#INCLUDE "maps.prg"
'#INCLUDE "sounds.prg"
ACLS
VAR HUM=WAV_LOAD("sounds/hum.wav")
WHILE TRUE
 MAP_UPDATE
 WAV_UPDATE
 VSYNC
WEND
