-- Twin of rays.prg: a ray caster.
local wall, total = {}, 0
local sin, cos = math.sin, math.cos
for y = 0, 23 do
  wall[y + 1] = {}
  for x = 0, 23 do
    wall[y + 1][x + 1] = x == 0 or y == 0 or x == 23 or y == 23 or (x * 7 + y * 13) % 31 == 0
  end
end

local function cast(a)
  local dx, dy, x, y, d = cos(a) / 4, sin(a) / 4, 11.4, 12.3, 0.0
  repeat
    x, y, d = x + dx, y + dy, d + 0.25
  until wall[y // 1 + 1][x // 1 + 1]
  return d
end

for t = 0, 799 do
  for c = 0, 199 do total = total + 240 // (cast(t / 50 + (c - 100) / 200) + 1) end
end
print(string.format("RAYS %d", total))
