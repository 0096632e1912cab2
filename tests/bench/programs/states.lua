-- Twin of states.prg: a small stack machine.
local code, stack = { 0, 1, 2, 0, 3, 1, 2, 4, 0, 2, 3, 5 }, {}
local sp, pc, acc, rounds, total = 1, 1, 1, 0, 0
local function stir() acc = (acc * 17 + rounds) % 10007 end
while rounds < 1500000 do
  local op = code[pc]
  pc = pc + 1
  if op == 0 then stack[sp] = acc; sp = sp + 1
  elseif op == 1 then stir()
  elseif op == 2 then sp = sp - 1; acc = (acc + stack[sp]) % 9973
  elseif op == 3 then if acc > 5000 then acc = acc - 4999 else acc = acc * 2 + 1 end
  elseif op == 4 then total = total + acc
  else pc = 1; rounds = rounds + 1 end
end
print(string.format("STATES %d %d", math.floor(total / 1000), acc))
