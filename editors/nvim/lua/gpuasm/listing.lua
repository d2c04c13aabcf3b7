-- A code object or cubin, opened as a listing.

local server = require("gpuasm.server")

local M = {}

---@param path string
---@param listing string
local function show(path, listing)
  local buf = vim.fn.bufadd("gpuasm://listing/" .. path:gsub("[^%w._/-]", "_"):gsub("^/", ""))
  vim.bo[buf].swapfile = false
  vim.bo[buf].buflisted = true
  vim.bo[buf].modifiable = true
  vim.api.nvim_buf_set_lines(buf, 0, -1, false, vim.split(listing, "\r?\n", { trimempty = true }))
  vim.bo[buf].modified = false
  vim.bo[buf].modifiable = false
  vim.api.nvim_set_current_buf(buf)
  vim.bo[buf].filetype = require("gpuasm.languages").detect(buf, 1) or ""
end

---@param path string
function M.open(path)
  local problem = server.why_missing()
  if problem then
    return server.complain(problem)
  end
  path = vim.fs.abspath(path)
  ---@param done vim.SystemCompleted
  local function on_exit(done)
    if done.code == 0 then
      show(path, done.stdout)
    else
      server.complain((vim.trim(done.stderr):gsub("^gpuasm: ", "")))
    end
  end
  vim.system({ server.program(), "disassemble", path }, {}, vim.schedule_wrap(on_exit))
end

return M
