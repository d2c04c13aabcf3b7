-- The chip that each buffer is checked for.

local server = require("gpuasm.server")

local M = {}

---@class gpuasm.Status
---@field uri string
---@field isa? string
---@field target? string
---@field possibleTargets? string[]
---@field chips? string[]

local AUTOMATIC = "auto"

---@param status gpuasm.Status
function M.remember(status)
  local buf = vim.uri_to_bufnr(status.uri)
  vim.b[buf].gpuasm_status = vim.iter(pairs(status)):fold({}, function(kept, key, value)
    kept[key] = value ~= vim.NIL and value or nil
    return kept
  end)
  vim.cmd.redrawstatus({ bang = true })
end

---@param buf integer
---@return string
function M.label(buf)
  ---@type gpuasm.Status?
  local status = vim.b[buf].gpuasm_status
  return status and (status.target or (status.isa and status.isa .. "?")) or ""
end

---@param buf integer
---@return string[]
function M.choices(buf)
  return vim.list_extend({ AUTOMATIC }, (vim.b[buf].gpuasm_status or {}).chips or {})
end

---@param buf integer
---@param chip? string Asked for if absent.
function M.set(buf, chip)
  if chip then
    return server.execute(buf, "setTarget", { target = chip == AUTOMATIC and vim.NIL or chip })
  end
  vim.ui.select(M.choices(buf), { prompt = ("Target (now %s)"):format(M.label(buf)) }, function(choice)
    if choice then
      M.set(buf, choice)
    end
  end)
end

return M
