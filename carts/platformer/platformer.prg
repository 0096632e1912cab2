'WICK, a platformer: a candle sets out to light three beacons.
'Try this while you play: change a number below, and save.
'Then open maps/level1.tmx in Tiled, or art/sprites.png in a paint program.
OPTION STRICT

'Distances are in pixels, and times are in frames.
VAR RUN_SPEED=2.0
VAR GROUND_GRIP=0.25  'speed that is gained or lost in a frame
VAR AIR_GRIP=0.18
VAR ICE_GRIP=0.05
VAR JUMP_SPEED=5.4
VAR GRAVITY=0.25      'while Wick rises with the button held
VAR CUT_GRAVITY=0.75  'while Wick rises after the button is let go
VAR FALL_GRAVITY=0.34
VAR TOP_FALL_SPEED=5.0
VAR GRACE_FRAMES=6    'a jump still works this long after leaving a ledge
VAR BUFFER_FRAMES=6   'a press this long before landing still jumps
VAR SPRING_SPEED=7.6  'off a mushroom
VAR SNAIL_SPEED=0.4
VAR BURR_SPEED=0.8
VAR LEVEL_COUNT=3     'maps/level1.tmx and up
VAR SOUND_VOLUME=127,MUSIC_VOLUME=44

VAR LEVEL=1
VAR SPARKS,STARS,SNUFFS 'what Wick has found, and how often the flame went out
VAR PLAY_TIME           'frames played in this game
VAR CLOCK               'frames since this level began

'#INCLUDE "sprite_objects.prg"
'#INCLUDE "sprite_animation.prg"
'#INCLUDE "maps.prg"
'#INCLUDE "sounds.prg"

'The classes, and how many of each a level can have. An object in a map
'becomes an instance of the class that it names. They update in this order.
ACLS
VAR HERO=SP_NEWCLASS("HERO",1)
VAR RAFT=SP_NEWCLASS("RAFT",8)
VAR SLAB=SP_NEWCLASS("SLAB",16)
'From SNAIL to SIGN they have a TOUCH method, which runs when Wick meets them.
VAR SNAIL=SP_NEWCLASS("SNAIL",12)
VAR BURR=SP_NEWCLASS("BURR",12)
VAR FROG=SP_NEWCLASS("FROG",12)
VAR MOTH=SP_NEWCLASS("MOTH",12)
VAR DRIP=SP_NEWCLASS("DRIP",12)
VAR MUSHROOM=SP_NEWCLASS("MUSHROOM",8)
VAR STAR=SP_NEWCLASS("STAR",8)
VAR BEACON=SP_NEWCLASS("BEACON",1)
VAR LANTERN=SP_NEWCLASS("LANTERN",8)
VAR SIGN=SP_NEWCLASS("SIGN",8)
'These are only for show.
VAR PROP=SP_NEWCLASS("PROP",24)
VAR PARTICLE=SP_NEWCLASS("PARTICLE",48)
VAR FLAKE=SP_NEWCLASS("FLAKE",24)
VAR DECAL=SP_NEWCLASS("DECAL",24)

'An object's fields, as in SPVAR(S,F_DX).
VAR F_OBJECT=2,F_DX=3,F_DY=4,F_TIMER=5,F_FRAMES=6,F_DELAY=7

'Tile flags: each is a property of some tiles in the tilesets.
VAR THORNS=MAP_FLAG("thorns"),WATER=MAP_FLAG("water")
VAR ICE=MAP_FLAG("ice"),SPARK=MAP_FLAG("spark")

'Depths: the smaller, the nearer.
VAR Z_SKY=1024,Z_GLOW=0,Z_THING=-10,Z_ENEMY=-20,Z_HERO=-30,Z_EFFECT=-40
VAR Z_PANEL=-100,Z_HUD=-110

'#INCLUDE "assets.prg"
'#INCLUDE "helpers.prg"
'#INCLUDE "effects.prg"
'#INCLUDE "hud.prg"
'#INCLUDE "player.prg"
'#INCLUDE "level.prg"
'#INCLUDE "platforms.prg"
'#INCLUDE "enemies.prg"
'#INCLUDE "things.prg"
'#INCLUDE "best.prg"
'#INCLUDE "screens.prg"

LOAD_BEST
WHILE TRUE
 TITLE_SCREEN
 WHILE LEVEL<=LEVEL_COUNT
  PLAY_LEVEL
  INC LEVEL
 WEND
 ENDING_SCREEN
 LEVEL=1
 SPARKS=0:STARS=0:SNUFFS=0:PLAY_TIME=0
WEND
