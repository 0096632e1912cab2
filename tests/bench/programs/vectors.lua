-- Twin of vectors.prg: small functions, two results, and library maths.
local max, abs = math.max, math.abs
local function rotate(x, y, c, s) return x * c - y * s, x * s + y * c end
local function clamp(v, low, high)
  if v < low then return low end
  if v > high then return high end
  return v
end
local function lerp(a, b, t) return a + (b - a) * t end
local x, y, vx, vy, sum = 1.0, 0.0, 0.5, 0.25, 0.0
for _ = 1, 2000000 do
  vx, vy = rotate(vx, vy, 0.8, 0.6)
  x, y = clamp(x + vx * 3, -4, 4), clamp(y + vy * 3, -4, 4)
  sum = sum + max(abs(x), abs(y)) + lerp(x, y, 0.25) // 1
end
print(string.format("VECTORS %d", sum // 1))
