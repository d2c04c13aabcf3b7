-- `:Gpuasm`.

local server = require("gpuasm.server")
local target = require("gpuasm.target")

local M = {}

---@alias gpuasm.Call vim.api.keyset.create_user_command.command_args

---The given lines, or else an empty range at the cursor's line.
---@param call gpuasm.Call
---@return lsp.Range
local function selection(call)
  return {
    start = { line = call.line1 - 1, character = 0 },
    ["end"] = { line = call.range > 0 and call.line2 or call.line1 - 1, character = 0 },
  }
end

---@param name string
---@return fun(buf: integer, call: gpuasm.Call)
local function on_selection(name)
  return function(buf, call)
    server.execute(buf, name, { range = selection(call) })
  end
end

---@type table<string, fun(buf: integer, call: gpuasm.Call)>
local subcommands = {
  fix = function(buf, call)
    server.execute(buf, "fixAll", { range = call.range > 0 and selection(call) or nil })
  end,
  tighten = on_selection("tighten"),
  resync = on_selection("resync"),
  serial = on_selection("serial"),
  up = on_selection("moveUp"),
  down = on_selection("moveDown"),
  target = function(buf, call)
    target.set(buf, call.fargs[2])
  end,
  report = function(buf)
    require("gpuasm.report").show(buf)
  end,
  open = function(buf, call)
    require("gpuasm.listing").open(call.fargs[2] or vim.api.nvim_buf_get_name(buf))
  end,
  restart = server.restart,
}

---@return string[]
local function names()
  return vim.fn.sort(vim.tbl_keys(subcommands))
end

---@param call gpuasm.Call
function M.run(call)
  local subcommand = subcommands[call.fargs[1]]
  if not subcommand then
    return server.complain(("no command `%s`; use one of: %s"):format(call.fargs[1], table.concat(names(), ", ")))
  end
  subcommand(vim.api.nvim_get_current_buf(), call)
end

---@param lead string
---@param line string
---@return string[]
function M.complete(lead, line)
  local subcommand = line:match("Gp%a*%s+(%a+)%s")
  if subcommand == "open" then
    return vim.tbl_map(vim.fn.fnameescape, vim.fn.getcompletion(lead, "file"))
  end
  local words = not subcommand and names() or subcommand == "target" and target.choices(0) or {}
  return vim.tbl_filter(function(word)
    return vim.startswith(word, lead)
  end, words)
end

return M
