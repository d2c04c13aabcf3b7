local M = {}

---The chip that a buffer is checked for, for a status line; empty in other buffers.
---@param buf? integer
---@return string
function M.status(buf)
  return require("gpuasm.target").label(buf or 0)
end

return M
