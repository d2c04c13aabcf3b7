-- The `gpuasm` program: finding it, talking to it, restarting it.

local M = {}

---@param message string
function M.complain(message)
  vim.notify("gpuasm: " .. message, vim.log.levels.ERROR)
end

---@return string
function M.program()
  local cmd = vim.lsp.config.gpuasm.cmd
  return type(cmd) == "table" and cmd[1] or "gpuasm"
end

---@return string? problem with its remedy, if the program cannot be run
function M.why_missing()
  if vim.fn.executable(M.program()) == 0 then
    return ("cannot find `%s`. Install it and put it on PATH (:help gpuasm-install), then run :Gpuasm restart"):format(
      M.program()
    )
  end
end

---@param buf integer
---@return vim.lsp.Client?
function M.client(buf)
  return vim.lsp.get_clients({ name = "gpuasm", bufnr = buf })[1]
end

---Runs one of the server's commands on a buffer.
---@param buf integer
---@param name string
---@param argument table Without `uri`.
---@param on_result? fun(result: any)
function M.execute(buf, name, argument, on_result)
  local client = M.client(buf)
  if not client then
    local hint = "the server is not attached to this buffer. Set 'filetype' to amdgpu, nvsass or ir3, "
      .. "or see :checkhealth gpuasm"
    return M.complain(M.why_missing() or hint)
  end
  argument.uri = vim.uri_from_bufnr(buf)
  local params = { command = "gpuasm.server." .. name, arguments = { argument } }
  client:request("workspace/executeCommand", params, function(err, result)
    if err then
      M.complain(err.message)
    elseif on_result then
      on_result(result ~= vim.NIL and result or nil)
    end
  end, buf)
end

local TERMINATED = 15

---@param code integer
---@param signal integer
function M.exited(code, signal)
  if code ~= 0 or (signal ~= 0 and signal ~= TERMINATED) then
    vim.schedule(function()
      M.complain("the server stopped. Run :Gpuasm restart; the cause is in " .. vim.lsp.log.get_filename())
    end)
  end
end

function M.restart()
  local problem = M.why_missing()
  if problem then
    return M.complain(problem)
  end
  for _, client in ipairs(vim.lsp.get_clients({ name = "gpuasm" })) do
    client:stop(true)
  end
  vim.wait(2000, function()
    return #vim.lsp.get_clients({ name = "gpuasm" }) == 0
  end, 10)
  local ids = require("gpuasm.languages").ids()
  for _, buf in ipairs(vim.api.nvim_list_bufs()) do
    if vim.api.nvim_buf_is_loaded(buf) and vim.list_contains(ids, vim.bo[buf].filetype) then
      vim.api.nvim_buf_call(buf, function()
        vim.cmd.doautocmd({ "nvim.lsp.enable", "FileType", vim.bo[buf].filetype })
      end)
    end
  end
end

return M
