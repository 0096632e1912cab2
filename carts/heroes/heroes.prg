'HEROES: run, jump and transform, all with one touch.
OPTION STRICT

'Change these while the game runs! Speeds are in pixels
'a frame.
VAR RUN_SPEED=3
VAR SPEED_PER_ROUND=0.5
VAR GRAVITY=0.5
VAR JUMP_SPEED=-9.75
VAR HOP_SPEED=-6.5 'letting go early slows a jump to this
VAR FULL_LIFE=5
VAR BOSS_LIFE=3    'and one more in each round

'#INCLUDE "lib/scenes.prg"
'#INCLUDE "models.prg"
'#INCLUDE "core.prg"
'#INCLUDE "effects.prg"
'#INCLUDE "field.prg"
'#INCLUDE "characters.prg"
'#INCLUDE "boss.prg"
'#INCLUDE "scenes.prg"

ACLS
LOAD_FORMS
LOAD_BEST
LOAD_COURSE
PAINT_MOON
SCENE_PUSH "TUTORIAL",NEW_GAME()
WHILE TRUE
  SCENE_UPDATE
  VSYNC 1
WEND
