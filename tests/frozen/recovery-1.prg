'egao-recovery 1 4fff6db05f2e2b4d /home/you/game/main.prg
SPEED=4
