-- Twin of distance.prg: the edit distance between words.
local words, seed, total = {}, 11, 0
local min, byte = math.min, string.byte
for i = 0, 59 do
  local word = ""
  for _ = 0, 15 + i % 10 do
    seed = (seed * 75 + 74) % 65537
    word = word .. string.char(97 + seed % 6)
  end
  words[i + 1] = word
end

local function distance(a, b)
  local d = {}
  for y = 0, #a do d[y] = { [0] = y } end
  for x = 0, #b do d[0][x] = x end
  for y = 1, #a do
    local above, row, letter = d[y - 1], d[y], byte(a, y)
    for x = 1, #b do
      local change = above[x - 1] + (letter ~= byte(b, x) and 1 or 0)
      row[x] = min(change, min(above[x], row[x - 1]) + 1)
    end
  end
  return d[#a][#b]
end

for i = 1, 60 do
  for k = 1, 60 do total = total + distance(words[i], words[k]) end
end
print(string.format("DISTANCE %d", total))
