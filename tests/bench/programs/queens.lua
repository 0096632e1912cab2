-- Twin of queens.prg: backtracking.
local n, found = 9, 0
local column, rising, falling = {}, {}, {}
for i = 1, 2 * n do column[i], rising[i], falling[i] = false, false, false end

local function mark(row, x, taken)
  column[x], rising[row + x], falling[row - x + n] = taken, taken, taken
end

local function place(row)
  if row > n then found = found + 1; return end
  for x = 1, n do
    if not column[x] and not rising[row + x] and not falling[row - x + n] then
      mark(row, x, true)
      place(row + 1)
      mark(row, x, false)
    end
  end
end

for _ = 1, 60 do place(1) end
print(string.format("QUEENS %d", found))
