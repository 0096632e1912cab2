-- Twin of words.prg: a hand-written hash table of strings.
local sub, byte = string.sub, string.byte
local function hash(s)
  local h = 7
  for i = 1, #s do h = (h * 32 + h + byte(s, i)) % 65536 end
  return h
end
local key, count, letters, seed, total = {}, {}, "ETAOINSH", 9, 0
for at = 1, 4096 do key[at], count[at] = "", 0 end
for _ = 1, 500000 do
  local w = ""
  for _ = 0, 2 do
    seed = (seed * 75 + 74) % 65537
    w = w .. sub(letters, seed % 8 + 1, seed % 8 + 1)
  end
  if sub(w, 1, 1) == "E" then w = w .. sub(w, -2) end
  local at = hash(w) % 4096 + 1
  while key[at] ~= "" and key[at] ~= w do at = at % 4096 + 1 end
  key[at], count[at] = w, count[at] + 1
end
for at = 1, 4096 do total = total + count[at] * #key[at] * ((at - 1) % 7) end
print(string.format("WORDS %d", total))
