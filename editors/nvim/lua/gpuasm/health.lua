-- `:checkhealth gpuasm`.

local server = require("gpuasm.server")
local treesitter = require("gpuasm.treesitter")

local M = {}

local function check_server()
  vim.health.start("Server")
  local problem = server.why_missing()
  if problem then
    return vim.health.error(problem)
  end
  local path = vim.fn.exepath(server.program())
  local done = vim.system({ path, "--version" }):wait(5000)
  if done.code ~= 0 then
    return vim.health.error(("%s does not run: %s"):format(path, done.stderr), "Reinstall it: :help gpuasm-install")
  end
  vim.health.ok(("%s (%s)"):format(vim.trim(done.stdout), path))
  for _, client in ipairs(vim.lsp.get_clients({ name = "gpuasm" })) do
    for buf in pairs(client.attached_buffers) do
      vim.health.info(("%s: %s"):format(vim.fn.bufname(buf), require("gpuasm").status(buf)))
    end
  end
end

local function check_parsers()
  vim.health.start("Highlighting and folds")
  for _, language in ipairs(require("gpuasm.languages").ids()) do
    local problem = treesitter.failures[language] or treesitter.why_unbuildable(language)
    if treesitter.is_built(language) then
      vim.health.ok(language .. ": compiled")
    elseif problem then
      vim.health.warn(language .. ": " .. problem)
    else
      vim.health.ok(("%s: will be compiled with %s on first use"):format(language, treesitter.compiler()))
    end
  end
end

function M.check()
  check_server()
  check_parsers()
end

return M
