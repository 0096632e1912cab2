-- Twin of maze.prg: breadth-first search.
local w, h, seed, total = 120, 80, 5, 0
local wall, far, dx, dy = {}, {}, { 1, -1, 0, 0 }, { 0, 0, 1, -1 }
for y = 1, h do wall[y], far[y] = {}, {} end
for _ = 1, 150 do
  for y = 1, h do
    for x = 1, w do
      seed = (seed * 75 + 74) % 65537
      wall[y][x], far[y][x] = seed % 4 == 0, -1
    end
  end
  local queue, head, tail = { 40 * w + 60 }, 1, 1
  far[41][61] = 0
  while head <= tail do
    local at = queue[head]
    head = head + 1
    local x, y = at % w + 1, at // w + 1
    for d = 1, 4 do
      local nx, ny = x + dx[d], y + dy[d]
      if nx >= 1 and nx <= w and ny >= 1 and ny <= h and not wall[ny][nx] and far[ny][nx] < 0 then
        far[ny][nx] = far[y][x] + 1
        total = total + far[ny][nx]
        tail = tail + 1
        queue[tail] = (ny - 1) * w + nx - 1
      end
    end
  end
end
print(string.format("MAZE %d", total))
