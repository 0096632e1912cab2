'egao-recovery 1 0000000000000000 /home/you/game/main.prg
SPEED=4
