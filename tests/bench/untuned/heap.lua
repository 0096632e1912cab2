-- Twin of heap.prg: a queue of timed events in a binary heap.
local size, seed = 0, 11
local when, owner = {}, {}

local function delay()
  seed = (seed * 75 + 74) % 65537
  return seed & 1023
end

local function schedule(time, id)
  size = size + 1
  local at = size
  while at > 1 and when[at >> 1] > time do
    when[at], owner[at] = when[at >> 1], owner[at >> 1]
    at = at >> 1
  end
  when[at], owner[at] = time, id
end

local function take_first()
  local time, id = when[1], owner[1]
  local at, last = 1, size
  size = size - 1
  repeat
    local child = at << 1
    if child < size and when[child + 1] < when[child] then child = child + 1 end
    if child > size or when[child] >= when[last] then child = last end
    when[at], owner[at] = when[child], owner[child]
    at = child
  until at == last
  return time, id
end

for id = 1, 1000 do schedule(delay(), id) end
local now, who, check = 0, 0, 0
for _ = 1, 400000 do
  now, who = take_first()
  check = (check * 31 + who) % 1000003
  schedule(now + delay(), who)
end
print(string.format("HEAP %d %d", now, check))
