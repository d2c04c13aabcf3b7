-- What a buffer of GPU assembly gets.

local M = {}

---@param buf integer
function M.prepare(buf)
  vim.bo[buf].commentstring = require("gpuasm.languages").get(vim.bo[buf].filetype).comment
  require("gpuasm.treesitter").start(buf)
  if vim.bo[buf].buftype ~= "" then
    return
  end
  -- All unnamed buffers share one URI, which Neovim cannot map back to any of them.
  if vim.api.nvim_buf_get_name(buf) == "" then
    vim.api.nvim_buf_set_name(buf, "gpuasm://untitled/" .. buf)
  end
  local problem = require("gpuasm.server").why_missing()
  if problem then
    vim.notify_once("gpuasm: " .. problem, vim.log.levels.WARN)
  end
end

---@param buf integer
function M.show_hints(buf)
  if vim.g.gpuasm_hints == false or vim.g.gpuasm_hints == 0 then
    return
  end
  vim.lsp.inlay_hint.enable(true, { bufnr = buf })
  -- Neovim 0.11 leaves it to the user to refresh lenses.
  if vim.lsp.codelens.enable then
    vim.lsp.codelens.enable(true, { bufnr = buf })
  end
end

return M
