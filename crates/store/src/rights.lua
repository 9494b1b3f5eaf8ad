#!lua flags=no-writes,allow-stale
-- Each ARGV is a group of commands, with commas between them. For each group, returns the names of
-- those that the user may not run. A command that the server has renamed counts as one of them.

local SUBCOMMANDS = { SCRIPT = true, XINFO = true }

local denied = {}
for index, group in ipairs(ARGV) do
  denied[index] = {}
  for command in group:gmatch('[^,]+') do
    local words = {}
    for word in command:gmatch('%S+') do
      table.insert(words, word)
    end
    local known, allowed = pcall(redis.acl_check_cmd, unpack(words))
    if not (known and allowed) then
      table.insert(denied[index], table.concat(words, '|', 1, SUBCOMMANDS[words[1]] and 2 or 1))
    end
  end
end
return denied
